"""The purity bound as an argument about an exact rank. It reaches past any minor, on trees."""

from collections.abc import Iterator
from contextlib import suppress

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import AnyMatricization
from cacsym.certificate.evidence import FilterRow, Lower, Purity
from cacsym.certificate.tables import StepTable
from cacsym.engine.placing import place
from cacsym.errors import CacsymError
from cacsym.network import Network, as_tensor_network
from cacsym.powers import Powers

#: Past these the checker could not afford the rule, so no time is spent on finding its price.
MAX_INPUTS = 2**13
MAX_WEIGHTS = 2**23
#: A bound that has this share of the cut's logarithm leaves the purity too little room.
_NEAR_THE_CUT = 0.98


def purity_bounds(matricization: AnyMatricization, to_beat: Powers) -> Iterator[Bound[Lower]]:
    """A lower bound by the purity, if the cut is past the budget and well above `to_beat`."""
    network, rows, cut = matricization.network, matricization.rows, matricization.cut.value
    if cut <= matricization.budget or to_beat.log2() >= _NEAR_THE_CUT * cut.log2():
        return
    if network.inputs > MAX_INPUTS or network.weight_space_dim > MAX_WEIGHTS:
        return
    from cacsym.bounds.purity.filters import filtered_bound

    with suppress(CacsymError):  # not every circuit has a tensor network
        if found := filtered_bound(as_tensor_network(network), rows.variables(network.inputs)):
            filters = [FilterRow.of(*leaf, matrix) for leaf, matrix in found.filters.items()]
            steps = None
            if isinstance(network, Network):
                steps = StepTable(place(network, rows, with_weights=True), network).rows
            evidence = Purity(found.rank, found.roots, filters, steps)
            yield Bound(found.rank, lambda: evidence, foreseen=True)
