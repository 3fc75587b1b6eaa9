"""The search for a partition of a tree's inputs that gives a high rank.

A dynamic programme from the inputs upwards. Swapping the sides of a whole subnetwork changes
nothing below it, so each subnetwork only needs the few best trades between what it has closed and
what it can still hand up.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from operator import floordiv
from typing import NamedTuple

from cacsym.errors import LimitError
from cacsym.network import Convnet, Network
from cacsym.network.convnet import distinct_nodes

MAX_INPUTS = 2**17
_BEAM = 24

_Number = Fraction | int


class _Option(NamedTuple):
    more: _Number  #: indices handed up on the row side, which is taken to be the larger
    fewer: _Number
    closed: Fraction  #: the rank so far, as a share of the best option's


#: For each child: which of its options was taken, and whether its sides were swapped.
_Choice = tuple[tuple[int, bool], ...]
_Options = tuple[_Option, ...]


def good_partitions(network: Network) -> list[list[int]]:
    """Row variables: those best for the routing, those best for the cut, and every other input."""
    if network.inputs > MAX_INPUTS:
        raise LimitError(
            f"the search for a partition is limited to {MAX_INPUTS:,} inputs; "
            "rank takes a partition of your own"
        )
    found = [_search(network.shape, divide) for divide in (floordiv, Fraction)]
    found.append([i % 2 == 0 for i in range(network.inputs)])
    variables = network.variables or range(network.inputs)
    partitions = []
    for sides in found:
        zero = sides[variables.index(0)]
        rows = sorted(v for v, side in zip(variables, sides, strict=True) if side == zero)
        if rows not in partitions:
            partitions.append(rows)
    return partitions


def _search(net: Convnet, divide: Callable[[_Number, _Number], _Number]) -> list[bool]:
    """Rounding each quotient down follows the routing; keeping it exact follows the cut."""

    @cache
    def step(width: int, below: tuple[_Options, ...]) -> tuple[_Options, list[_Choice]]:
        found: list[tuple[_Option, _Choice]] = []
        if not below:
            found.append((_Option(width, 1, Fraction(1)), ()))
        elif len(below) == 1:
            for i, (a, b, closed) in enumerate(below[0]):
                found.append((_Option(min(width, divide(a, b)), 1, closed * b), ((i, False),)))
        else:
            for (i, x), (j, z), swap in product(
                enumerate(below[0]), enumerate(below[1]), (True, False)
            ):
                a = min(width, x.more * (z.fewer if swap else z.more))
                b = min(width, x.fewer * (z.more if swap else z.fewer))
                option = _Option(max(a, b), min(a, b), x.closed * z.closed)
                found.append((option, ((i, a < b), (j, swap != (a < b)))))
        return _prune(found)

    options: dict[int, _Options] = {}
    choices: dict[int, list[_Choice]] = {}
    for node in distinct_nodes(net):
        below = tuple(options[id(child)] for child in node.children)
        options[id(node)], choices[id(node)] = step(node.output_size, below)

    best = max(range(len(options[id(net)])), key=lambda i: options[id(net)][i].closed)
    sides, stack = [], [(net, best, False)]
    while stack:
        node, taken, swapped = stack.pop()
        if not node.children:
            sides.append(swapped)
        picks = zip(node.children, choices[id(node)][taken], strict=True)
        stack += reversed([(child, i, swapped != swap) for child, (i, swap) in picks])
    return sides


def _prune(found: Sequence[tuple[_Option, _Choice]]) -> tuple[_Options, list[_Choice]]:
    """Drop options that another beats in every respect, and keep the most promising of the rest."""
    kept: list[tuple[_Option, _Choice]] = []
    for option, choice in sorted(found, key=lambda pair: -_promise(pair[0])):
        beaten = any(all(x >= z for x, z in zip(other, option, strict=True)) for other, _ in kept)
        if not beaten and len(kept) < _BEAM:
            kept.append((option, choice))
    top = max(option.closed for option, _ in kept)
    options = tuple(option._replace(closed=option.closed / top) for option, _ in kept)
    return options, [choice for _, choice in kept]


def _promise(option: _Option) -> Fraction:
    """The square of the rank, if every index handed up finds half a partner."""
    return option.closed**2 * option.more * option.fewer
