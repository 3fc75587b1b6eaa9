"""Boxes. A closed box is the union of its halves, so the leaves of a whole tree cover it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.feedforward.expressions import Expression
from cacsym.check.feedforward.layers import Layer, read_point

#: A box: the ends of its side along each variable.
BoxSides = list[tuple[Fraction, Fraction]]


class Domain(NamedTuple):
    """A box with sides of positive length."""

    sides: BoxSides

    def __str__(self) -> str:
        names = [f"[{low},{high}]" for low, high in self.sides]
        if len(set(names)) == 1 and len(names) > 1:
            return f"{names[0]}^{len(names)}"
        return " x ".join(names)


def read_domain(parameters: Field, variables: int) -> Domain:
    """`parameters.box`, or the unit cube. It has a side for each of the expression's variables."""
    if "box" not in parameters:
        return Domain([(Fraction(0), Fraction(1))] * variables)
    sides = [(low, high) for low, high in (read_point(s, 2) for s in parameters["box"].items())]
    if not variables <= len(sides) <= 3 or any(low >= high for low, high in sides):
        parameters["box"].reject(f"expected {variables} to 3 sides, each from low to high")
    return Domain(sides)


class Halvings(NamedTuple):
    """A binary tree in pre-order: a variable halves a box, and a dot keeps it."""

    symbols: str
    place: Place

    @property
    def leaves(self) -> int:
        return self.symbols.count(".")


class Comparison(NamedTuple):
    """A function, and a network with one output that is held against it."""

    target: Expression
    layers: tuple[Layer, ...]
    domain: Domain
    norm: str  #: sup, L1, L2 or C1


class Covering(NamedTuple):
    halvings: Halvings
    domain: Domain
    fact: Fact

    def boxes(self) -> Iterator[BoxSides]:
        """The leaves, lower half first."""
        pending = [self.domain.sides]
        for symbol in self.halvings.symbols:
            sides = pending.pop()
            if symbol == ".":
                yield sides
            else:
                i = "xyz".index(symbol)
                low, high = sides[i]
                for half in ((low + high) / 2, high), (low, (low + high) / 2):
                    pending.append([*sides[:i], half, *sides[i + 1 :]])


def covering(halvings: Halvings, domain: Domain) -> Covering:
    """The tree must be whole: it ends with the last box, and not before."""
    depths = [0]  # of the boxes that still lack a symbol
    for symbol in halvings.symbols:
        if not depths:
            halvings.place.reject("it goes on after the domain is covered")
        depth = depths.pop()
        halvings.place.limit(depth, limits.MAX_HALVINGS, "halvings of one box")
        if symbol != ".":
            depths += [depth + 1] * 2
    if depths:
        halvings.place.reject("it ends before the domain is covered")
    fact = Fact("covering", domain=domain, n=len(domain.sides), boxes=halvings.leaves)
    return Covering(halvings, domain, fact)
