"""No error is relative to a tensor that is zero."""

from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.restrictions import Restriction
from cacsym.engine.linear import PRIMES
from cacsym.errors import InputError, LimitError
from cacsym.network.tensor_network import TensorNetwork

_MOST_ENTRIES = 2**24


def require_nonzero(network: TensorNetwork) -> None:
    """Refuse the network if its output at seeded inputs is 0, modulo two primes and exactly.

    No zero tensor passes. Another is refused about once in 2^24, over the number of variables.
    """
    probes = tuple((variable, 1) for variable in range(network.inputs))
    point = Minor(network, [True] * network.inputs, Restriction(network.sizes, probes=probes))
    if point.plan.largest > _MOST_ENTRIES:
        raise LimitError(
            f"contracting this network at one input takes a tensor of {point.plan.largest:,} "
            f"entries, past the limit of {_MOST_ENTRIES:,}; a claim within an error needs a "
            "network with fewer or narrower cycles"
        )
    if not (any(map(point.rank_modulo, PRIMES)) or point.exact_rank()):
        raise InputError("the tensor is zero at these weights, so no error is relative to it")
