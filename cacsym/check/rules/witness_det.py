"""The AFP's witness, evaluated: the facts of its theory DL_Deep_Model, for these parameters."""

from typing import NamedTuple

from cacsym.check.arithmetic.products import Product
from cacsym.check.rules.structural_evaluation import structural_evaluation
from cacsym.check.values.circuits import Partition
from cacsym.check.values.evidence import Evaluation, LowerEvidence
from cacsym.check.values.facts import Fact
from cacsym.check.values.models import DeepModel
from cacsym.check.values.notes import Close
from cacsym.check.values.steps import Conv

_WITNESS = ("id_matrix", "all1_matrix", "copy_first_matrix")  # in layers 0, 1, and all above


class Witness(NamedTuple):
    """The facts that the fundamental theorem uses, and the size r^N_half of the minor."""

    size: Product
    valid: Fact
    dims: Fact
    card_rows: Fact
    weights: Fact
    det: Fact


def witness_det(model: DeepModel, partition: Partition, evidence: LowerEvidence) -> Witness:
    _require_identity(model, partition, evidence)
    M, r_0, r, N_half = model.M, model.r_0, model.r, model.N_half
    size = Product([(r, N_half)])
    valid = Fact("valid_deep_model", rs=list(model.rs))
    dims_A = Fact("dims_A", valid, y=model.y, N=2 * N_half, M=M)
    dims = Fact("dims_A'_pow", dims_A, side=Product([(M, N_half)]))
    shapes = Fact("witness_is_deep_model", valid)
    weights = Fact("witness_weights", shapes, weights=model.weight_space_dim, sharing=model.sharing)
    tensor = Fact("witness_tensor", dims_A, weights, Fact("closing_keeps_entries"), r_0=r_0)
    matrix = Fact("witness_matricization", dims, tensor, M=M, r_0=r_0, N_half=N_half)
    card_rows = Fact("card_rows_with_1", dims, bound=size, r=r, N_half=N_half, M=M, r_0=r_0)
    submatrix = Fact("witness_submatrix", matrix, card_rows, bound=size)
    return Witness(size, valid, dims, card_rows, weights, Fact("witness_det", submatrix))


def _require_identity(model: DeepModel, partition: Partition, evidence: LowerEvidence) -> None:
    """The AFP's matrices must give the identity of size r, padded, on each pair of inputs."""
    if partition.spelling != "even":
        partition.place.reject('in the AFP\'s case, expected "even"')
    if not (isinstance(evidence, Evaluation) and evidence.lossless and evidence.upwards):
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
