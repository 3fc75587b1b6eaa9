"""`formal`: claims that the formal checker covers, as docs/formal.md lists them.

The table of arguments says which of them to use. Nothing here needs Lean.
"""

from collections.abc import Iterator

from cacsym.certificate import Capacity, Document, Rank
from cacsym.certificate.evidence import Rule
from cacsym.certificate.trees import TreeCapacity
from cacsym.errors import InputError
from cacsym.network import Network, TensorNetwork
from cacsym.network.exponentials import is_exponential

COVERED_RULES = frozenset(
    {"blocks", "contraction", "cut", "entries", "evaluation", "flow", "none", "positivity", "terms"}
    | {"decomposition", "edges", "koszul", "live-cut", "live-terms", "matrix", "prefixes"}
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
    if not isinstance(document, Capacity | Rank | TreeCapacity):
        return None
    if isinstance(document, Capacity | Rank) and document.evidence.written_out:
        return "written_out"
    return next((rule for rule in _rules(document.evidence) if rule not in COVERED_RULES), None)


def _rules(part: object) -> Iterator[str]:
    """Those of a piece of evidence, and of the evidence inside it."""
    if isinstance(part, Rule):
        yield part.rule
    inside = [getattr(part, name, None) for name in ("lower", "stronger", "upper", "rank")]
    for each in filter(None, [*inside, *getattr(part, "edges", ())]):
        yield from _rules(each)
