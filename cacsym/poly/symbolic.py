"""p(w) and its matrix as SymPy objects. SymPy parses no text."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import sympy

from cacsym.errors import LimitError
from cacsym.network import Conv, Convnet, Network, insert_weights
from cacsym.network.convnet import fold, is_pair
from cacsym.network.weights import counts
from cacsym.poly import listing, pairs, structure
from cacsym.powers import Powers

MAX_HEIGHT = 140  #: SymPy recurses
MAX_NODES = 2_000
MAX_OPERATIONS = 2**17
_INSTEAD = "the text, LaTeX and JSON forms have no such limit"

_w = sympy.IndexedBase("w")


class _Ring(structure.Ring):
    one = sympy.S.One

    def total(self, terms: Iterable[Any]) -> Any:
        return sympy.Add(*terms)


def matrix(network: Network) -> Any:
    """The minor in the symbols w0, w1, ..., with its entries nested as the network is."""
    cost = structure.minor_cost(network.shape, MAX_OPERATIONS + 1)
    if cost + network.weight_space_dim > MAX_OPERATIONS:
        raise LimitError(
            f"a SymPy matrix is limited to {MAX_OPERATIONS:,} symbols and multiplications; "
            "sympy() gives p without it"
        )
    _check_height(network)
    return sympy.Matrix(structure.minor(network, _with_symbols(network), _Ring()))


def written_out(network: Network) -> Any:
    if not pairs.is_product(network.shape):
        return sympy.Determinant(sympy.ImmutableMatrix(matrix(network)))
    _check_height(network)
    factors = listing.factors_in(_Ring(), _with_symbols(network), network.y)
    return sympy.Mul(*(base**power for base, power in factors))


def indexed(network: Network) -> Any:
    """Unevaluated sums, products and determinants in w[0], w[1], ..."""
    formulas = _Formulas(network)
    R = _number(pairs.size(network.shape))
    if pairs.is_product(network.shape):
        a = sympy.Dummy("a", integer=True)
        upper = _over(sympy.Product, formulas.output(a), a, R)
        return formulas.determinants(network.shape, sympy.S.Zero) * upper
    s, t = sympy.symbols("s t", cls=sympy.Dummy, integer=True)
    return _determinant(R, s, t, formulas.output(s, t))


def _check_height(network: Network) -> None:
    if pairs.height(network.shape) > MAX_HEIGHT:
        raise LimitError(f"SymPy objects are limited to trees {MAX_HEIGHT} high; {_INSTEAD}")


def _with_symbols(network: Network) -> Convnet:
    symbols = [sympy.Symbol(f"w{i}") for i in range(network.weight_space_dim)]
    return insert_weights(network.shared, network.shape, symbols)


def _number(value: Powers) -> Any:
    if str(value).isdigit():
        return sympy.Integer(str(value))
    powers = (sympy.Pow(base, exponent, evaluate=False) for base, exponent in value.factors)
    return sympy.UnevaluatedExpr(sympy.Mul(*powers, evaluate=False))


def _over(kind: Any, body: Any, index: Any, values: Any) -> Any:
    """`kind(body, (index, 0, values - 1))`, without SymPy's walks over the whole body.

    With them, the formula for 2^64 inputs takes 4.7 s in place of 0.4 s.
    """
    result = sympy.Expr.__new__(kind, body, sympy.Tuple(index, 0, values - 1))
    result.is_commutative = True
    return result


def _determinant(size: Any, row: Any, column: Any, entry: Any) -> Any:
    entries = sympy.Lambda((row, column), entry)
    return sympy.Determinant(sympy.FunctionMatrix(size, size, entries))


class _Formulas:
    """Each subnetwork as one formula. A pool of two equal halves becomes a product over i < 2."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.weights = counts(network.shared, network.shape)
        self._numbers = count()

        def nodes(node: Convnet, below: Sequence[int]) -> int:
            return 1 + sum(below[:1] if self._has_equal_halves(node) else below)

        _check_height(network)
        if fold(network.shape, nodes) > MAX_NODES:
            raise LimitError(f"a SymPy formula is limited to {MAX_NODES:,} nodes; {_INSTEAD}")

    def output(self, *indices: Any) -> Any:
        """B[a] for one index, and the minor's entry for two."""
        return self._channel(self.network.shape, self.network.y, sympy.S.Zero, 0, indices)

    def determinants(self, node: Convnet, offset: Any) -> Any:
        """The arms' determinants with their powers, where the node's weights start at `offset`."""
        if not node.children:
            return sympy.S.One
        if node.inputs == 1:
            row, column = sympy.symbols("row col", cls=sympy.Dummy, integer=True)
            r, entry = node.output_size, self._arm(node, row, offset, column)
            power = pairs.size(self.network.shape) * Powers.of(r, -1)
            return _determinant(r, row, column, entry) ** _number(power)
        if isinstance(node, Conv):
            return self.determinants(node.of, offset + node.shape.rows * node.shape.columns)
        left, right = node.children
        if self._has_equal_halves(node):
            i = self._index("i")
            return _over(sympy.Product, self.determinants(left, offset + i * self._gap(left)), i, 2)
        return self.determinants(left, offset) * self.determinants(right, offset + self._gap(left))

    def _channel(self, node: Convnet, c: Any, offset: Any, j: int, indices: Sequence[Any]) -> Any:
        """One entry of channel c of a subnetwork, whose weights start at `offset`.

        Each index has one digit for each pair, the lowest for the leftmost: the network's j-th.
        """
        if is_pair(node):
            digits = [sympy.Mod(i, pairs.narrowest(node), evaluate=False) for i in indices]
            a, b = digits[::-1] if pairs.is_swapped(self.network, j) else digits
            after = offset + self._gap(node.left)
            return self._arm(node.left, c, offset, a) * self._arm(node.right, c, after, b)
        if isinstance(node, Conv):
            rows, columns = node.shape
            if len(indices) == 1 and is_pair(node.of):
                return _w[offset + columns * c + sympy.Mod(indices[0], columns, evaluate=False)]
            k = self._index("k")
            below = self._channel(node.of, k, offset + rows * columns, j, indices)
            return _over(sympy.Sum, _w[offset + columns * c + k] * below, k, columns)
        left, right = node.children

        def half(child: Convnet, i: Any, first: int) -> Any:
            place = _number(pairs.size(left)) ** i
            higher = [sympy.floor(index / place, evaluate=False) for index in indices]
            return self._channel(child, c, offset + i * self._gap(left), first, higher)

        if self._has_equal_halves(node):
            i = self._index("i")
            return _over(sympy.Product, half(left, i, j), i, 2)
        return self._channel(left, c, offset, j, indices) * half(right, 1, j + left.inputs // 2)

    def _arm(self, node: Convnet, row: Any, offset: Any, column: Any) -> Any:
        """One entry of the product of an arm's matrices."""
        if not isinstance(node, Conv):
            return sympy.KroneckerDelta(row, column)
        rows, columns = node.shape
        if not node.of.children:
            return _w[offset + columns * row + column]
        k = self._index("k")
        below = self._arm(node.of, k, offset + rows * columns, column)
        return _over(sympy.Sum, _w[offset + columns * row + k] * below, k, columns)

    def _index(self, letter: str) -> Any:
        """A bound variable. Each has its own name, so that the printed formula is right too."""
        return sympy.Dummy(f"{letter}{next(self._numbers)}", integer=True)

    def _gap(self, left: Convnet) -> int:
        """How far the weights of a pool's right half lie behind those of its left half."""
        return 0 if self.network.shared else self.weights[id(left)]

    def _has_equal_halves(self, node: Convnet) -> bool:
        halves = node.children
        return len(halves) == 2 and halves[0] is halves[1] and self.network.variables is None
