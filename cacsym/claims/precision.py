"""`precision`: the width bound for weights that come from a finite grid."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from cacsym.bounds.matricization import DEFAULT_BUDGET
from cacsym.certificate import Certificate, Plan, Precision, seal
from cacsym.certificate.circuits import CircuitEvidence, PrecisionClaim, PrecisionParameters
from cacsym.check.limits import MAX_GRID_BITS
from cacsym.claims.capacity import rival_depth, width_finalists
from cacsym.errors import InputError, LimitError
from cacsym.files.numbers import to_integer, to_rational_as_printed
from cacsym.network import Network
from cacsym.network.circuit import without_weights
from cacsym.network.tensor_network import TensorNetwork, as_circuit
from cacsym.network.weights import count_matrices
from cacsym.powers import Powers

_MAX_LOSS_TERM = 10**100


def precision(
    network: Network | TensorNetwork | Sequence[int],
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
    return plan(network, bits, loss, against_depth).prove()


def plan(
    network: Network | TensorNetwork | Sequence[int],
    bits: int,
    loss: str | Fraction | float = "1/2",
    against_depth: int = 1,
) -> Plan:
    network = as_circuit(network, "precision counts the zeros of a circuit's determinant on a grid")
    bits = to_integer(bits, "bits", least=1)
    if bits > MAX_GRID_BITS:
        raise LimitError(f"the limit is {MAX_GRID_BITS:,} bits; fewer bits prove a larger fraction")
    share = to_rational_as_printed(loss, "loss")
    if not 0 < share < 1:
        raise InputError(f"loss must lie strictly between 0 and 1, found {str(loss)[:60]}")
    if share.denominator > _MAX_LOSS_TERM:
        raise LimitError("the limit on the loss's denominator is 10^100; round it up")
    network = without_weights(network)
    depth = rival_depth(network, against_depth)
    about = PrecisionParameters.about(network, None, against_depth=depth, bits=bits, loss=share)
    return Plan(about, partial(_prove, network, about))


def _prove(network: Network, parameters: PrecisionParameters) -> Certificate:
    matricization, *_ = width_finalists(network, parameters.against_depth, DEFAULT_BUDGET)
    convolutions = count_matrices(False, network.shape)
    width = matricization.lower.value * Powers.of(1 - parameters.loss)
    fraction = Powers.of(convolutions / parameters.loss) * Powers.of(2, -parameters.bits)
    claim = PrecisionClaim("grid", width, fraction, vacuous=fraction >= 1, rows=matricization.rows)
    return seal(Precision(parameters, claim, CircuitEvidence(matricization.lower.evidence())))
