"""Formulas in MathML and in LaTeX, sign by sign as they were typed. None is evaluated.

They do not go through SymPy, whose printers change the meaning of an unevaluated formula: in
MathML, SymPy 1.14 shows 2*2 as 22, x-(y-z) as x-y-z, and the product sign as a function `product`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from cacsym.kinds.numbers import DOWN, UP, exactly, percent
from cacsym.report.document import WordedClaim

if TYPE_CHECKING:
    from fractions import Fraction

    from cacsym.feedforward.expression import Expression, Operation
    from cacsym.powers import Powers


class Typeset(NamedTuple):
    """Part of a formula. `mathml` is one element of MathML Core, which browsers typeset."""

    mathml: str
    latex: str
    is_tall: bool = False  #: it has a fraction or a product sign, so brackets stretch around it
    is_signed: bool = False  #: it is a sum or a negation, so it needs brackets as an operand
    is_symbol: bool = False  #: it needs no brackets under an exponent


_PLUS, _MINUS = Typeset("<mo>+</mo>", "+"), Typeset("<mo>−</mo>", "-")
_DOT = Typeset("<mo>·</mo>", r"\cdot")
_EQUALS, _COMMA = Typeset("<mo>=</mo>", "="), Typeset("<mo>,</mo>", ",")
_AT_MOST, _AT_LEAST = Typeset("<mo>≤</mo>", r"\leq"), Typeset("<mo>≥</mo>", r"\geq")


def headline(claim: WordedClaim) -> Typeset:
    """The quantity between its bounds."""
    quantity = _quantity(claim.quantity)
    least, most = number(exactly(claim.least or 0)), number(exactly(claim.most or 0))
    if claim.is_share:
        least, most = _percent(claim.least or 0, DOWN), _percent(claim.most or 0, UP)
    if claim.least is None and claim.most is None:
        return quantity
    if claim.most is None:
        return _row(quantity, _AT_LEAST, least)
    if claim.least is None:
        return _row(quantity, _AT_MOST, most)
    if claim.least == claim.most and (least == most or not claim.is_share):
        return _row(quantity, _EQUALS, least)
    return _row(least, _AT_MOST, quantity, _AT_MOST, most)


def _percent(share: Powers | Fraction | int, rounding: str) -> Typeset:
    text = percent(share, rounding)
    return Typeset(_digits(text).mathml, _words(text.replace("%", r"\%")))


def number(spelling: str) -> Typeset:
    r"""A number as certificates spell it.

    >>> print(number("2^-1*100^32768").latex, number("3/8").latex)
    2^{-1} \cdot 100^{32768} \frac{3}{8}
    """
    if "/" in spelling:
        return _fraction(*map(_digits, spelling.split("/")))
    factors = (factor.partition("^") for factor in spelling.split("*"))
    powers = [_power(_digits(b), _digits(e)) if e else _digits(b) for b, _, e in factors]
    return _separated(_DOT, powers)


def target(expression: Expression) -> Typeset:
    """f(x, y) = the user's expression."""
    variables = map(_symbol, "xyz"[: expression.dimension])
    return _row(_call("f", *variables), _EQUALS, typeset(expression))


def typeset(expression: Expression) -> Typeset:
    """The user's expression, with its terms in the order in which they were typed."""
    return expression.fold(_apply)


def product_form(pairs: int, power: str, size: str) -> list[Typeset]:
    """p(w) where r_0 <= M."""
    both = _row(_call("det", _symbol("U_j")), _DOT, _call("det", _symbol("V_j")))
    determinants = _product("j", 0, str(pairs - 1), _power(_brackets(both), number(power)))
    return _polynomial([_brackets(determinants), _brackets(_product("a", 1, size, _symbol("B_a")))])


def determinant_form() -> list[Typeset]:
    """p(w) where r_0 > M."""
    U, V, B, T = map(_symbol, "UVBT")
    return _polynomial([_call("det", _row(_power(U, T), _call("diag", B), V))])


def written_out(factors: Sequence[str]) -> list[Typeset]:
    """p(w), from its factors as `cacsym polynomial` prints them, such as (w0*w3 - w1*w2)**2."""
    return _polynomial(list(map(_factor_of_p, factors)))


def _polynomial(factors: Sequence[Typeset]) -> list[Typeset]:
    """p(w) = the product of the factors, in parts between which a line may break."""
    return [_row(_call("p", _symbol("w")), _EQUALS, factors[0]), *factors[1:]]


def _factor_of_p(text: str) -> Typeset:
    signs = {"+": _PLUS, "-": _MINUS}
    rows: list[list[Typeset]] = [[]]  # the terms so far, in each bracket that is open
    for token in re.findall(r"\*\*\d+|\w+|[-+()]", text):  # factors stand side by side
        if token == "(":
            rows.append([])
        elif token == ")":
            inside = _row(*rows.pop())
            rows[-1].append(_brackets(inside))
        elif token.startswith("**"):
            rows[-1][-1] = _power(rows[-1][-1], _digits(token[2:]))
        elif token.startswith("w"):
            rows[-1].append(_symbol(f"w_{token[1:]}"))
        else:
            rows[-1].append(signs.get(token) or _digits(token))
    return _row(*rows[0])


def _quantity(name: str) -> Typeset:
    """Words, a symbol such as r_1, or the absolute value of a difference such as |f - N|."""
    if name.startswith("|"):
        difference = _separated(_MINUS, list(map(_symbol, name.strip("|").split(" - "))))
        return _brackets(difference, "||")
    return _symbol(name) if "_" in name else Typeset(f"<mtext>{escape(name)}</mtext>", _words(name))


def _apply(operation: Operation, operands: list[Typeset]) -> Typeset:
    match operation.name, operands:
        case "number", _:
            return _digits(operation.text)
        case name, []:
            return _symbol(name)
        case "add", [left, right]:
            return _row(left, _PLUS, _operand(right))._replace(is_signed=True)
        case "subtract", [left, right]:
            return _row(left, _MINUS, _operand(right))._replace(is_signed=True)
        case "negate", [operand]:
            return _row(_MINUS, _operand(operand))._replace(is_signed=True)
        case "multiply", [left, right]:
            return _row(_operand(left), _DOT, _operand(right))
        case "divide", [left, right]:
            return _fraction(left, right)
        case "power", [base, exponent]:
            return _power(base if base.is_symbol else _brackets(base), exponent)
        case "sqrt", [operand]:
            return _layout("msqrt", r"\sqrt{{{}}}", operand)
        case "abs", [operand]:
            return _brackets(operand, "||")
        case name, _:
            return _call(name, *operands)


def _operand(term: Typeset) -> Typeset:
    return _brackets(term) if term.is_signed else term


def _digits(text: str) -> Typeset:
    latex = text if text.lstrip("-").isdigit() else _words(text)
    return Typeset(f"<mn>{text.replace('-', '−')}</mn>", latex, is_symbol="e" not in text.lower())


def _words(text: str) -> str:
    return rf"\text{{{text}}}"


def _symbol(name: str) -> Typeset:
    """A letter, `pi`, or a letter with a subscript, such as `r_1`."""
    letter, _, index = name.partition("_")
    if index:
        subscript = _digits(index) if index.isdigit() else _symbol(index)
        return _layout("msub", "{}_{{{}}}", _symbol(letter), subscript)
    shown, latex = ("π", r"\pi") if name == "pi" else (name, name)
    return Typeset(f"<mi>{shown}</mi>", latex, is_symbol=True)


def _call(name: str, *arguments: Typeset) -> Typeset:
    function = Typeset(f"<mi>{name}</mi>", rf"\operatorname{{{name}}}" if name[1:] else name)
    return _layout("mrow", "{}{}", function, _brackets(_separated(_COMMA, arguments)))


def _product(index: str, first: int, last: str, factor: Typeset) -> Typeset:
    start = _row(_symbol(index), _EQUALS, _digits(str(first)))
    sign = Typeset("<mo>∏</mo>", r"\prod", is_tall=True)
    return _row(_layout("munderover", "{}_{{{}}}^{{{}}}", sign, start, number(last)), factor)


def _fraction(above: Typeset, below: Typeset) -> Typeset:
    return _layout("mfrac", r"\frac{{{}}}{{{}}}", above, below)._replace(is_tall=True)


def _power(base: Typeset, exponent: Typeset) -> Typeset:
    return _layout("msup", "{}^{{{}}}", base, exponent)


def _brackets(term: Typeset, pair: str = "()") -> Typeset:
    """The term in brackets. They stretch only if it is tall, as TeX cannot break such a line."""
    left, right = (
        Typeset(f"<mo>{sign}</mo>", rf"\{side}{sign}")
        if term.is_tall
        else Typeset(f'<mo stretchy="false">{sign}</mo>', sign)
        for sign, side in zip(pair, ("left", "right"), strict=True)
    )
    return _layout("mrow", "{}{}{}", left, term, right)


def _separated(sign: Typeset, terms: Sequence[Typeset]) -> Typeset:
    return _row(*[part for term in terms for part in (sign, term)][1:])


def _row(*terms: Typeset) -> Typeset:
    return terms[0] if len(terms) == 1 else _layout("mrow", " ".join(["{}"] * len(terms)), *terms)


def _layout(tag: str, latex: str, *parts: Typeset) -> Typeset:
    """The parts inside a MathML element, and inside a format string for LaTeX."""
    mathml = f"<{tag}>{''.join(part.mathml for part in parts)}</{tag}>"
    filled = latex.format(*(part.latex for part in parts))
    return Typeset(mathml, filled, any(part.is_tall for part in parts))
