"""The parts of  (⊗ U_j)^T · diag(B) · (⊗ V_j),  over any commutative ring.

Each function takes a convnet whose matrices hold elements of that ring.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import prod
from operator import add
from typing import TypeGuard, TypeVar

from cacsym.network import Conv, Convnet, Network, Pool
from cacsym.network.convnet import distinct_nodes, fold, is_pair, preorder
from cacsym.network.matrices import Matrix, Scalar
from cacsym.network.weights import matrix_of
from cacsym.poly.pairs import arm, narrowest, pairs, reads_pair
from cacsym.recursion import Recursive, recurse

T = TypeVar("T")


def balanced(operation: Callable[[T, T], T], items: Iterable[T]) -> T:
    """Combine in a balanced tree, so that a long sum or product costs n log n and not n^2."""
    stack: list[T] = []
    for count, item in enumerate(items, start=1):
        while count % 2 == 0:
            item, count = operation(stack.pop(), item), count // 2
        stack.append(item)
    while len(stack) > 1:
        last = stack.pop()
        stack[-1] = operation(stack[-1], last)
    return stack[0]


class Ring:
    """The elements' own arithmetic. Subclasses watch its cost, or write it down."""

    one: Scalar = 1

    def times(self, a: Scalar, b: Scalar) -> Scalar:
        return a * b

    def total(self, terms: Iterable[Scalar]) -> Scalar:
        return balanced(add, terms)

    def dot(self, a: Iterable[Scalar], b: Iterable[Scalar]) -> Scalar:
        return self.total(map(self.times, a, b))

    def kronecker(self, a: Sequence[Scalar], b: Sequence[Scalar]) -> list[Scalar]:
        return [self.times(x, y) for x in a for y in b]


def arm_row(top: Convnet, channel: int, r: int, ring: Ring) -> Sequence[Scalar]:
    """The first r entries in one row of U: the product of an arm's matrices."""
    matrices = [matrix_of(conv) for conv in arm(top)]
    if not matrices:
        return [ring.one * int(i == channel) for i in range(r)]
    row = matrices[0][channel]
    for matrix in matrices[1:]:
        row = [ring.dot(row, column) for column in zip(*matrix, strict=True)]
    return row[:r]


def arm_matrix(top: Convnet, r: int, ring: Ring) -> Matrix:
    """U', the first r columns of U."""
    return [arm_row(top, channel, r, ring) for channel in range(top.output_size)]


def distinct_arms(net: Convnet) -> list[tuple[Conv, int]]:
    """Each arm that has weights, with the number of its places."""
    found: dict[int, Conv] = {}
    places: Counter[int] = Counter()
    for pair in pairs(net):
        for top in pair.pool.children:
            if isinstance(top, Conv):
                found[id(top)] = top
                places[id(top)] += pair.places
    return [(top, places[key]) for key, top in found.items()]


def upper_tensor(net: Convnet, y: int, ring: Ring) -> Sequence[Scalar]:
    """The entries of B, with the rightmost pair's channel fastest."""
    return _output(net, y, ring, reads_pair, lambda conv, channel: matrix_of(conv)[channel])


def upper_scale(net: Convnet, y: int, ring: Ring) -> Scalar:
    """Where a single row reads each pair: the c with B = c times those rows' Kronecker product."""
    return _output(net, y, ring, reads_pair, lambda conv, channel: [ring.one])[0]


def minor(network: Network, net: Convnet, ring: Ring) -> Matrix:
    """The AFP's `witness_submatrix` at any weights: the matrix whose determinant is p."""

    def of_pair(node: Pool, channel: int) -> Sequence[Scalar]:
        left, right = (arm_row(top, channel, narrowest(node), ring) for top in node.children)
        return ring.kronecker(left, right)

    entries = _output(net, network.y, ring, is_pair, of_pair)
    if len(entries) == 1:
        return [entries]
    # Matricize: the even variables number the rows, and the odd ones the columns.
    dims = [narrowest(node) for node in preorder(net) if is_pair(node) for _ in node.children]
    stride, steps = len(entries), {}
    for variable, dim in zip(network.variables or range(len(dims)), dims, strict=True):
        steps[variable] = range(0, stride, stride // dim)
        stride //= dim
    sides = [[0], [0]]
    for variable in sorted(steps):  # each new mode is slower than those before it
        sides[variable % 2] = [step + at for step in steps[variable] for at in sides[variable % 2]]
    return [[entries[row + column] for column in sides[1]] for row in sides[0]]


def minor_cost(net: Convnet, cap: int) -> int:
    """How many multiplications `minor` makes above the arms, or at least `cap`."""
    cost = 0

    def entries(node: Convnet, below: Sequence[int]) -> int:
        nonlocal cost
        count = min(cap, narrowest(node) ** 2 if is_pair(node) else prod(below))
        channels = 1 if node is net else node.output_size
        cost += count * channels * (node.shape.columns if isinstance(node, Conv) else 1)
        return count

    fold(net, entries)
    return cost


def _output(
    net: Convnet,
    y: int,
    ring: Ring,
    is_lowest: Callable[[Convnet], TypeGuard[T]],
    of_lowest: Callable[[T, int], Sequence[Scalar]],
) -> Sequence[Scalar]:
    """Output y's tensor, given each channel's at the lowest nodes. Unread channels cost nothing."""
    nodes = {id(node): node for node in distinct_nodes(net)}

    def tensor(place: tuple[int, int]) -> Recursive[tuple[int, int], Sequence[Scalar]]:
        node, channel = nodes[place[0]], place[1]
        if is_lowest(node):
            return of_lowest(node, channel)
        if not isinstance(node, Conv):
            left, right = node.children
            return ring.kronecker((yield id(left), channel), (yield id(right), channel))
        row, below = matrix_of(node)[channel], []
        for column in range(len(row)):
            below.append((yield id(node.of), column))
        return [ring.dot(row, fibre) for fibre in zip(*below, strict=True)]

    return recurse(tensor, (id(net), y))


def maximal_minors(matrix: Matrix, ring: Ring) -> dict[tuple[int, ...], Scalar]:
    """The determinant on each set of rows that makes a square, by Laplace, without division.

    >>> maximal_minors([[1, 2], [3, 4], [5, 6]], Ring())
    {(0, 1): -2, (0, 2): -4, (1, 2): -2}
    """
    minors: dict[tuple[int, ...], Scalar] = {(i,): row[0] for i, row in enumerate(matrix)}
    for j in range(1, len(matrix[0])):
        signed = [row[j] for row in matrix], [-row[j] for row in matrix]
        minors = {
            rows: ring.total(
                ring.times(signed[(k + j) % 2][i], minors[rows[:k] + rows[k + 1 :]])
                for k, i in enumerate(rows)
            )
            for rows in combinations(range(len(matrix)), j + 1)
        }
    return minors


def determinant(matrix: Matrix, ring: Ring) -> Scalar:
    return maximal_minors(matrix, ring).popitem()[1]
