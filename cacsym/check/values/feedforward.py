"""Networks with activations, and the functions that they approximate."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check.refusals import Place

#: An expression in postfix order. A minus sign is "neg"; min and max take two operands.
Program = tuple[str | Fraction, ...]
#: A box: the ends of its side along each variable.
Sides = list[tuple[Fraction, Fraction]]


class Unit(NamedTuple):
    weights: tuple[Fraction, ...]
    bias: Fraction


class Layer(NamedTuple):
    """At least one unit, each with a weight for every value of the layer below."""

    units: tuple[Unit, ...]
    activation: str


class Expression(NamedTuple):
    text: str
    program: Program

    @property
    def dimension(self) -> int:
        return 3 if "z" in self.program else 2 if "y" in self.program else 1


class Halvings(NamedTuple):
    """A binary tree in pre-order: a variable halves a box, and a dot keeps it."""

    symbols: str
    place: Place

    @property
    def leaves(self) -> int:
        return self.symbols.count(".")
