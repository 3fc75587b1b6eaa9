"""`precision`: the width bound for weights that come from a finite grid."""

from collections.abc import Sequence
from fractions import Fraction

from cacsym.bounds.matricization import DEFAULT_BUDGET, GENERIC_LEMMAS
from cacsym.certificate import Certificate, seal
from cacsym.claims.capacity import WIDTH_LEMMAS, width_bound
from cacsym.claims.parameters import precision_parameters
from cacsym.network import Network
from cacsym.network.circuit import as_network, without_weights
from cacsym.network.weights import matrix_counts
from cacsym.powers import Powers


def precision(
    network: Network | Sequence[int],
    bits: int,
    *,
    loss: str | Fraction | float = "1/2",
    against_depth: int = 1,
) -> Certificate:
    """Bound the share of a grid, with 2^bits values a weight, that loses `loss` of the width.

    Only the network's shape counts. A float `loss` means what it prints as.

    >>> claim = precision([2, 3, 2, 2], 8).claim
    >>> claim["width_at_least"], claim["except_fraction"]
    ('2', '7/128')
    """
    network = without_weights(as_network(network))
    parameters = precision_parameters(network, bits, loss, against_depth)
    bits, against_depth = parameters["bits"], parameters["against_depth"]
    matricization, bound = width_bound(network, against_depth, DEFAULT_BUDGET)
    lower, lemmas, values = matricization.describe(bound)

    share = Fraction(parameters["loss"])
    convolutions = matrix_counts(False, network.shape)[id(network.shape)]
    width = bound.rank * Powers.of(1 - share)
    fraction = Powers.of(convolutions / share) * Powers.of(2, -bits)
    claim = {
        "for": "grid",
        "width_at_least": str(width),
        "except_fraction": str(fraction),
        "vacuous": fraction >= Powers.of(1),
        "rows": matricization.rows,
    }
    lemmas = [name for name in lemmas if name not in GENERIC_LEMMAS]
    lemmas += [*WIDTH_LEMMAS, "mean_corank", "grid_width"]
    values |= {"depth": against_depth, "layer": against_depth - 1, "D": convolutions}
    values |= {"bits": bits, "width": width, "fraction": fraction}
    return seal("precision", parameters, claim, lemmas, values, {"lower": lower})
