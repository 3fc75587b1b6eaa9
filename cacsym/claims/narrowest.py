"""The narrowest shallow network that is found to equal a given one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cacsym.bounds.bound import Bound
from cacsym.bounds.contest import finalists, sufficient_width
from cacsym.bounds.cp.gap import Gap, is_small
from cacsym.bounds.matricization import DEFAULT_BUDGET
from cacsym.certificate.evidence import Decomposition, LiveTerms, NoEvidence, Terms
from cacsym.compute.flatten import flatten
from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.network import Network, TensorNetwork
from cacsym.network.circuit import shallow_network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import require_room_for_zeros
from cacsym.powers import Powers

#: A decomposition is hardly ever found for a higher rank, so no larger minor is tried.
_HIGHEST_RANK = 256


def narrowest(network: Network | TensorNetwork) -> Network:
    """The decomposition that `certify` finds, or else the network multiplied out.

    Either is compared with the network exactly. A circuit keeps all its outputs, so one that has
    several is only multiplied out.
    """
    if isinstance(network, TensorNetwork):
        return _of_tensors(network)
    if network.shape.output_size > 1 or network.weights is None:
        return flatten(network)
    try:
        whole = flatten(network)
    except LimitError:
        if found := _found(network, sufficient_width(network, None).value):
            return found
        raise
    return _found(network, Powers.of(whole.shape.children[0].output_size)) or whole


def _of_tensors(network: TensorNetwork) -> Network:
    from cacsym.bounds.cp.terms import ProductSum
    from cacsym.compute.flatten_tensors import multiplied_out

    if network.weights is None:
        raise InputError("flatten needs weights, and this network has only shapes; use --weights")
    if network.is_exponential:
        raise InputError(
            "the weights are exact exponentials, which flatten takes only with --epsilon"
        )
    require_room_for_zeros(network, "flatten", "use a smaller network")
    counted = sufficient_width(network, Bound(Powers.of(0), NoEvidence))  # so live values count
    if found := _found(network, counted.value):
        return found
    evidence = counted.evidence()
    fixed = evidence.indices if isinstance(evidence, Terms | LiveTerms) else None
    terms = ProductSum(network, multiplied_out(network, fixed or ()))
    if terms.difference() is not None:
        raise CacsymError("a fault in cacsym, please report it: the flattened network differs")
    return _shallow(network, terms.factors)


def _found(network: Network | TensorNetwork, most: Powers) -> Network | None:
    """A decomposition with fewer terms than this."""
    with suppress(LimitError):
        if most > 1 and is_small(network):
            lower = finalists(network, most.at_most(_HIGHEST_RANK))[0].lower
            gap = Gap(network, lower, most, DEFAULT_BUDGET)
            gap.stronger()
            if (bound := gap.narrower()) and isinstance(found := bound.evidence(), Decomposition):
                return _shallow(gap.network, [each.matrix() for each in found.factors])
    return None


def _shallow(network: TensorNetwork, factors: Sequence[RationalMatrix]) -> Network:
    """No network has the width 0, so the zero tensor gets one term of zeros."""
    zeros = (RationalMatrix([[0] * size]) for size in (1, *network.input_sizes))
    return replace(shallow_network(*(factors or zeros)), features=network.features)
