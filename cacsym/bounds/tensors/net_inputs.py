"""Upper bounds for exponential weights: hidden states with equal net inputs count only once."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from operator import add

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Lower, NetInputs, Upper
from cacsym.certificate.tables import SIDES
from cacsym.engine.exact_prices import net_input_price
from cacsym.meter import Meter, TooCostly
from cacsym.network.exponentials import common_denominator, exponentials
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: What one count may cost, in the checker's units. A search counts for each partition that it cuts.
_WORK_FOR_A_WIDTH, _WORK_FOR_A_RANK = 2**22, 2**18


def width_bounds(network: TensorNetwork, _: Bound[Lower] | None) -> Iterator[Bound[Upper]]:
    if count := _count(network, network.variables, _WORK_FOR_A_WIDTH):
        yield Bound(Powers.of(count), NetInputs)


def rank_bound(matricization: Matricization[TensorNetwork]) -> Bound[Upper] | None:
    """The lower of the counts for the rows and for the columns."""
    network = matricization.network
    sided = list(zip(network.variables, matricization.rows.sides(network.inputs), strict=True))
    bounds: list[Bound[Upper]] = []
    for side in SIDES:
        units = [index for index, is_row in sided if is_row == (side == "row")]
        if count := _count(network, units, _WORK_FOR_A_RANK):
            bounds.append(Bound(Powers.of(count), partial(NetInputs, side)))
    return min(bounds, key=lambda bound: bound.value, default=None)


def _count(network: TensorNetwork, units: Collection[int], work: int) -> int | None:
    """How many vectors of net inputs these units get from the others, if the rule can tell."""
    if (steps := _steps(network, set(units))) is None:
        return None
    bits = max((x.bit_length() for step in steps for x in step), default=0)
    meter, vectors = Meter(work), {(0,) * len(steps[0]) if steps else ()}
    with suppress(TooCostly):
        for step in steps:
            meter.pay(net_input_price(len(vectors), len(step), bits))
            vectors |= {tuple(map(add, vector, step)) for vector in vectors}
        return len(vectors)
    return None


def _steps(network: TensorNetwork, units: set[int]) -> list[list[int]] | None:
    """For each other unit that drives these, what it adds to their net inputs when it is on.

    A unit has one net input for all its couplings, and one for each of its logistic tables. None if
    the units are joined to each other, if one is a parent, or if two variables read one index.
    """
    if len(set(network.variables)) < network.inputs:
        return None
    matrices = exponentials(network.weights)
    common, slots = common_denominator(matrices), dict[object, int]()
    added: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for number, (array, indices) in enumerate(network.tensors):
        matrix = matrices[array]
        if len(indices) == 1 or units.isdisjoint(indices):
            continue
        is_coupling = matrix.form == "coupling"
        *drivers, unit = reversed(indices) if is_coupling and indices[0] in units else indices
        if not units.isdisjoint(drivers):
            return None
        slot = slots.setdefault(unit if is_coupling else (unit, number), len(slots))
        for driver, weight in zip(drivers, matrix.numerators[-len(drivers) :], strict=True):
            added[driver][slot] += weight * (common // matrix.over)
    if len(added) * len(slots) > _WORK_FOR_A_WIDTH:
        return None
    return [[step.get(slot, 0) for slot in slots.values()] for _, step in sorted(added.items())]
