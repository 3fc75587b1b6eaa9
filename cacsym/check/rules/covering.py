"""A closed box is the union of its halves, so the leaves of a whole tree cover the cube."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Sides
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Halvings


class Covering(NamedTuple):
    halvings: Halvings
    dimension: int
    fact: Fact

    def boxes(self) -> Iterator[Sides]:
        """The leaves, lower half first."""
        pending = [[(Fraction(0), Fraction(1))] * self.dimension]
        for symbol in self.halvings.symbols:
            sides = pending.pop()
            if symbol == ".":
                yield sides
            else:
                i = "xyz".index(symbol)
                low, high = sides[i]
                for half in ((low + high) / 2, high), (low, (low + high) / 2):
                    pending.append([*sides[:i], half, *sides[i + 1 :]])


def covering(halvings: Halvings, dimension: int) -> Covering:
    """The tree must be whole: it ends with the last box, and not before."""
    depths = [0]  # of the boxes that still lack a symbol
    for symbol in halvings.symbols:
        if not depths:
            halvings.place.reject("it goes on after the cube is covered")
        depth = depths.pop()
        halvings.place.limit(depth, limits.MAX_HALVINGS, "halvings of one box")
        if symbol != ".":
            depths += [depth + 1] * 2
    if depths:
        halvings.place.reject("it ends before the cube is covered")
    return Covering(halvings, dimension, Fact("covering", n=dimension, boxes=halvings.leaves))
