"""Partitions of a circuit's inputs that promise a high rank.

The first come from a dynamic programme, from the inputs upwards. Swapping the sides of a whole
subnetwork changes nothing below it, so each subnetwork only needs the few best trades between what
it has closed and what it can still hand up.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from operator import floordiv
from typing import NamedTuple

from cacsym.bounds.contest import Contest
from cacsym.engine.linear import rank_modulo
from cacsym.errors import LimitError
from cacsym.meter import Meter
from cacsym.network import Conv, Convnet, Input, Network, Pool
from cacsym.network.convnet import distinct_nodes
from cacsym.network.matrices import RationalMatrix
from cacsym.network.partition import Partition
from cacsym.network.weights import matrix_of

MAX_INPUTS = 2**17
MAX_SEARCH_WORK = 60_000_000
_FEW_INPUTS = 10
_BEAM = 24

_Number = Fraction | int


class _Option(NamedTuple):
    more: _Number  #: indices handed up on the row side, which is taken to be the larger
    fewer: _Number
    closed: Fraction  #: the rank so far, as a share of the best option's


#: For each child: which of its options was taken, and whether its sides were swapped.
_Choice = tuple[tuple[int, bool], ...]
_Options = tuple[_Option, ...]


def enter_partitions(contest: Contest[Network]) -> None:
    """Enter the partitions that the circuit's shape suggests, and more if those leave a gap.

    Next come those that the ranks of the given matrices suggest. Then every partition is tried if
    the inputs are few, and otherwise those met by moving one variable at a time.
    """
    network, budget = contest.network, contest.budget
    is_given = network.weights is not None
    suggested = [Partition("even")] if network.rs else good_partitions(network)
    for rows in suggested:
        # At given weights and past the budget, another would stop at the same budget.
        if not is_given or contest.rank < budget:
            contest.enter([rows])
    contest.hopefuls += suggested
    if contest.is_won() or network.inputs > MAX_INPUTS:
        return
    contest.meter = Meter(MAX_SEARCH_WORK)
    if is_given and network.inputs > 2:  # two inputs have one partition
        contest.enter(partitions_for_weights(network))
    if network.inputs <= _FEW_INPUTS:
        contest.enter(Partition.every(network.inputs))
    elif is_given:
        for rows in contest.search.climb(swaps=False):
            if contest.is_over() or contest.rank >= contest.best.cut.value.at_most(budget):
                return  # it is no longer the weights that hold the rank down
            contest.enter([rows])


def good_partitions(network: Network) -> list[Partition]:
    """From the shape alone: the best for the routing, the best for the cut, and `even`."""
    if network.inputs > MAX_INPUTS:
        raise LimitError(
            f"the search for a partition is limited to {MAX_INPUTS:,} inputs; "
            "rank takes a partition of your own"
        )
    found = [_best_sides(network.shape, divide, {}) for divide in (floordiv, Fraction)]
    return _partitions(network, [*found, [i % 2 == 0 for i in range(network.inputs)]])


def partitions_for_weights(network: Network) -> list[Partition]:
    """The same search, on the widths that the given weights really use. Empty if they use all.

    A convolution hands up no more than its rank, and a pool needs only the channels that are read.
    """
    net, widths = network.convnet(), {}
    for node in reversed(distinct_nodes(net)):
        if isinstance(node, Conv):
            matrix = RationalMatrix.of(matrix_of(node))
            matrix = matrix.select([network.y]) if node is net else matrix
            if (rank := rank_modulo(matrix)) < min(matrix.shape):
                widths[id(node)] = max(1, rank)
            read = len(set(matrix.nonzeros().columns.tolist()))
            if read < node.shape.columns and isinstance(node.of, Pool):
                widths[id(node.of)] = max(1, read)
    if not widths:
        return []
    return _partitions(
        network, [_best_sides(net, divide, widths) for divide in (floordiv, Fraction)]
    )


def _partitions(network: Network, found: Iterable[list[bool]]) -> list[Partition]:
    """From the side of each input, left to right. Variable 0 is made a row."""
    variables, partitions = network.variables or range(network.inputs), []
    for sides in found:
        zero = sides[variables.index(0)]
        rows = sorted(v for v, side in zip(variables, sides, strict=True) if side == zero)
        even = rows == list(range(0, network.inputs, 2))
        partitions.append(Partition("even") if even else Partition.listing(rows))
    return list(dict.fromkeys(partitions))


def _best_sides(
    net: Convnet, divide: Callable[[_Number, _Number], _Number], widths: Mapping[int, int]
) -> list[bool]:
    """The side of each input. `widths` overrides those of some nodes, by `id`.

    Rounding each quotient down follows the routing; keeping it exact follows the cut.
    """

    def step(
        node: Convnet, width: int, below: tuple[_Options, ...]
    ) -> tuple[_Options, list[_Choice]]:
        found: list[tuple[_Option, _Choice]] = []
        if isinstance(node, Input):
            found.append((_Option(width, 1, Fraction(1)), ()))
        elif isinstance(node, Conv):
            for i, (more, fewer, closed) in enumerate(below[0]):
                option = _Option(min(width, divide(more, fewer)), 1, closed * fewer)
                found.append((option, ((i, False),)))
        else:
            for (i, left), (j, right), swap in product(
                enumerate(below[0]), enumerate(below[1]), (True, False)
            ):
                rows = min(width, left.more * (right.fewer if swap else right.more))
                columns = min(width, left.fewer * (right.more if swap else right.fewer))
                option = _Option(max(rows, columns), min(rows, columns), left.closed * right.closed)
                found.append((option, ((i, rows < columns), (j, swap != (rows < columns)))))
        return _prune(found)

    known: dict[object, tuple[_Options, list[_Choice]]] = {}
    options: dict[int, _Options] = {}
    choices: dict[int, list[_Choice]] = {}
    for node in distinct_nodes(net):
        below = tuple(options[id(child)] for child in node.children)
        width = widths.get(id(node), node.output_size)
        if (key := (type(node), width, below)) not in known:
            known[key] = step(node, width, below)
        options[id(node)], choices[id(node)] = known[key]

    best = max(range(len(options[id(net)])), key=lambda i: options[id(net)][i].closed)
    sides, stack = [], [(net, best, False)]
    while stack:
        node, taken, swapped = stack.pop()
        if isinstance(node, Input):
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
