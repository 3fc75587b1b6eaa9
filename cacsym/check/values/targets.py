"""The function that a network approximates, and the boxes on which the two are compared."""

from typing import NamedTuple

from cacsym.check.arithmetic.feedforward import Program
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
