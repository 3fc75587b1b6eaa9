"""Bounds for almost all weights, from a witness with small integers for weights.

Those here have one matrix for each layer, and so serve shared weights. `routing` has the others.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits import sparse
from cacsym.bounds.circuits.placed import placed_steps
from cacsym.bounds.circuits.routing import diagonal, route
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Lower
from cacsym.engine.steps import Step, places, upwards
from cacsym.meter import TooCostly
from cacsym.network import Conv, Input, Network
from cacsym.network.matrices import RepeatedRows, Shape, SparseRow
from cacsym.network.models import witness_matrix
from cacsym.powers import Powers

#: The pairs of indices that the pools above a layer keep, or None for the pairs (c, c).
_Kept = Sequence[tuple[int, int]] | None


def witness_bounds(
    matricization: Matricization[Network], _: Powers | int
) -> Iterator[Bound[Lower]]:
    yield witness_bound(matricization)


def witness_bound(matricization: Matricization[Network]) -> Bound[Lower]:
    """The best witness with small integers for weights, evaluated."""
    network, placed = matricization.network, matricization.derived(placed_steps)
    witness = _shared_witness(network, placed) if network.shared else route(placed, network.y)
    return _evaluated(witness, network)


def afp_bound(matricization: Matricization[Network]) -> Bound[Lower]:
    """The AFP's witness, evaluated."""
    network = matricization.network
    return _evaluated(papers_witness(network, matricization.derived(placed_steps), 1), network)


def _evaluated(witness: Step, network: Network) -> Bound[Lower]:
    try:
        return sparse.evaluate(witness, network)
    except TooCostly:
        raise TooCostly(
            "evaluating the witness is past the limit on work; use a narrower network, "
            "or rows that repeat with it"
        ) from None


def papers_witness(network: Network, placed: Step, depth: int) -> Step:
    """`id_matrix` below this layer, `all1_matrix` in it, `copy_first_matrix` above.

    At depth 1 this is the AFP's witness.
    """
    shapes = [layer.shape for layer in network.layers or ()]
    matrices = [witness_matrix(l, *shape, depth) for l, shape in enumerate(shapes)]
    return _assemble(placed, matrices, depth, {})


def _shared_witness(network: Network, placed: Step) -> Step:
    """The layer-wise witness that promises the highest rank for this partition."""
    shapes = [layer.shape for layer in network.layers or ()]
    sides = upwards(placed, lambda s, below: frozenset().union(*below) or frozenset([s.side]))
    height = upwards(placed, _height)
    mixed: dict[int, int] = defaultdict(int)  # for each layer, its convolutions that see both sides
    for step, count in places(placed).items():
        if isinstance(step.node, Conv) and len(sides[step]) == 2:
            mixed[height[step] - 1] += count

    def sizes(depth: int) -> list[int] | None:
        """How many independent channels `_sharper` has in each lower layer, where it applies."""
        if network.rs is None or depth < 2 or mixed[depth - 1]:
            return None
        counts = [min(shapes[0])]
        for shape in shapes[1:depth]:
            counts.append(min(*shape, counts[-1] * (counts[-1] + 1) // 2))
        return counts

    def promise(depth: int) -> Powers:
        plain = min((min(shape) for shape in shapes[:depth]), default=1)
        if depth == 0 and shapes:  # the first convolution may read a pool of inputs
            plain = shapes[0].columns
        return Powers.of((sizes(depth) or [plain])[-1], mixed[depth])

    depth = max(range(len(shapes)), key=promise, default=0)
    counts = sizes(depth)
    if counts is None or counts[-1] == min(counts):
        return papers_witness(network, placed, depth)
    return _sharper(placed, shapes, counts)


def _height(step: Step, below: list[int]) -> int:
    """How many convolutions stand at or below this step, on the way to any one input."""
    return max(below, default=0) + isinstance(step.node, Conv)


def _sharper(placed: Step, shapes: list[Shape], e: list[int]) -> Step:
    """Feed each pool u_i and u_i + u_j. Squaring them gives e(e+1)/2 independent channels.

    `e` has the number of independent channels in each layer below the one that closes.
    """
    depth = len(e)
    matrices: list[RepeatedRows] = []
    kept: dict[int, _Kept] = {}
    units: list[SparseRow] = [((i, 1),) for i in range(e[0])]
    for layer in range(depth - 1):
        squares = [(i, i) for i in range(e[layer])]
        pairs = [*squares, *islice(combinations(range(e[layer]), 2), e[layer + 1])][: e[layer + 1]]
        rows = [units[i] if i == j else _add(units[i], units[j]) for i, j in pairs]
        matrices.append(RepeatedRows(shapes[layer], tuple(rows), tuple(range(len(rows)))))
        kept[layer] = pairs
        units = [
            ((c, 1),) if i == j else ((i, -1), (j, -1), (c, 1)) for c, (i, j) in enumerate(pairs)
        ]
    matrices.append(RepeatedRows(shapes[depth - 1], tuple(units), tuple(range(len(units)))))
    matrices += [witness_matrix(l, *shapes[l], depth) for l in range(depth, len(shapes))]
    return _assemble(placed, matrices, depth, kept)


def _add(first: SparseRow, second: SparseRow) -> SparseRow:
    total = dict(first)
    for column, value in second:
        total[column] = total.get(column, 0) + value
    return tuple(sorted((column, value) for column, value in total.items() if value))


class _Built(NamedTuple):
    step: Step
    layer: int  #: of the next convolution above
    shape: tuple[int, int]  #: of its channels


def _assemble(
    placed: Step, matrices: list[RepeatedRows], depth: int, kept: dict[int, _Kept]
) -> Step:
    """Put the matrices in their layers, close at `depth`, and keep the indices small below it."""

    def build(step: Step, below: list[_Built]) -> _Built:
        if isinstance(step.node, Input):
            return _Built(step, 0, step.input_shape)
        child, layer, (m, n) = below[0]
        if isinstance(step.node, Conv):
            close = (1, 1) if layer == depth else None
            conv = Step(step.node, (child,), matrix=matrices[layer], close=close)
            return _Built(conv, layer + 1, close or (m, n))
        right, _, (m2, n2) = below[1]
        pairs = kept.get(layer - 1)
        rows, columns = _keep(m, m2, pairs), _keep(n, n2, pairs)
        pool = Step(step.node, (child, right), rows=rows, columns=columns)
        return _Built(pool, layer, (len(rows or ()) or m * m2, len(columns or ()) or n * n2))

    return upwards(placed, build)[placed].step


def _keep(left: int, right: int, pairs: _Kept) -> Sequence[int] | None:
    """The indices of these pairs in a product of two sizes, or None if all are kept."""
    if left == 1 or right == 1:
        return None
    return diagonal(left, min(left, right)) if pairs is None else [i + left * j for i, j in pairs]
