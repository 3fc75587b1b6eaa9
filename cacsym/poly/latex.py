"""p(w) in LaTeX, by SymPy's printer. SymPy reads no text here: it is given objects."""

from collections import Counter
from functools import cache

import sympy
from flint import fmpq_mpoly

from cacsym.network import Network
from cacsym.poly import symbolic


def factors(network: Network) -> list[str]:
    """Each distinct factor of the product form, with its power."""
    powers: Counter[sympy.Expr] = Counter()
    for product, power in symbolic.factors(network):
        for base, exponent in product.as_powers_dict().items():
            powers[base] += power * int(exponent)
    printed = ((sympy.latex(base**power), (base**power).is_Add) for base, power in powers.items())
    return [rf"\left({text}\right)" if is_sum else text for text, is_sum in printed]


def expansion(p: fmpq_mpoly) -> str:
    """SymPy prints each power of a variable once, and FLINT's terms are joined from those.

    Whole terms took SymPy 1.3 ms each, which is 40 minutes at the limit of terms.
    """

    @cache
    def printed(factor: str) -> str:
        if factor.startswith("-w"):
            return "-" + printed(factor[1:])
        name, _, power = factor.partition("^")
        return sympy.latex(sympy.Symbol(name) ** int(power or 1)) if name[0] == "w" else factor

    return " ".join(" ".join(map(printed, term.split("*"))) for term in str(p).split())
