"""A network whose variables are gathered in a few groups, each read by seeded products of vectors.

That is a linear map which takes a product of vectors to one, so it cannot raise the CP-rank. With
enough probes for each group it loses nothing. The tensor is never written out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, permutations
from math import log2, prod
from typing import Any

from cacsym.engine.exact_prices import ContractionMeter
from cacsym.engine.plan import Multiply, multiply_exactly, multiply_modulo, plan_contraction
from cacsym.network.matrices import SeededMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape

SEED = 0
#: The search's own limit on one contraction. The checker's is higher.
MOST_MULTIPLICATIONS = 2**26


class Probed:
    """`groups` has each variable's group, and `shape` the number of probes for each group.

    The weights are the given ones, or else seeded. A `prime` of None stands for the integers, where
    each array is scaled to its numerators.
    """

    def __init__(self, network: TensorNetwork, groups: Sequence[int], shape: Sequence[int]) -> None:
        self.network, self.groups, self.shape = network, tuple(groups), tuple(shape)
        first, sizes = len(network.sizes), (*network.sizes, *shape)
        probes = [(first + g, index) for g, index in zip(groups, network.variables, strict=True)]
        self._shapes = [*network.shapes, *((sizes[new], sizes[old]) for new, old in probes)]
        self._arrays = [tensor.array for tensor in network.tensors]
        self._arrays += range(len(network.shapes), len(self._shapes))
        indices = [*(tensor.indices for tensor in network.tensors), *probes]
        self.plan = plan_contraction(indices, range(first, len(sizes)), sizes)

    @property
    def is_small(self) -> bool:
        return self.plan.multiplications <= MOST_MULTIPLICATIONS and self.plan.largest <= 2**21

    def paid(self, runs: int = 1) -> ContractionMeter:
        """The checker's meter after this many contractions. It raises `TooCostly` at a limit."""
        bits = dict(enumerate(given.largest.bit_length() for given in self.network.weights or ()))
        arrays = [(self._shapes[array], bits.get(array, 24)) for array in self._arrays]
        meter = ContractionMeter(self.network)
        meter.pay_for_contraction(self.plan, arrays, exact=False)
        meter.pay((runs - 1) * meter.spent)
        return meter

    def tensor(self, prime: int | None) -> Any:
        """An array of this `shape`."""
        entries = self.plan.run(*self._operands(prime)).reshape(self.shape)
        return entries % prime if prime else entries

    def gradients(self, prime: int | None) -> list[Any]:
        """Those of the network's tensors, then of the probes. Only one group may have several."""
        return self.plan.gradients(*self._operands(prime))

    def slices(self, prime: int | None) -> list[Any]:
        """For each variable, a row for each probe: the vector left by probing all the others."""
        of_probes = self.plan.gradients(*self._operands(prime), first=len(self.network.tensors))
        return [each.reshape(prod(self.shape), -1) for each in of_probes]

    @property
    def probes(self) -> list[Any]:
        """For each variable, a matrix with its vector in each of its group's probes."""
        return self._seeded[-self.network.inputs :]

    @cached_property
    def _seeded(self) -> list[Any]:
        given = len(self.network.weights or ())
        shapes = enumerate(self._shapes[given:], SEED + given)
        return [SeededMatrix(matrix_shape(shape), seed).array() for seed, shape in shapes]

    def _operands(self, prime: int | None) -> tuple[list[Any], Multiply]:
        given = self.network.weights or ()
        if prime:
            arrays = [*(each.residues(prime) for each in given), *self._seeded]
        else:
            arrays = [each.integer_array() for each in given]
            arrays += [each.astype(object) for each in self._seeded]
        multiply = multiply_modulo(prime) if prime else multiply_exactly
        return [arrays[array] for array in self._arrays], multiply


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
