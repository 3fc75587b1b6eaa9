"""The AFP's own case: the deep model against the shallow one, for almost all weights."""

from cacsym.certificate import Json, lemma_family
from cacsym.network import N_half, Network, r
from cacsym.powers import Powers


def applies(network: Network, against_depth: int) -> bool:
    """Whether the AFP's locale `deep_model_correct_params_y` covers this claim."""
    rs = network.rs
    whole = rs is not None and network.inputs == 2 * N_half(rs)
    return whole and against_depth == 1 and network.weights is None


def describe(network: Network) -> tuple[Json, list[str], dict[str, object]]:
    """p in compact form, the AFP's chain of lemmas, and what fills their blanks."""
    rs = list(network.rs or ())
    *_, r_0, M = rs
    size = Powers.of(r(rs), N_half(rs))
    form = "determinant" if r_0 > M else "product"
    numbers = {
        "size": size,
        "degree": size * Powers.of(2 * network.inputs - 1),
        "variables": network.weight_space_dim,
        "value_at_witness": 1,
    }
    if form == "product":
        numbers["determinant_power"] = Powers.of(r(rs), N_half(rs) - 1)
    layers = [{"shape": shape, "positions": str(n)} for shape, n in network.layers or ()]
    polynomial = {"form": form, **{k: str(v) for k, v in numbers.items()}, "layers": layers}
    values = numbers | {
        "rs": rs,
        "M": M,
        "r_0": r_0,
        "r": r(rs),
        "N_half": N_half(rs),
        "weights": network.weight_space_dim,
        "side": Powers.of(M, N_half(rs)),
        "sharing": "shared" if network.shared else "unshared",
    }
    return polynomial, [*lemma_family("afp"), f"polynomial_{form}_form"], values
