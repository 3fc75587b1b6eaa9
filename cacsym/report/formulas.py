"""Formulas, as SymPy expressions for SymPy's printers. None is evaluated, and no text is run."""

import re
from functools import partial
from typing import Any, TypeAlias

import sympy
from markupsafe import Markup
from sympy.printing.mathml import MathMLPresentationPrinter

from cacsym.feedforward.expression import Expression, Operation
from cacsym.kinds import exactly
from cacsym.report.document import Claim

Term: TypeAlias = Any  #: a SymPy expression; SymPy has no type annotations

_times, _power = partial(sympy.Mul, evaluate=False), partial(sympy.Pow, evaluate=False)
#: Makes a relation, a product or an absolute value without SymPy's look at its parts.
_untested = sympy.Basic.__new__


class Token(sympy.Dummy):  # type: ignore[misc]
    """Digits or words that are printed as they stand, so that 100^32768 is never multiplied out.

    They do not commute, which keeps the factors of a product in their order. No two are equal,
    since SymPy 1.14 prints a product of equal factors in MathML without its sign: 2*2 as 22.
    """

    def __new__(cls, text: object) -> Term:
        return super().__new__(cls, str(text), commutative=False)

    def _latex(self, _: Any) -> str:
        return str(self.name) if self.name.lstrip("-").isdigit() else rf"\text{{{self.name}}}"

    def _mathml_presentation(self, printer: Any) -> Any:
        return printer.leaf(
            "mtext" if self.name[0].isalpha() else "mn", self.name.replace("-", "−")
        )


class Quotient(sympy.Expr):  # type: ignore[misc]
    """A fraction as it was typed. SymPy's own is a product, which its printers rearrange."""

    is_commutative, precedence = False, 55

    def _latex(self, printer: Any) -> str:
        return r"\frac{{{}}}{{{}}}".format(*map(printer._print, self.args))

    def _mathml_presentation(self, printer: Any) -> Any:
        return printer.branch("mfrac", *map(printer._print, self.args))


class Brackets(sympy.Expr):  # type: ignore[misc]
    """Brackets that stay. Without them SymPy 1.14 prints x-(y-z) in MathML as x-y-z."""

    is_commutative = False

    def _latex(self, printer: Any) -> str:
        return rf"\left({printer._print(self.args[0])}\right)"

    def _mathml_presentation(self, printer: Any) -> Any:
        return printer._paren_comma_separated(*self.args)


class _MathML(MathMLPresentationPrinter):  # type: ignore[misc]
    """Adds the product sign, which SymPy's printer spells as a function `product`."""

    printmethod = "_mathml_presentation"

    def leaf(self, tag: str, text: str) -> Any:
        return self.branch(tag, self.dom.createTextNode(text))

    def branch(self, tag: str, *children: Any) -> Any:
        element = self.dom.createElement(tag)
        for child in children:
            element.appendChild(child)
        return element

    def _print(self, term: Term, **options: Any) -> Any:
        """Brackets stretch only around something tall, as stretchy ones leave wide gaps."""
        element = super()._print(term, **options)
        if isinstance(term, sympy.Basic) and not _is_tall(term):
            for sign in element.getElementsByTagName("mo"):
                if sign.firstChild.data in "()|":
                    sign.setAttribute("stretchy", "false")
        return element

    def _print_Product(self, product: Term) -> Any:
        ((index, first, last),) = product.limits
        limits = map(self._print, (sympy.Eq(index, first, evaluate=False), last))
        sign = self.branch("munderover", self.leaf("mo", "&#x220F;"), *limits)
        return self.branch("mrow", sign, self._print(product.function))


def mathml(term: Term) -> Markup:
    """MathML Core, which browsers typeset with no script and no download."""
    text = _MathML(_settings(term))._print(term).toxml()
    return Markup(text.replace("<mo>-</mo>", "<mo>&minus;</mo>"))


def latex(term: Term) -> Markup:
    text = sympy.latex(term, **_settings(term))
    if not _is_tall(term):  # TeX breaks no line between \left and \right
        text = re.sub(r"\\(left|right)\b", "", text)
    return Markup(text)


def _settings(term: Term) -> dict[str, str | None]:
    return {"order": "none", "mul_symbol": "dot" if term.has(Token) else None}


def _is_tall(term: Term) -> bool:
    return bool(term.has(Quotient, sympy.Product))


def number(spelling: str) -> Term:
    """A number as certificates spell it.

    >>> print(latex(number("2^-1*100^32768")), latex(number("3/8")))
    2^{-1} \\cdot 100^{32768} \\frac{3}{8}
    """
    if "/" in spelling:
        return Quotient(*map(Token, spelling.split("/")))
    factors = (factor.partition("^") for factor in spelling.split("*"))
    return _times(*(_power(Token(b), Token(e)) if e else Token(b) for b, _, e in factors))


def headline(claim: Claim) -> Term:
    """The quantity between its bounds."""
    quantity = _quantity(claim.quantity)
    least, most = exactly(claim.least or 0), exactly(claim.most or 0)
    if claim.most is None:
        return _untested(sympy.Ge, quantity, number(least))
    if claim.least == claim.most:
        return _untested(sympy.Eq, quantity, number(least))
    left = quantity if claim.least is None else _untested(sympy.Le, number(least), quantity)
    return _untested(sympy.Le, left, number(most))


def _quantity(name: str) -> Term:
    """Words, a symbol such as r_1, or the absolute value of a difference such as |f - N|."""
    if name.startswith("|"):
        left, right = map(sympy.Symbol, name.strip("|").split(" - "))
        return sympy.Abs(sympy.Add(left, -right, evaluate=False), evaluate=False)
    return sympy.Symbol(name) if "_" in name else Token(name)


def target(expression: Expression) -> Term:
    """f(x, y) = the user's expression, with its terms in the order in which they were typed."""
    f = sympy.Function("f")(*sympy.symbols("x y z")[: expression.dimension])
    return _untested(sympy.Eq, f, expression.fold(_apply))


def product_form(pairs: int, power: str, size: str) -> list[Term]:
    """p(w) where r_0 <= M."""
    U, V, B, j, a = sympy.symbols("U_j V_j B_a j a")
    det = sympy.Function("det")
    determinants = _power(_times(det(U), det(V)), number(power))
    left, right = (
        _untested(sympy.Product, factor, sympy.Tuple(index, first, number(last)))
        for factor, index, first, last in ((determinants, j, 0, str(pairs - 1)), (B, a, 1, size))
    )
    return _polynomial([Brackets(left), Brackets(right)])


def determinant_form() -> list[Term]:
    """p(w) where r_0 > M."""
    U, V, B, T = sympy.symbols("U V B T", commutative=False)
    return _polynomial([sympy.Function("det")(_times(_power(U, T), sympy.Function("diag")(B), V))])


def written_out(product: Term) -> list[Term]:
    return _polynomial(product.as_ordered_factors())


def _polynomial(factors: list[Term]) -> list[Term]:
    """p(w) = the product of the factors, in parts between which a line may break."""
    first, *others = (Brackets(factor) if factor.is_Add else factor for factor in factors)
    return [_untested(sympy.Eq, sympy.Function("p")(sympy.Symbol("w")), first), *others]


def _apply(operation: Operation, operands: list[Term]) -> Term:
    match operation.name, operands:
        case "number", _:
            return Token(operation.text)
        case name, []:
            return sympy.Dummy(name, commutative=False)
        case "add", [left, right]:
            return sympy.Add(*sympy.Add.make_args(left), _factor(right), evaluate=False)
        case "subtract", [left, right]:
            return sympy.Add(*sympy.Add.make_args(left), _negative(right), evaluate=False)
        case "negate", [operand]:
            return _negative(operand)
        case "multiply", [left, right]:
            return _times(*(f for x in (left, right) for f in sympy.Mul.make_args(_factor(x))))
        case "divide", _:
            return Quotient(*operands)
        case "power", [base, exponent]:
            bare = base.is_Symbol and not re.search(r"[\d.][eE]", base.name)
            return _power(base if bare else Brackets(base), exponent)
        case "sqrt", [operand]:
            return _power(operand, sympy.S.Half)
        case "abs", _:
            return _untested(sympy.Abs, *operands)
        case name, _:
            return sympy.Function(name)(*operands)


def _factor(term: Term) -> Term:
    """A sum or a negative term in brackets, and any other as it is."""
    return Brackets(term) if term.is_Add or term.args[:1] == (-1,) else term


def _negative(term: Term) -> Term:
    return _times(-1, *sympy.Mul.make_args(_factor(term)))
