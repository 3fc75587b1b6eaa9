"""A cut for every edge of a chain at once, in one pass over a circuit's distinct nodes."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.arguments.rivals.rule import TREE_FROM_RANKS
from cacsym.check.core import meter
from cacsym.check.core.facts import AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.rivals import Against


class Costs(NamedTuple):
    """Of three cuts of a subnetwork. The first does not count the vector on top.

    The second counts that vector as if a convolution on the row side read it, and the third as if
    one on the column side did.
    """

    free: int
    row: int
    column: int


class Cuts(NamedTuple):
    """A node's costs if its inputs are all rows, all columns, or first rows and then columns."""

    rows: Costs
    columns: Costs
    split: list[Costs]


def _read(upper: Field, about: Against) -> Circuit:
    circuit = about.network
    upper.only("rule")
    if not about.rival.is_chain or not isinstance(circuit, Circuit) or circuit.variables:
        upper.reject("this needs a chain, and a circuit whose inputs read the variables in order")
    return circuit


def prefixes_suffice(circuit: Circuit, about: Against) -> AtMost:
    """Each prefix of the variables has a cut that costs at most the bound."""
    cuts: list[Cuts] = []
    for node in circuit.nodes:
        width, below = node.width, [cuts[child] for child in node.children]
        if node.kind == "input":
            cuts.append(Cuts(Costs(1, 1, width), Costs(1, width, 1), []))
        elif node.kind == "conv":
            each = [_convolved(x, width) for x in (*below[0][:2], *below[0].split)]
            cuts.append(Cuts(each[0], each[1], _dearest(each[2:])))
        else:
            left, right = below
            pairs = [(left.rows, right.rows), (left.columns, right.columns)]
            pairs += [(x, right.columns) for x in (*left.split, left.rows)]
            pairs += [(left.rows, x) for x in right.split]
            each = [_pooled(*pair, width) for pair in pairs]
            cuts.append(Cuts(each[0], each[1], _dearest(each[2:])))
    bound = _in_powers(max(costs.free for costs in cuts[-1].split), circuit)
    cut = AtMost("prefix_cuts", about.valid, Fact("cut_bound"), bound=bound)
    return AtMost("tree_suffices", cut, TREE_FROM_RANKS, bound=bound)


def _in_powers(cost: int, circuit: Circuit) -> Product:
    """The same number, spelled with the circuit's widths."""
    factors = []
    for width in sorted({node.width for node in circuit.nodes} - {1}, reverse=True):
        while cost % width == 0:
            cost //= width
            factors.append((width, 1))
    return Product([*factors, (cost, 1)])


def _convolved(below: Costs, width: int) -> Costs:
    return _capped(min(below.row, below.column), below.row, below.column, width)


def _pooled(left: Costs, right: Costs, width: int) -> Costs:
    return _capped(left.free * right.free, left.row * right.row, left.column * right.column, width)


def _capped(free: int, row: int, column: int, width: int) -> Costs:
    """The costs, lowered to that of cutting the vector on top wherever that is cheaper."""
    meter.limit(free.bit_length(), limits.MAX_PREFIX_BITS, "bits in the cost of a cut")
    meter.spend(prices.prefix_costs(free.bit_length()))
    return Costs(free, min(row, free * width), min(column, free * width))


def _dearest(costs: Iterable[Costs]) -> list[Costs]:
    """The largest of each set of proportional costs. It stays the largest at every node above."""
    return list(
        {(Fraction(x.row, x.free), Fraction(x.column, x.free)): x for x in sorted(costs)}.values()
    )


PREFIXES = Rule(_read, prefixes_suffice, lambda *_: limits.MAX_WORK)
