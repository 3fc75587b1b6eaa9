"""The paper's own models for almost all weights, and among them the AFP's case."""

from cacsym.bounds.circuits.witness import afp_bound, witness_bound
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.circuits import PolynomialForm, PolynomialLayer
from cacsym.network import N_half, Network, TensorNetwork, r
from cacsym.network.partition import Partition
from cacsym.powers import Powers


def generic_model(network: Network | TensorNetwork) -> Network | None:
    """The network, if it is one of the paper's models and has no weights."""
    return network if isinstance(network, Network) and network.rs and not network.weights else None


def witnessed(
    model: Network, rows: Partition, depth: int, budget: int, formal: bool
) -> Matricization[Network] | None:
    """The matricization with a witness's lower bound: the AFP's, or the best for this depth.

    None for a shallow model with a wide pool, whose rank a minor may show to be higher.
    """
    is_afp = _is_the_afps_case(model, depth)
    if not is_afp and len(model.rs or ()) == 3:
        return None
    matricization = Matricization(model, rows, budget, formal)
    matricization.offer((afp_bound if is_afp else witness_bound)(matricization))
    return matricization


def papers_bound(network: Network | TensorNetwork, depth: int) -> Powers | None:
    """That of the paper's Theorem 4, where it applies."""
    if (model := generic_model(network)) is None or model.rs is None or depth == 1:
        return None
    return Powers.of(min(model.rs[-1 - depth :]), model.inputs // 2**depth)


def _is_the_afps_case(model: Network, depth: int) -> bool:
    """Whether the AFP's locale `deep_model_correct_params_y` covers this claim."""
    return depth == 1 and model.inputs == 2 * N_half(model.rs or ())


def polynomial_form(subject: Network | TensorNetwork, depth: int) -> PolynomialForm | None:
    """The AFP's polynomial p, in the AFP's case."""
    if (network := generic_model(subject)) is None or not _is_the_afps_case(network, depth):
        return None
    rs = network.rs or ()
    *_, r_0, M = rs
    size = Powers.of(r(rs), N_half(rs))
    return PolynomialForm(
        form="determinant" if r_0 > M else "product",
        size=size,
        degree=size * Powers.of(2 * network.inputs - 1),
        variables=Powers.of(network.weight_space_dim),
        value_at_witness=Powers.of(1),
        determinant_power=None if r_0 > M else Powers.of(r(rs), N_half(rs) - 1),
        layers=[PolynomialLayer(shape, Powers.of(n)) for shape, n in network.layers or ()],
    )
