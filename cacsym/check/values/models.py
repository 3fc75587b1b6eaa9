"""The AFP's deep model, with the numbers that its locale defines."""

from __future__ import annotations

from typing import NamedTuple

from cacsym.check.values.circuits import Circuit


class ModelLayer(NamedTuple):
    shape: tuple[int, int]
    positions: int


class DeepModel(NamedTuple):
    """`rs` is Y, r_{d-1}, ..., r_0, M, at full depth and without given weights."""

    rs: tuple[int, ...]
    shared: bool
    y: int

    @classmethod
    def of(cls, circuit: Circuit) -> DeepModel | None:
        rs = circuit.rs
        if rs is None or circuit.weights is not None or circuit.inputs != 2 ** (len(rs) - 2):
            return None
        return cls(rs, circuit.shared, circuit.y)

    @property
    def M(self) -> int:
        return self.rs[-1]

    @property
    def r_0(self) -> int:
        return self.rs[-2]

    @property
    def r(self) -> int:
        return min(self.r_0, self.M)

    @property
    def N_half(self) -> int:
        return 1 << (len(self.rs) - 3)

    @property
    def layers(self) -> list[ModelLayer]:
        """From the inputs upwards."""
        widths = self.rs[::-1]
        shapes = zip(widths[1:], widths, strict=False)
        return [ModelLayer(shape, 2 * self.N_half >> l) for l, shape in enumerate(shapes)]

    @property
    def weight_space_dim(self) -> int:
        return sum(k * m * (1 if self.shared else places) for (k, m), places in self.layers)

    @property
    def sharing(self) -> str:
        return "shared" if self.shared else "unshared"
