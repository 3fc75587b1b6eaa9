"""The AFP's main theorem, step by step as the entry proves it, and the width that follows."""

from typing import NamedTuple

from cacsym.check.arguments.afp.witness import DeepModel, witness_det
from cacsym.check.arguments.evaluation.evidence import Evaluation
from cacsym.check.arguments.points.rule import LEBESGUE_MPOLY_ZERO_SET
from cacsym.check.arguments.width.rule import MATRIX_RANK_LE_CP_RANK, TENSORS_FROM_NET_EQI
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.network.circuits import sharing
from cacsym.check.network.partitions import Partition


class Fundamental(NamedTuple):
    valid: Fact
    width: AtLeast  #: against all shallow models, and for output y alone
    as_in_the_afp: Fact  #: against shallow models that share weights as the deep one does
    polynomial: Fact  #: the closed form of the polynomial p
    description: dict[str, object]  #: of p, as `evidence.polynomial` must have it


def fundamental_theorem_network_capacity(
    model: DeepModel, partition: Partition, evidence: Evaluation
) -> Fundamental:
    witness = witness_det(model, partition, evidence)
    bound, weights = witness.size, model.weight_space_dim
    polynomial = Fact("polyfun_polynomial", witness.dims, weights=weights)
    nonzero = Fact("polynomial_p_not_0", witness.det, witness.weights, polynomial)
    almost_all = nonzero, LEBESGUE_MPOLY_ZERO_SET

    minor = witness.dims, witness.card_rows, MATRIX_RANK_LE_CP_RANK
    rank = Fact("if_polynomial_0_rank", *minor, bound=bound)
    theorem = Fact(
        "fundamental_theorem_network_capacity", *almost_all, rank, bound=bound, weights=weights
    )

    shallow = Fact("cprank_shallow_model"), TENSORS_FROM_NET_EQI
    like = {"bound": bound, "sharing": sharing(model.shared)}
    evaluate = Fact("if_polynomial_0_evaluate", witness.valid, rank, *shallow, **like)
    v2 = Fact("fundamental_theorem_network_capacity_v2", *almost_all, evaluate, **like)
    v3 = Fact("fundamental_theorem_network_capacity_v3", v2, **like)

    width = AtLeast("width_from_cp_rank", theorem, *shallow, bound=bound, y=model.y)
    return Fundamental(witness.valid, width, v3, *_polynomial_form(model, polynomial))


def _polynomial_form(model: DeepModel, is_polynomial: Fact) -> tuple[Fact, dict[str, object]]:
    """p is a product if r_0 ≤ M, and otherwise a determinant.

    Each entry of its matrix is linear in every convolution, and there are 2N - 1 of those.
    """
    r, N_half = model.r, model.N_half
    size = Product([(r, N_half)])
    degree = size.times(Product.of(4 * N_half - 1))
    form = "product" if model.r_0 <= model.M else "determinant"
    power = {"determinant_power": Product([(r, N_half - 1)])} if form == "product" else {}
    blanks = {"r": r, "N_half": N_half, "degree": degree, **power}
    return Fact(f"polynomial_{form}_form", is_polynomial, **blanks), {
        "form": form,
        "size": size,
        "degree": degree,
        "variables": Product.of(model.weight_space_dim),
        "value_at_witness": Product.of(1),
        **power,
        "layers": [{"shape": shape, "positions": str(n)} for shape, n in model.layers],
    }
