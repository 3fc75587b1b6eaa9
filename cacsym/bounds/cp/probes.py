"""A network whose variables are gathered in a few groups, each read by seeded products of vectors.

That is a linear map which takes a product of vectors to one, so it cannot raise the CP-rank. With
enough probes for each group it loses nothing. The tensor is never written out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations
from math import log2, prod
from typing import Any

from cacsym.engine.probing import ProbedContraction
from cacsym.network.tensor_network import TensorNetwork

#: The search's own limit on one contraction. The checker's is higher.
MOST_MULTIPLICATIONS = 2**26


class Probed(ProbedContraction):
    """`groups` has each variable's group, and `shape` the number of probes for each group."""

    def __init__(self, network: TensorNetwork, groups: Sequence[int], shape: Sequence[int]) -> None:
        self.shape, first, sizes = tuple(shape), len(network.sizes), (*network.sizes, *shape)
        probes = [(first + g, index) for g, index in zip(groups, network.variables, strict=True)]
        super().__init__(network, sizes, probes, range(first, len(sizes)))

    @property
    def is_small(self) -> bool:
        return self.plan.multiplications <= MOST_MULTIPLICATIONS and self.plan.largest <= 2**21

    def tensor(self, prime: int | None) -> Any:
        """An array of this `shape`."""
        return self.entries(prime).reshape(self.shape)

    def slices(self, prime: int | None) -> list[Any]:
        """For each variable, a row for each probe: the vector left by probing all the others.

        Only one group may have several probes.
        """
        of_probes = self.gradients(prime, first=len(self.network.tensors))
        return [each.reshape(prod(self.shape), -1) for each in of_probes]


def groupings(spans: Sequence[int], slices: int) -> Iterator[list[int]]:
    """Ways to put the variables in three groups, where the first spans at least `slices`.

    The other two are about equal. `spans` has the dimension of each variable.
    """
    count, seen = len(spans), set()
    if count == 3:
        found = [
            list(groups) for groups in permutations(range(3)) if groups.index(1) < groups.index(2)
        ]
    else:
        by_span = sorted(range(count), key=spans.__getitem__)
        middle = sorted(range(count), key=lambda v: abs(2 * v - count + 1))
        found = [
            _halved(spans, _first(spans, order, slices), alternate)
            for order in (middle, by_span, by_span[::-1], range(count))
            for alternate in (True, False)
        ]
    for groups in found:
        if len(set(groups)) == 3 and dimensions(spans, groups)[0] >= slices:
            if tuple(groups) not in seen:
                yield groups
            seen.add(tuple(groups))


def dimensions(spans: Sequence[int], groups: Sequence[int]) -> list[int]:
    """A bound on what each group spans."""
    return [prod(n for n, g in zip(spans, groups, strict=True) if g == k) for k in range(3)]


def _first(spans: Sequence[int], order: Sequence[int], slices: int) -> set[int]:
    """The first variables in this order that span this much together."""
    logarithms = accumulate(log2(spans[v]) for v in order)
    return set(order[: 1 + sum(each < log2(slices) for each in logarithms)])


def _halved(spans: Sequence[int], first: set[int], alternate: bool) -> list[int]:
    """The other variables go to the smaller of groups 1 and 2 in turn, or else in two runs."""
    rest = [v for v in range(len(spans)) if v not in first]
    groups, held, whole = [0] * len(spans), {1: 1, 2: 1}, prod(spans[v] for v in rest)
    for v in sorted(rest, key=lambda v: -spans[v]) if alternate else rest:
        fits = (
            held[1] <= held[2] if alternate else held[2] == 1 and held[1] ** 2 * spans[v] <= whole
        )
        groups[v] = 1 if fits else 2
        held[groups[v]] *= spans[v]
    return groups
