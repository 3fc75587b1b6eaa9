"""Expressions, parsed into postfix order by precedence climbing."""

import re
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.fields import Field, brief

#: An expression in postfix order. A minus sign is "neg"; min and max take two operands.
Program = tuple[str | Fraction, ...]


_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?([0-9]+))?"
_TOKEN = rf"{_NUMBER}|[a-z]+|\*\*|[^ ]"
_LEAVES = ("x", "y", "z", "pi", "e")
_FUNCTIONS = ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "step", "min", "max")
#: How tightly each operator holds its left operand, and its right one.
_BINDING = {"+": (1, 2), "-": (1, 2), "*": (2, 3), "/": (2, 3), "^": (3, 3), "**": (3, 3)}
_SIGN = 3


class Expression(NamedTuple):
    text: str
    program: Program

    @property
    def dimension(self) -> int:
        return 3 if "z" in self.program else 2 if "y" in self.program else 1


def read_expression(field: Field) -> Expression:
    field.limit(len(field.text()), limits.MAX_EXPRESSION, "characters")
    parser = _Parser(field)
    parser.expression(1)
    parser.take("")
    return Expression(field.text(), tuple(parser.program))


class _Parser:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.program: list[str | Fraction] = []
        #: The tokens still to read, the next one last. An empty one marks the end.
        self.rest = ["", *reversed([match[0] for match in re.finditer(_TOKEN, field.text())])]

    def take(self, token: str) -> None:
        if (found := self.rest.pop()) != token:
            self.field.reject(f"expected {_name(token)}, found {_name(found)}")

    def expression(self, weakest: int) -> None:
        """Read an operand, then every operator that binds at least this tightly."""
        token = self.rest.pop()
        if number := re.fullmatch(_NUMBER, token):
            exponent = number[1] or ""
            self.field.limit(len(exponent), limits.MAX_EXPONENT_DIGITS, "digits in an exponent")
            self.program.append(Fraction(token))
        elif token in _LEAVES:
            self.program.append(token)
        elif token in ("+", "-"):
            self.expression(_SIGN)
            self.program += ["neg"] * (token == "-")
        elif token == "(":
            self.expression(1)
            self.take(")")
        elif token in _FUNCTIONS:
            self.take("(")
            self.expression(1)
            while token in ("min", "max"):
                self.take(",")
                self.expression(1)
                if self.rest[-1] != ",":
                    break
                self.program.append(token)
            self.take(")")
            self.program.append(token)
        else:
            self.field.reject(f"expected an operand, found {_name(token)}")
        while self.rest[-1] in _BINDING and _BINDING[self.rest[-1]][0] >= weakest:
            operator = self.rest.pop()
            self.expression(_BINDING[operator][1])
            self.program.append(operator.replace("**", "^"))


def _name(token: str) -> str:
    return brief(token) if token else "the end"
