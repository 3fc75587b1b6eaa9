"""The AFP's witness, evaluated: the facts of its theory DL_Deep_Model, for these parameters."""

from __future__ import annotations

from typing import NamedTuple

from cacsym.check.arguments.evaluation.evidence import Close, Evaluation
from cacsym.check.arguments.evaluation.rule import structural_evaluation
from cacsym.check.core.facts import Fact
from cacsym.check.core.products import Product
from cacsym.check.network.circuits import sharing
from cacsym.check.network.partitions import Partition
from cacsym.check.network.steps import Conv
from cacsym.check.network.tensors import Subject

_WITNESS = ("id_matrix", "all1_matrix", "copy_first_matrix")  # in layers 0, 1, and all above


class ModelLayer(NamedTuple):
    shape: tuple[int, int]
    positions: int


class DeepModel(NamedTuple):
    """The AFP's deep model, with the numbers that its locale defines.

    `rs` is Y, r_{d-1}, ..., r_0, M, at full depth and without given weights.
    """

    rs: tuple[int, ...]
    shared: bool
    y: int

    @classmethod
    def of(cls, network: Subject) -> DeepModel | None:
        if network.rs is None or network.weights is not None:
            return None
        is_full = network.inputs == 2 ** (len(network.rs) - 2)
        return cls(network.rs, network.shared, network.y) if is_full else None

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


class Witness(NamedTuple):
    """The facts that the fundamental theorem uses, and the size r^N_half of the minor."""

    size: Product
    valid: Fact
    dims: Fact
    card_rows: Fact
    weights: Fact
    det: Fact


def witness_det(model: DeepModel, partition: Partition, evidence: Evaluation) -> Witness:
    _require_identity(model, partition, evidence)
    M, r_0, r, N_half = model.M, model.r_0, model.r, model.N_half
    size = Product([(r, N_half)])
    valid = Fact("valid_deep_model", rs=list(model.rs))
    dims_A = Fact("dims_A", valid, y=model.y, N=2 * N_half, M=M)
    dims = Fact("dims_A'_pow", dims_A, side=Product([(M, N_half)]))
    shapes = Fact("witness_is_deep_model", valid)
    space = {"weights": model.weight_space_dim, "sharing": sharing(model.shared)}
    weights = Fact("witness_weights", shapes, **space)
    tensor = Fact("witness_tensor", dims_A, weights, Fact("closing_keeps_entries"), r_0=r_0)
    matrix = Fact("witness_matricization", dims, tensor, M=M, r_0=r_0, N_half=N_half)
    card_rows = Fact("card_rows_with_1", dims, bound=size, r=r, N_half=N_half, M=M, r_0=r_0)
    submatrix = Fact("witness_submatrix", matrix, card_rows, bound=size)
    return Witness(size, valid, dims, card_rows, weights, Fact("witness_det", submatrix))


def _require_identity(model: DeepModel, partition: Partition, evidence: Evaluation) -> None:
    """The AFP's matrices must give the identity of size r, padded, on each pair of inputs."""
    if partition.spelling != "even":
        partition.place.reject('in the AFP\'s case, expected "even"')
    if not (evidence.lossless and evidence.upwards):
        evidence.place.reject("the AFP's witness is evaluated whole, upwards and over the integers")
    for step in evidence.steps:
        if isinstance(step, Conv):
            layer = step.node.inputs.bit_length() - 1
            if step.label.name != (name := _WITNESS[min(layer, 2)]):
                (step.place / "matrix").reject(f"the AFP's witness has {name} in layer {layer}")
            if step.notes != ((Close(step.place, 1, 1),) if layer == 1 else ()):
                step.place.reject(
                    "the AFP's witness has close [1, 1] in layer 1, and no other note"
                )
    evaluated = structural_evaluation(evidence, model.y)
    for step, factor in evaluated.factors.items():
        if factor != {(i, i): 1 for i in range(model.r)}:
            step.place.reject(f"the factor is not the identity of size {model.r}")
    if evaluated.left != {(0, 0): 1}:
        evidence.place.reject("the witness's submatrix is not the identity")
