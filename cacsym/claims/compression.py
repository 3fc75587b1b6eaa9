"""`compress`: a smaller network on the same tree, proved to be close to a given one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite
from typing import TypeVar, cast

from cacsym.certificate import Certificate
from cacsym.claims import distance
from cacsym.claims.edge_spectra import require_edges
from cacsym.claims.relative import read_epsilon
from cacsym.engine.trees import Tree
from cacsym.errors import NoProofError
from cacsym.files.load import as_any_network
from cacsym.network import Network
from cacsym.network.tensor_network import (
    TensorNetwork,
    as_tensor_network,
    weight_count,
)

_Network = TypeVar("_Network", Network, TensorNetwork)
#: The share of epsilon^2 that is spent. The rest is for rounding.
_SPENT = 0.998
#: Below this epsilon, floats cannot measure the error that is left to spend.
_MEASURABLE = 1e-5
_ROUNDS = 4
_WAY_ROUND = "flatten or certify --epsilon may still serve"


def compress(network: _Network, *, epsilon: object) -> _Network:
    """A network with fewer weights on the same tree, proved to be within this relative error.

    The error is in the Frobenius norm, and `distance` gives its certificate. A circuit stays a
    circuit, with output y alone: a matrix becomes two thin ones where that saves weights. If
    nothing can be saved, the result is the network itself.

    >>> from cacsym import load_network
    >>> nearly_a_product = load_network("ai,ib->ab", weights=[[[1, 0], [0, 1]], [[99, 0], [0, 1]]])
    >>> compress(nearly_a_product, epsilon="1/10").sizes
    (2, 2, 1)
    """
    return cast(_Network, compress_within(network, epsilon)[0])


def compress_within(
    network: Network | TensorNetwork, epsilon: object
) -> tuple[Network | TensorNetwork, Certificate | None]:
    """The smaller network, and the certificate of its distance; or the network itself, and None."""
    from cacsym.bounds.spectrum.zero import require_nonzero
    from cacsym.claims.distance_arithmetic import affordable_plans

    error = read_epsilon(network := as_any_network(network), epsilon)
    general, tree, *_ = require_edges(network, _WAY_ROUND)
    affordable_plans(general, general)
    require_nonzero(general)
    errors = []
    for start in _gauges(network, tree):
        if not (found := list(_smaller(start, error))):
            return network, None
        for smaller in reversed(found if len(found) == 1 else [found[0], found[-1]]):
            certificate = distance.plan(network, smaller, enough=error).prove()
            if certificate.claim.distance_at_most <= error:
                return smaller, certificate
            errors.append(certificate.claim.distance_at_most)
    best = "more than 1" if min(errors) > 1 else f"{float(min(errors)):.3g}"
    raise NoProofError(
        f"no smaller network within {error} was found: floats do not resolve that error at these "
        f"weights, and the best that is proved is {best}; try a larger epsilon, or a "
        "better gauge"
    )


def _gauges(network: Network | TensorNetwork, tree: Tree) -> Iterator[Network | TensorNetwork]:
    """The network as it is given, and then in canonical form, in case floats could not read it."""
    yield network
    from cacsym.compute.gauge import canonical

    if isinstance(network, TensorNetwork) and (better := canonical(network, tree)):
        yield better


def _smaller(
    network: Network | TensorNetwork, epsilon: Fraction
) -> Iterator[Network | TensorNetwork]:
    """Ever smaller networks that floats find within epsilon.

    The edges' errors overlap, so one truncation leaves some of the error unspent for the next.
    """
    import numpy as np

    from cacsym.compute.rebuilding import rebuilt
    from cacsym.compute.truncation import squared_error, truncate
    from cacsym.engine.scaling import balanced

    given = balanced(as_tensor_network(network))
    floats = (matrix.narrowest_floats() for matrix in network.weights or ())
    is_short = epsilon >= 1e-3 and all(x is not None and x.itemsize < 8 for x in floats)
    allowed = budget = _SPENT * float(epsilon) ** 2
    for turn in range(_ROUNDS if epsilon >= _MEASURABLE and isfinite(given.log2_norm) else 1):
        tensors = truncate(require_edges(network, _WAY_ROUND), budget)
        smaller = rebuilt(network, *tensors, np.float32 if is_short else np.float64)
        if weight_count(smaller) >= weight_count(network):
            return
        spent = squared_error(given, balanced(as_tensor_network(smaller)))
        if turn and not spent <= allowed:
            budget /= 4
        else:
            yield (network := smaller)
            if not (budget := allowed - spent) > 0:
                return
