"""A closed box is the union of its halves, so the leaves of a whole tree cover the domain."""

from collections.abc import Iterator
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Sides
from cacsym.check.values.facts import Fact
from cacsym.check.values.targets import Domain, Halvings


class Covering(NamedTuple):
    halvings: Halvings
    domain: Domain
    fact: Fact

    def boxes(self) -> Iterator[Sides]:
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
