"""p as text: expanded, or factor by factor with each B[a] nested as the network is.

The text is put together here, since SymPy takes over a hundred times as long (1,2,2,2,2,2), and
puts w14 before w2.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations, permutations
from math import factorial
from typing import NamedTuple

from cacsym.network import Conv, Convnet, Network, insert_weights
from cacsym.network.convnet import fold, is_pair
from cacsym.network.matrices import Matrix, Scalar
from cacsym.poly import pairs, structure

MAX_LISTED = 1_000_000  #: occurrences of variables
GROUP = 100  #: Python's compiler recurses once for each term of a flat sum or product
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
        powers = [raised(atom.text, n) for atom, n in Counter(self.atoms).items()]
        return "-" * self.negative + join(powers, "*")


class _Writing(structure.Ring):
    """Arithmetic that writes formulas. It sorts products, so equal factors get equal text."""

    def times(self, a: _Term, b: _Term) -> _Term:
        return _Term(tuple(sorted(a.atoms + b.atoms)), a.negative != b.negative)

    def total(self, terms: Iterable[_Term]) -> _Term:
        first, *others = terms
        if not others:
            return first
        text = join_sum([str(term) for term in (first, *others)])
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
    variables = [_Term((_Atom(False, i, f"w{i}"),)) for i in range(network.weight_space_dim)]
    net = insert_weights(network.shared, network.shape, variables)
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
    return [raised(text if text.isalnum() else f"({text})", n) for text, n in found]


def join_sum(terms: Sequence[str]) -> str:
    """Terms, of which the negative ones start with `-`, as a sum.

    >>> join_sum(["w0*w3", "-w1*w2"])
    'w0*w3 - w1*w2'
    """
    return join(terms, " + ").replace(" + -", " - ")


def join(items: Sequence[str], separator: str) -> str:
    """Like `separator.join`, but in nested brackets of at most GROUP items."""
    while len(items) > GROUP:
        items = [f"({separator.join(items[i : i + GROUP])})" for i in range(0, len(items), GROUP)]
    return separator.join(items)


def raised(base: str, power: int) -> str:
    return base if power == 1 else f"{base}**{power}"


def in_latex(text: str) -> str:
    """From text for Python, or FLINT's.

    >>> in_latex("(w0*w13**2 - 3*w1^4)**10")
    '(w_{0} w_{13}^{2} - 3 w_{1}^{4})^{10}'
    """
    numbered = re.sub(r"w(\d+)", r"w_{\1}", text).replace("**", "^")
    return re.sub(r"\^(\d+)", r"^{\1}", numbered).replace("*", " ")


def from_flint(text: str) -> str:
    """FLINT's own text, regrouped for Python."""
    terms = text.replace(" - ", " + -").split(" + ")
    for i, term in enumerate(terms):
        if term.count("*") >= GROUP:
            terms[i] = join(term.split("*"), "*")
    return join_sum(terms).replace("^", "**")
