"""Networks with activations, and expressions, in the form in which they are computed with."""

from fractions import Fraction
from typing import NamedTuple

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
