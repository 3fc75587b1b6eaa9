"""`formal`: claims that the formal checker covers, as docs/formal.md lists them.

The table of arguments says which of them to use. Nothing here needs Lean.
"""

from cacsym.certificate import Capacity, Document, Rank
from cacsym.errors import InputError
from cacsym.network import Network, TensorNetwork
from cacsym.network.exponentials import is_exponential

_COVERED_RULES = frozenset(
    {"blocks", "contraction", "cut", "entries", "evaluation", "flow", "none", "positivity", "terms"}
)


def require_covered(network: Network | TensorNetwork, **options: object) -> None:
    """Refuse a network, or any of these options that is given, if no covered rule serves it."""
    for name, value in options.items():
        if value is not None:
            raise InputError(
                f"the formal checker covers no claim with {name}; leave out formal or {name}"
            )
    if network.features is not None:
        raise InputError(
            "the formal checker covers no network with features, and this one has Gaussian ones; "
            "leave out formal"
        )
    if is_exponential(network.weights):
        raise InputError(
            "the formal checker covers no weights that are exponentials, as a Boltzmann machine's "
            "or a belief network's are; leave out formal"
        )


def uncovered_rule(document: Document) -> str | None:
    """A rule of a stored rank or width that the formal checker does not cover, if it has one."""
    if not isinstance(document, Capacity | Rank):
        return None
    evidence = document.evidence
    if evidence.written_out:
        return "written_out"
    rules = (part.rule for part in (evidence.lower, evidence.stronger, evidence.upper) if part)
    return next((rule for rule in rules if rule not in _COVERED_RULES), None)
