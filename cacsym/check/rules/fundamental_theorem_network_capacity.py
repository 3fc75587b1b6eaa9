"""The AFP's main theorem, step by step as the entry proves it, and the width that follows."""

from typing import NamedTuple

from cacsym.check.rules.generic_rank import LEBESGUE_MPOLY_ZERO_SET
from cacsym.check.rules.rank_le_width import MATRIX_RANK_LE_CP_RANK, TENSORS_FROM_NET_EQI
from cacsym.check.rules.witness_det import Witness
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.models import DeepModel


class Fundamental(NamedTuple):
    polynomial: Fact  #: the determinant is a polynomial
    as_in_the_afp: Fact  #: against shallow models that share weights as the deep one does
    width: AtLeast  #: against all shallow models, and for output y alone


def fundamental_theorem_network_capacity(model: DeepModel, witness: Witness) -> Fundamental:
    bound, weights, sharing = witness.size, model.weight_space_dim, model.sharing
    polynomial = Fact("polyfun_polynomial", witness.dims, weights=weights)
    nonzero = Fact("polynomial_p_not_0", witness.det, witness.weights, polynomial)
    almost_all = nonzero, LEBESGUE_MPOLY_ZERO_SET

    minor = witness.dims, witness.card_rows, MATRIX_RANK_LE_CP_RANK
    rank = Fact("if_polynomial_0_rank", *minor, bound=bound)
    theorem = Fact(
        "fundamental_theorem_network_capacity", *almost_all, rank, bound=bound, weights=weights
    )

    shallow = Fact("cprank_shallow_model"), TENSORS_FROM_NET_EQI
    like = {"bound": bound, "sharing": sharing}
    evaluate = Fact("if_polynomial_0_evaluate", witness.valid, rank, *shallow, **like)
    v2 = Fact("fundamental_theorem_network_capacity_v2", *almost_all, evaluate, **like)
    v3 = Fact("fundamental_theorem_network_capacity_v3", v2, **like)

    width = AtLeast("width_from_cp_rank", theorem, *shallow, bound=bound, y=model.y)
    return Fundamental(polynomial, v3, width)
