"""A tensor network as a certificate holds it."""

from __future__ import annotations

from collections.abc import Sequence

from cacsym.certificate.parts import Part
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork


class TensorTable(Part, frozen=True):
    """The indices of each tensor. `arrays` is there only if some tensors share one."""

    sizes: tuple[int, ...]
    variables: tuple[int, ...]
    tensors: tuple[tuple[int, ...], ...]
    arrays: tuple[int, ...] | None = None

    @classmethod
    def of(cls, network: TensorNetwork) -> TensorTable:
        arrays, indices = zip(*network.tensors, strict=True)
        return cls(network.sizes, network.variables, indices, arrays if network.shared else None)

    def network(self, weights: Sequence[RationalMatrix] | None) -> TensorNetwork:
        tensors = tuple(map(Factor, self.arrays or range(len(self.tensors)), self.tensors))
        return TensorNetwork(self.sizes, self.variables, tensors, tuple(weights or ()) or None)
