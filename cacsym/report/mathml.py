"""Formulas in MathML Core, which browsers typeset with no script and no download."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cacsym.report.markup import Content, Markup, join, tag

if TYPE_CHECKING:
    from cacsym.feedforward.expression import Expression, Operation

#: How tightly a term binds.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_Term = tuple[Markup, int]


def line(*parts: Content) -> Markup:
    return tag("math", tag("mrow", parts), displaystyle="true")


def mi(name: str) -> Markup:
    return tag("mi", name)


def mn(digits: object) -> Markup:
    return tag("mn", str(digits).replace("-", "−"))


def mo(sign: str) -> Markup:
    return tag("mo", sign)


def word(name: str) -> Markup:
    return tag("mtext", name)


def operator(name: str) -> Markup:
    """A function that is written before its argument, such as det."""
    return tag("mo", name, lspace="0.17em", rspace="0.17em")


def sub(base: Content, index: Content) -> Markup:
    return tag("msub", tag("mrow", base), tag("mrow", index))


def sup(base: Content, exponent: Content) -> Markup:
    return tag("msup", tag("mrow", base), tag("mrow", exponent))


def under(sign: str, *condition: Content) -> Markup:
    return tag("munder", mo(sign), tag("mrow", condition))


def fenced(inside: Content, fences: str = "()") -> Markup:
    """Brackets stretch only around something tall, as stretchy ones leave wide gaps."""
    body = join(inside)
    stretchy = str(any(tall in body.text for tall in ("<mfrac", "<munder", "<msqrt"))).lower()
    left, right = (tag("mo", fence, lspace=0, rspace=0, stretchy=stretchy) for fence in fences)
    return tag("mrow", left, body, right)


def call(name: str, arguments: Sequence[Markup]) -> Markup:
    others = ([mo(","), argument] for argument in arguments[1:])
    return tag("mrow", mi(name), fenced((arguments[0], others)))


def number(text: str) -> Markup:
    """A number as certificates spell it: "3/8" or "2^-1*100^32768"."""
    if "/" in text:
        return tag("mfrac", map(mn, text.split("/")))
    factors = (factor.partition("^") for factor in text.split("*"))
    first, *others = (sup(mn(base), mn(e)) if e else mn(base) for base, _, e in factors)
    return tag("mrow", first, ([mo("⋅"), factor] for factor in others))


def from_sympy(formula: Any) -> Markup:
    from sympy.printing.mathml import mathml

    text = mathml(formula, printer="presentation").replace("<mo>-</mo>", mo("−").text)
    return Markup(re.sub(r"<mo>(?=[()])", '<mo stretchy="false">', text))


def from_expression(expression: Expression) -> Markup:
    """A user's function as it was typed. SymPy would reorder it, and evaluate parts to do so."""
    return expression.fold(_term)[0]


def _term(operation: Operation, operands: list[_Term]) -> _Term:
    def at_least(binding: int, i: int) -> Markup:
        markup, own = operands[i]
        return markup if own >= binding else fenced(markup)

    inner = [tag("mrow", markup) for markup, _ in operands]
    match operation.name:
        case "number":
            return mn(operation.text), _PRODUCT if "e" in operation.text.lower() else _ATOM
        case name if not operands:
            return mi("π" if name == "pi" else name), _ATOM
        case "add" | "subtract":
            sign = mo("+" if operation.name == "add" else "−")
            return join([at_least(_SUM, 0), sign, at_least(_PRODUCT, 1)]), _SUM
        case "negate":
            return tag("mrow", mo("−"), at_least(_PRODUCT, 0)), _SUM
        case "multiply":
            return join([at_least(_PRODUCT, 0), mo("⋅"), at_least(_PRODUCT, 1)]), _PRODUCT
        case "divide":
            return tag("mfrac", inner), _POWER
        case "power":
            return sup(at_least(_ATOM, 0), inner[1]), _POWER
        case "sqrt":
            return tag("msqrt", inner), _POWER
        case "abs":
            return fenced(inner, "||"), _ATOM
        case name:
            return call(name, inner), _POWER
