"""The product form written out factor by factor. Each B[a] keeps the nesting of the network.

The text is put together here, since SymPy took 1.4 s for what this writes in 0.01 s (1,2,2,2,2,2).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations, permutations
from math import factorial
from typing import Any, NamedTuple

from cacsym.network import Conv, Convnet, Network, insert_weights
from cacsym.network.convnet import fold, is_pair
from cacsym.network.matrices import Matrix, Scalar
from cacsym.poly import notation, pairs, structure

MAX_LISTED = 1_000_000  #: occurrences of variables
_MAX_HEIGHT = 256  #: products are sorted at every level


class _Atom(NamedTuple):
    """A variable or a bracketed sum. The order of the fields is the order in a product."""

    is_sum: bool
    first_variable: int
    text: str


class _Term(NamedTuple):
    """A product of atoms, sorted, with a sign."""

    atoms: tuple[_Atom, ...]
    negative: bool = False

    def __neg__(self) -> _Term:
        return _Term(self.atoms, not self.negative)

    def __str__(self) -> str:
        powers = [notation.raised(atom.text, n) for atom, n in Counter(self.atoms).items()]
        return "-" * self.negative + notation.join(powers, "*")


class _Variables(Sequence[_Term]):
    """w0, w1, ..., made when they are read."""

    def __init__(self, count: int) -> None:
        self._indices = range(count)

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, part: Any) -> Any:
        return [_Term((_Atom(False, i, f"w{i}"),)) for i in self._indices[part]]


class _Writing(structure.Ring):
    """Arithmetic that writes formulas. It sorts products, so equal factors get equal text."""

    def times(self, a: _Term, b: _Term) -> _Term:
        return _Term(tuple(sorted(a.atoms + b.atoms)), a.negative != b.negative)

    def total(self, terms: Iterable[_Term]) -> _Term:
        first, *others = terms
        if not others:
            return first
        text = notation.join_sum([str(term) for term in (first, *others)])
        return _Term((_Atom(True, first.atoms[0].first_variable, f"({text})"),))


def length(network: Network) -> int:
    """How often variables occur in the written-out closed form, or a number past MAX_LISTED.

    It is at least the number of weights, read or not.
    """
    cap, product = MAX_LISTED + 1, pairs.is_product(network.shape)
    if pairs.height(network.shape) > _MAX_HEIGHT:
        return cap

    def entry(node: Convnet, below: Sequence[int]) -> int:
        """How often variables occur in one entry of this node's tensor."""
        if not isinstance(node, Conv):
            return min(cap, sum(below))
        if product and is_pair(node.of):
            return 1
        return min(cap, node.shape.columns * (1 + below[0]) if below[0] else 1)

    R, total = pairs.size(network.shape).at_most(cap), fold(network.shape, entry)
    if not product:
        return R * R * total + network.weight_space_dim
    total *= R
    for top, places in structure.distinct_arms(network.shape):
        r = min(top.output_size, 10)
        total += (1 if network.shared else places) * factorial(r) * r * fold(top, entry)
    return max(total, network.weight_space_dim)


def factors(network: Network) -> list[tuple[str, int]]:
    """The distinct factors and their powers: the arms' determinants, then B's entries."""
    net = insert_weights(network.shared, network.shape, _Variables(network.weight_space_dim))
    powers: Counter[_Atom] = Counter()
    for term, power in factors_in(_Writing(), net, network.y):
        for atom in term.atoms:
            powers[atom] += power
    return [(atom.text[1:-1] if atom.is_sum else atom.text, n) for atom, n in powers.items()]


def factors_in(ring: structure.Ring, net: Convnet, y: int) -> list[tuple[Scalar, int]]:
    """The factors and their powers in any ring, which the weights of `net` belong to."""
    R = pairs.size(net).at_most(MAX_LISTED)
    found = []
    for top, places in structure.distinct_arms(net):
        r = top.output_size
        found.append((_leibniz(structure.arm_matrix(top, r, ring), ring), places * R // r))
    return found + [(entry, 1) for entry in structure.upper_tensor(net, y, ring)]


def _leibniz(matrix: Matrix, ring: structure.Ring) -> Scalar:
    """The determinant as one flat sum, as people write it. Laplace's would be nested."""

    def term(columns: Sequence[int]) -> Scalar:
        product = reduce(ring.times, (row[j] for row, j in zip(matrix, columns, strict=True)))
        return -product if sum(a > b for a, b in combinations(columns, 2)) % 2 else product

    return ring.total(map(term, permutations(range(len(matrix)))))


def written(found: Sequence[tuple[str, int]]) -> list[str]:
    """Each factor with its brackets and its power."""
    return [notation.raised(text if text.isalnum() else f"({text})", n) for text, n in found]
