"""The AFP's own case: the deep model against the shallow one, for almost all weights."""

from cacsym.certificate.circuits import PolynomialForm, PolynomialLayer
from cacsym.network import N_half, Network, r
from cacsym.powers import Powers


def applies(network: Network, against_depth: int) -> bool:
    """Whether the AFP's locale `deep_model_correct_params_y` covers this claim."""
    rs = network.rs
    whole = rs is not None and network.inputs == 2 * N_half(rs)
    return whole and against_depth == 1 and network.weights is None


def polynomial_form(network: Network) -> PolynomialForm:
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
