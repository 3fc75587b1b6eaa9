"""Polynomials as text that Python can parse, and that text as LaTeX."""

import re
from collections.abc import Sequence

GROUP = 100  #: Python's compiler recurses once for each term of a flat sum or product


def join_sum(terms: Sequence[str]) -> str:
    """Terms, with `-` before the negative ones, in brackets of at most GROUP.

    >>> join_sum(["w0*w3", "-w1*w2"])
    'w0*w3 - w1*w2'
    """
    return _join(terms, " + ").replace(" + -", " - ")


def join_product(factors: Sequence[str], separator: str = "*") -> str:
    return _join(factors, separator)


def _join(items: Sequence[str], separator: str) -> str:
    while len(items) > GROUP:
        items = [f"({separator.join(items[i : i + GROUP])})" for i in range(0, len(items), GROUP)]
    return separator.join(items)


def raised(base: str, power: int) -> str:
    return base if power == 1 else f"{base}**{power}"


def from_flint(text: str) -> str:
    """FLINT's own text, regrouped for Python."""
    terms = text.replace(" - ", " + -").split(" + ")
    for i, term in enumerate(terms):
        if term.count("*") >= GROUP:
            terms[i] = join_product(term.split("*"))
    return join_sum(terms).replace("^", "**")


def to_latex(text: str) -> str:
    r"""From FLINT's text or Python's.

    >>> to_latex("2*w10**2 - w1^12")
    '2 w_{10}^{2} - w_{1}^{12}'
    """
    text = re.sub(r"(?:\*\*|\^)(\d+)", r"^{\1}", text)
    return re.sub(r"w(\d+)", r"w_{\1}", text).replace("*", " ")
