"""What the exact claims share: the last arguments, and sealing the best bound that holds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import MAX_BUDGET, AnyMatricization
from cacsym.certificate import Capacity, Certificate, Rank, TreeCapacity, seal
from cacsym.certificate.evidence import Lower
from cacsym.claims.features import with_points
from cacsym.errors import CacsymError
from cacsym.network import Network, TensorNetwork
from cacsym.network.exponentials import exponentials, with_residues

_Exact = Rank | Capacity | TreeCapacity


def unrounded(network: Network | TensorNetwork) -> Network | TensorNetwork:
    """The network for the arguments. Those that serve exponentials get the true residues."""
    found = exponentials(network.weights)
    return replace(network, weights=with_residues(found)) if found else network


def seal_best(
    finalists: Sequence[AnyMatricization],
    document: Callable[[AnyMatricization, Bound[Lower]], _Exact],
) -> Certificate:
    """Seal the document of the highest lower bound. The first finalist already has one.

    Where the checker finds less than floats foresaw, or finds the work too much, the next stands.
    """
    first, last = finalists[0], finalists[-1]
    last.argue("final", first.lower.value)
    found = [(each, bound) for each in finalists for bound in reversed(each.found)]
    for matricization, bound in sorted(found, key=lambda pair: pair[1].value, reverse=True):
        if not bound.foreseen:
            break
        with suppress(CacsymError):
            return _seal(document(matricization, bound))
    certificate, budget = _seal(document(matricization, bound)), matricization.budget
    is_stopped = bound.capped == "budget" and bound.value < matricization.cut.value
    if is_stopped and not certificate.claim.get("exact"):
        remedy = "; a larger one may raise it" * (budget < MAX_BUDGET)
        return certificate.noting(f"The budget of {budget:,} stopped the lower bound{remedy}.")
    return certificate


def _seal(document: _Exact) -> Certificate:
    """Seal it, with the points that show its features independent if it has any."""
    return seal(document if isinstance(document, TreeCapacity) else with_points(document))
