"""The purity bound in `rank` and `certify`: tried last, and kept where it beats the other rules."""

from contextlib import suppress

from msgspec.structs import replace

from cacsym.bounds.circuits.cut import minimum_cut
from cacsym.bounds.circuits.partitions import good_partitions
from cacsym.certificate import Capacity, Certificate, Rank, seal
from cacsym.certificate.tables import FilterRow, LowerBound, StepTable
from cacsym.claims.features import with_points
from cacsym.engine.placing import place
from cacsym.errors import CacsymError
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers

#: Past these the checker could not afford the rule, so no time is spent on finding its price.
MAX_INPUTS = 2**13
MAX_WEIGHTS = 2**23
#: A bound that has this share of the cut's logarithm leaves the purity too little room.
_NEAR_THE_CUT = 0.98


def seal_best(
    document: Rank | Capacity, network: Network | TensorNetwork, cut: Powers, budget: int
) -> Certificate:
    """Seal the document, with its features' points, and with the purity bound if that is higher.

    `cut` bounds the rank for its partition. Within the budget, a minor has found all there is.
    Floats only foresee what the checker will find. Where it finds less, or finds the work too much,
    the document's own bound stands.
    """
    document = with_points(document)
    if isinstance(document, Rank):
        least = document.claim.rank_at_least
    else:
        least = document.claim.width_at_least
    upper = document.evidence.upper
    upper_rests_on_lower = upper is not None and upper.rule in ("evaluation", "contraction")
    if (
        network.weights is not None
        and not upper_rests_on_lower
        and cut > budget
        and least.log2() < _NEAR_THE_CUT * cut.log2()
        and network.inputs <= MAX_INPUTS
        and network.weight_space_dim <= MAX_WEIGHTS
    ):
        with suppress(CacsymError):
            rows = _partition(document, network)
            lower = _evidence(network, rows)
            if lower is not None and lower.bound is not None and lower.bound > least:
                return seal(_with_bound(document, rows, lower, lower.bound))
    return seal(document)


def _partition(document: Rank | Capacity, network: Network | TensorNetwork) -> Partition:
    """A shallow width may use any partition. Minors within a budget cannot tell the best apart."""
    shallow = isinstance(document, Capacity) and document.parameters.against_depth == 1
    if not shallow or isinstance(network, TensorNetwork) or network.rs:
        return document.partition
    candidates = dict.fromkeys([document.partition, *good_partitions(network)])
    return max(candidates, key=lambda rows: minimum_cut(place(network, rows))[0])


def _evidence(network: Network | TensorNetwork, rows: Partition) -> LowerBound | None:
    from cacsym.bounds.purity.filters import filtered_bound

    found = filtered_bound(as_tensor_network(network), rows.variables(network.inputs))
    if found is None:
        return None
    filters = [FilterRow.of(*leaf, matrix) for leaf, matrix in found.filters.items()]
    lower = LowerBound(rule="purity", bound=found.rank, roots=found.roots, filters=filters)
    if isinstance(network, TensorNetwork):
        return lower
    return replace(lower, steps=StepTable(place(network, rows, with_weights=True), network).rows)


def _with_bound(
    document: Rank | Capacity, rows: Partition, lower: LowerBound, bound: Powers
) -> Rank | Capacity:
    if isinstance(document, Rank):
        exact = bound == document.claim.rank_at_most
        changes: dict[str, object] = {"rank_at_least": bound, "exact": exact}
    else:
        most = document.claim.width_at_most
        changes = {"width_at_least": bound, "exact": None if most is None else bound == most}
        changes["rows"] = rows
    claim, evidence = replace(document.claim, **changes), replace(document.evidence, lower=lower)
    return replace(document, claim=claim, evidence=evidence)
