"""What a network with activations is held against, and where."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check.arithmetic.feedforward import Layer, Program, Sides
from cacsym.check.refusals import Place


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


class Domain(NamedTuple):
    """A box with sides of positive length."""

    sides: Sides

    def __str__(self) -> str:
        names = [f"[{low},{high}]" for low, high in self.sides]
        if len(set(names)) == 1 and len(names) > 1:
            return f"{names[0]}^{len(names)}"
        return " x ".join(names)


class Comparison(NamedTuple):
    """A function, and a network with one output that is held against it."""

    target: Expression
    layers: tuple[Layer, ...]
    domain: Domain
    norm: str  #: sup, L1, L2 or C1


class Segment(NamedTuple):
    """The points start + t (end - start), for t in [0,1]."""

    start: tuple[Fraction, ...]
    end: tuple[Fraction, ...]
