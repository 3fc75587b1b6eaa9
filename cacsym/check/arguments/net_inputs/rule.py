"""Visible units depend on the others only through their net inputs, so count those exactly."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import add
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.network.exponentials import Exponential, common_denominator
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import read_side
from cacsym.check.network.tensors import TensorNetwork


class Units(NamedTuple):
    """The indices whose net inputs are counted."""

    indices: frozenset[int]
    exponentials: Sequence[Exponential]  #: the network's arrays
    place: Place
    words: Mapping[str, str]  #: for the lemma


def _read_all(upper: Field, about: Matricization[TensorNetwork]) -> Units:
    network, width = about.network, "the width of an unshared shallow network that suffices"
    return _units(upper.only("rule"), network, network.variables, units="variables", quantity=width)


def _read_one_side(upper: Field, about: Matricization[TensorNetwork]) -> Units:
    side, ends = read_side(upper.only("rule", "side")), about.network.ends(about.partition)
    indices = ends.rows if side == "row" else ends.columns
    return _units(upper, about.network, indices, units=f"{side} variables", quantity="the rank")


def _units(upper: Field, network: TensorNetwork, indices: Sequence[int], **words: str) -> Units:
    if network.weights is None or not network.weights.exponentials:
        upper["rule"].reject("only exponential weights have net inputs")
    if len(set(network.variables)) < network.inputs:
        upper["rule"].reject("two variables read one index")
    return Units(frozenset(indices), network.weights.exponentials, upper["rule"], words)


def count_net_inputs(units: Units, about: Matricization[TensorNetwork], rank: AtLeast) -> AtMost:
    """The number of different vectors of net inputs, over all states of the other indices.

    Those indices are switched on one by one, and each shifts the vectors reached so far. The
    vectors are kept sorted, since long integers could be made to collide in a set.
    """
    shifts = _shifts(units, about.network)
    slots = list(dict.fromkeys(slot for shift in shifts.values() for slot in shift))
    bits = max((x.bit_length() for shift in shifts.values() for x in shift.values()), default=0)
    vectors, words = [(0,) * len(slots)], prices.words(bits)
    for driver in sorted(shifts):
        meter.spend(prices.shifting(len(vectors), len(slots), words))
        meter.require_room(2 * len(vectors) * (8 + len(slots) * words))
        shift = [shifts[driver][slot] for slot in slots]
        shifted = [tuple(map(add, vector, shift)) for vector in vectors]
        vectors = [vector for vector, _ in groupby(sorted(vectors + shifted))]
    premises = about.valid, Fact("equal_net_inputs")
    return AtMost("net_inputs_counted", *premises, bound=Product.of(len(vectors)), **units.words)


def _shifts(units: Units, network: TensorNetwork) -> dict[int, Counter[tuple[str, int]]]:
    """What each other index adds to each net input when it is 1, over the common denominator.

    A unit's couplings have one net input between them, and each logistic table has its own.
    """
    common, room = common_denominator(units.exponentials), 0
    shifts: dict[int, Counter[tuple[str, int]]] = {}
    for number, (array, indices) in enumerate(network.tensors):
        exponential = units.exponentials[array]
        inside = [index for index in indices if index in units.indices]
        outside = [index for index in indices if index not in units.indices]
        if len(inside) > 1:
            units.place.reject(f"tensor {number} joins the units that are counted")
        if not inside or not outside:
            continue
        if exponential.form == "coupling":
            slot, weights = ("couplings", inside[0]), exponential.numerators
        elif indices[-1] == inside[0]:
            slot, weights = ("table", number), exponential.numerators[1:]
        else:
            units.place.reject(f"a unit that is counted is a parent in tensor {number}")
        words = prices.words(common.bit_length() + max(map(int.bit_length, weights)))
        meter.require_room(room := room + len(weights) * words)
        meter.spend(prices.scaling(len(weights), words))
        for driver, weight in zip(outside, weights, strict=True):
            shifts.setdefault(driver, Counter())[slot] += weight * common // exponential.denominator
    return shifts


def _allowance(units: Units, about: Matricization[TensorNetwork]) -> int:
    return limits.MAX_WORK


NET_INPUTS = Rule(_read_all, count_net_inputs, _allowance)
NET_INPUTS_OF_A_SIDE = Rule(_read_one_side, count_net_inputs, _allowance)
