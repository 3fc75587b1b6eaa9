"""Expressions in x, y and z, parsed by Lark into a list of operations. Nothing is run as Python."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeVar

from lark import Lark, Token, Tree, UnexpectedInput

from cacsym.check import prices
from cacsym.check.limits import MAX_EXPONENT_DIGITS, MAX_EXPRESSION
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.arguments import Box
from cacsym.files.places import unexpected

VARIABLES = ("x", "y", "z")
#: The norms that are means, each with its power of the error.
POWERS = {"L1": 1, "L2": 2}
_CONSTANTS = ("pi", "e")
_UNARY = ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "step")
_VARIADIC = ("min", "max")

_GRAMMAR = r"""
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract
    ?product: signed | product "*" signed -> multiply | product "/" signed -> divide
    ?signed: raised | "-" signed -> negate | "+" signed -> bracket
    ?raised: atom | atom ("^" | "**") signed -> power
    ?atom: NUMBER -> number | NAME -> name | NAME "(" sum ("," sum)* ")" -> call
         | "(" sum ")" -> bracket
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?/
    NAME: /[A-Za-z_][A-Za-z_0-9]*/
    %ignore " "
"""

T = TypeVar("T")


class Operation(NamedTuple):
    """One step of an expression in postfix order, with the text that it computes."""

    name: str
    arity: int
    text: str

    @property
    def number(self) -> Fraction:
        return Fraction(self.text)


class Expression(NamedTuple):
    text: str
    operations: Sequence[Operation]
    box: Box = ()  #: where it is wanted, if not on the unit cube

    @property
    def dimension(self) -> int:
        """Its box's, or else the place of the last variable that occurs among x, y, z."""
        names = {operation.name for operation in self.operations}
        last = max((i for i, name in enumerate(VARIABLES, 1) if name in names), default=1)
        return len(self.box) or last

    @property
    def domain(self) -> Box:
        return self.box or ((Fraction(0), Fraction(1)),) * self.dimension

    def price(self, network: int = 0) -> int:
        """What the checker pays for one box, beside a network of this price."""
        powers = sum(operation.name == "power" for operation in self.operations)
        return prices.box(network, len(self.operations), powers)

    def fold(self, apply: Callable[[Operation, list[T]], T]) -> T:
        """Compute each operation from its operands' results."""
        stack: list[T] = []
        for operation in self.operations:
            first = len(stack) - operation.arity
            stack[first:] = [apply(operation, stack[first:])]
        return stack[0]


def parse(source: str) -> Expression:
    """Read an expression. Its text is kept with single spaces.

    >>> [operation.name for operation in parse("-x^2 + pi").operations]
    ['x', 'number', 'power', 'negate', 'pi', 'add']
    """
    if not isinstance(source, str):
        raise unexpected("expression", "a string", source)
    text = " ".join(source.split())
    if len(text) > MAX_EXPRESSION:
        raise LimitError(f"expression: past the limit of {MAX_EXPRESSION} characters; shorten it")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise _syntax_error(text, error) from None
    # A walk that takes the root first and the children from the right is postfix order backwards.
    pending, operations = [tree], list[Operation]()
    while pending:
        node = pending.pop()
        operations += _operations(node, text[node.meta.start_pos : node.meta.end_pos])
        operands = [child for child in node.children if isinstance(child, Tree)]
        if len(operands) > 2:  # min(a, b, c) is min(min(a, b), c)
            operands = [Tree(node.data, node.children[:-1], node.meta), operands[-1]]
        pending += operands
    return Expression(text, operations[::-1])


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", propagate_positions=True)


def _operations(node: Tree[Token], text: str) -> Iterator[Operation]:
    """What a node of the parse tree does to its operands."""
    place = f"expression, column {node.meta.column}"
    name, arity = str(node.children[0]) if node.data in ("name", "call") else "", len(node.children)
    match node.data:
        case "bracket":
            pass
        case "number":
            if len(text.lower().partition("e")[2].lstrip("+-")) > MAX_EXPONENT_DIGITS:
                raise LimitError(
                    f"{place}: past the limit of {MAX_EXPONENT_DIGITS} digits in an exponent; "
                    "write a power of 10"
                )
            yield Operation("number", 0, text)
        case "name" if name in VARIABLES + _CONSTANTS:
            yield Operation(name, 0, text)
        case "name":
            hint = f"; write {name}(...)" if name in _UNARY + _VARIADIC else ""
            raise InputError(f"{place}: expected x, y, z, pi or e, found {name!r}{hint}")
        case "call" if name in _UNARY and arity == 2:
            yield Operation(name, 1, text)
        case "call" if name in _VARIADIC and arity > 2:
            yield Operation(name, 2, text)
        case "call" if name in _UNARY + _VARIADIC:
            wanted = "one argument" if name in _UNARY else "two or more arguments"
            raise InputError(f"{place}: {name} takes {wanted}, found {arity - 1}")
        case "call":
            names = ", ".join(_UNARY + _VARIADIC)
            raise InputError(f"{place}: expected a function among {names}, found {name!r}")
        case _:
            yield Operation(str(node.data), arity, text)


def _syntax_error(text: str, error: UnexpectedInput) -> InputError:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    start = len(text) if at_end else error.pos_in_stream or 0
    found = "the end" if at_end else ascii(str(token or text[start]))
    before = text[:start].rstrip()
    if not before or before[-1] in "+-*/^(,":
        wanted = "a number, a name or '('"
    elif before.count("(") > before.count(")"):
        wanted = "an operator such as * or a closing ')'"
    else:
        wanted = "an operator such as *"
    return InputError(f"expression, column {start + 1}: expected {wanted}, found {found}")
