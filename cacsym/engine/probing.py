"""Exact contractions of a network in which seeded matrices, the *probes*, read some variables.

The rules `contraction`, `koszul` and `dimension` all start with one.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from cacsym.engine.exact_prices import ContractionMeter
from cacsym.engine.linear import multiply_exactly, multiply_modulo
from cacsym.engine.plan import Indices, Multiply, plan_contraction
from cacsym.network.matrices import SeededMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape

#: Array k has the seed `SEED + k`, unless it is given. The probes' arrays follow the network's.
SEED = 0
_SEEDED_BITS = 24


class ProbedContraction:
    """The plan that leaves the indices in `output`, and what it takes to price and run it.

    `sizes` has those of the network's indices, and then of new ones. Each of the `probes` joins a
    new index to an old one. `fixed` gives some indices one value. A `prime` of None stands for the
    integers, where each given array is scaled to its numerators.
    """

    def __init__(
        self,
        network: TensorNetwork,
        sizes: Sequence[int],
        probes: Iterable[Indices],
        output: Iterable[int],
        fixed: Mapping[int, int] | None = None,
    ) -> None:
        self.network, self._sizes, self._fixed = network, sizes, fixed or {}
        numbered = enumerate(probes, len(network.shapes))
        self._tensors = [*network.tensors, *(Factor(*probe) for probe in numbered)]
        left = [1 if index in self._fixed else size for index, size in enumerate(sizes)]
        self.plan = plan_contraction((tensor.indices for tensor in self._tensors), output, left)

    def paid(self, exact: bool = False) -> ContractionMeter:
        """The checker's meter after the contraction. This raises `TooCostly` past its limits."""
        bits = dict(enumerate(given.largest.bit_length() for given in self.network.weights or ()))
        arrays = [(self._shape(t), bits.get(t.array, _SEEDED_BITS)) for t in self._tensors]
        meter = ContractionMeter(self.network)
        meter.pay_for_contraction(self.plan, arrays, exact)
        return meter

    def entries(self, prime: int | None) -> Any:
        """Those of the result, in a flat array."""
        entries = self.plan.run(*self._operands(prime))
        return entries % prime if prime else entries

    def gradients(self, prime: int | None, first: int = 0) -> list[Any]:
        """As `ContractionPlan.gradients`. The network's tensors come before the probes."""
        return self.plan.gradients(*self._operands(prime), first)

    @property
    def probes(self) -> list[Any]:
        """Their matrices, each with a row for each value of its new index."""
        return self._seeded[len(self.network.shapes) - len(self.network.weights or ()) :]

    @cached_property
    def _seeded(self) -> list[Any]:
        """All the arrays that are not given."""
        given = len(self.network.weights or ())
        shapes = {t.array: matrix_shape(self._shape(t)) for t in self._tensors if t.array >= given}
        return [SeededMatrix(shape, SEED + array).array() for array, shape in shapes.items()]

    def _shape(self, tensor: Factor) -> list[int]:
        return [self._sizes[index] for index in tensor.indices]

    def _operands(self, prime: int | None) -> tuple[list[Any], Multiply]:
        given = self.network.weights or ()
        if prime:
            arrays = [*(each.residues(prime) for each in given), *self._seeded]
        else:
            arrays = [each.integer_array() for each in given]
            arrays += [each.astype(object) for each in self._seeded]
        operands = [self._at_fixed_values(arrays[array], axes) for array, axes in self._tensors]
        return operands, multiply_modulo(prime) if prime else multiply_exactly

    def _at_fixed_values(self, array: Any, indices: Indices) -> Any:
        if self._fixed.keys().isdisjoint(indices):
            return array
        axes = [index for index in indices if self._sizes[index] > 1]
        shaped = array.reshape([self._sizes[index] for index in axes])
        return shaped[*(self._fixed.get(index, slice(None)) for index in axes), ...]
