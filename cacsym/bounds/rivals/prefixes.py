"""The edge of a chain at which a circuit's cheapest cut is dearest, from its distinct nodes."""

from collections.abc import Sequence
from typing import NamedTuple

from cacsym.bounds.circuits.cut import Excess, above_convolution, above_pool
from cacsym.check import limits
from cacsym.engine import step_prices
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Convnet, Input, Network
from cacsym.network.convnet import fold


class Prefix(NamedTuple):
    """A subnetwork's cheapest cut, when its first `rows` inputs are the rows."""

    cost: int
    rows: int
    excess: Excess


def dearest_prefix(network: Network) -> int:
    """How many variables lie before the edge of a chain whose cheapest cut costs most.

    The inputs must read the variables in order. Of the prefixes with one excess, only the dearest
    can be the dearest further up.

    >>> from cacsym import load_network
    >>> dearest_prefix(load_network(inputs=64, width=4))
    11
    """
    meter = Meter(limits.MAX_WORK)

    def prefixes(node: Convnet, below: Sequence[list[Prefix]]) -> list[Prefix]:
        """The one without rows is first, and the one without columns last."""
        width = node.output_size
        if isinstance(node, Input):
            return [Prefix(1, 0, (width, 1)), Prefix(1, 1, (1, width))]
        if isinstance(node, Conv):
            found = [
                Prefix(int(cost * min(excess)), rows, above_convolution(width, excess))
                for cost, rows, excess in below[0]
            ]
        else:
            left, right = below
            pairs = [(x, right[0]) for x in left] + [(left[-1], x) for x in right[1:]]
            found = [
                Prefix(a.cost * b.cost, a.rows + b.rows, above_pool(width, a.excess, b.excess))
                for a, b in pairs
            ]
        if (bits := max(found).cost.bit_length()) > limits.MAX_PREFIX_BITS:
            raise TooCostly("the cuts are too dear to write out")
        meter.pay(step_prices.of_prefixes(len(found), bits))
        return [
            found[0],
            *{each.excess: each for each in sorted(found[1:-1], key=_merit)}.values(),
            found[-1],
        ]

    _, rows, _ = max(fold(network.shape, prefixes)[1:-1], key=_merit)
    return rows


def _merit(prefix: Prefix) -> tuple[int, int]:
    """Of equal costs, fewer rows are shorter to list."""
    return prefix.cost, -prefix.rows
