"""Multiplying a network out in given symbols. `symbols.py` says what leaves and terms are."""

from __future__ import annotations

from collections import defaultdict
from math import gcd, prod
from operator import mul
from typing import NamedTuple, TypeAlias

from cacsym.compute.symbols import Symbols
from cacsym.compute.term_count import terms_at_pools
from cacsym.errors import LimitError
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE
from cacsym.meter import Meter
from cacsym.network.convnet import Conv, Convnet, Pool, distinct_nodes, input_sizes
from cacsym.network.matrices import RationalMatrix
from cacsym.network.weights import matrix_of

MAX_RESULT_WEIGHTS = 2**24
#: A step is one product of coefficients, counted again for every 512 bits of it.
MAX_STEPS = 2**24
WAY_ROUND = "certify --weights bounds the width without building the network"
#: Counting takes a bit for each symbol in each channel, so it is quadratic in the inputs.
_MOST_INPUTS_TO_COUNT = 2**12

Row: TypeAlias = tuple[int, ...]
#: What the terms are: a leaf's position, or each term as a pair of terms from two origins.
Origin: TypeAlias = "int | tuple[list[tuple[int, int]], Origin, Origin]"


class _Sums(NamedTuple):
    """For each channel, the nonzero coefficient of each term, over one denominator."""

    channels: list[dict[int, int]]
    denominator: int
    origin: Origin
    largest: int = 1  #: of those integers


class Expansion:
    """Multiplies a network out in given symbols. Each step's cost is counted before it is paid."""

    def __init__(self, net: Convnet, symbols: Symbols) -> None:
        self.net, self.symbols = net, symbols
        refusal = f"multiplying this network out passes the limit of {MAX_STEPS:,} steps"
        self.meter = Meter(MAX_STEPS, f"{refusal}; {WAY_ROUND}")
        #: For each leaf, its symbols as integer forms, and their denominator.
        self.forms: dict[int, tuple[list[Row], int]] = {}
        sizes = input_sizes(net)
        self.widest = MAX_RESULT_WEIGHTS // (sum(sizes) + net.output_size)
        #: How many terms may end as one channel, which `_merge` makes of them.
        self.merging = 1 if symbols.free is None else sizes[symbols.free]

    def matrices(self) -> list[RationalMatrix]:
        """The shallow network's top matrix, then its leaves' from left to right."""
        self.require_width(1)
        sums = self.multiply_out()
        terms = sorted(set().union(*sums.channels))
        columns = [tuple(channel.get(t, 0) for channel in sums.channels) for t in terms]
        picks = _symbols_of(terms, sums.origin)
        rows = [[self.forms[p][0][i] for i in picks[p]] for p in range(self.net.inputs)]
        if self.symbols.free is not None:
            columns, rows = _merge(columns, rows, self.symbols.free)
        if not columns:  # the zero function
            columns, rows = [(0,) * len(sums.channels)], [[(0,) * m] for m in input_sizes(self.net)]
        self.require_width(len(columns))
        top = RationalMatrix(tuple(zip(*columns, strict=True)), sums.denominator)
        return [top, *(RationalMatrix(tuple(r), self.forms[p][1]) for p, r in enumerate(rows))]

    def multiply_out(self) -> _Sums:
        order, unvisited = [], [self.net]
        while unvisited:
            order.append(node := unvisited.pop())
            unvisited += node.children if node.inputs > 1 else ()
        order.reverse()
        leaves = [self.leaf(node, p) for p, node in enumerate(n for n in order if n.inputs == 1)]
        if _is_worth_counting(self.net):
            for terms in terms_at_pools(order, (leaf.channels for leaf in leaves)):
                self.require_width(terms // self.merging)
        stack: list[_Sums] = []
        unread = iter(leaves)
        for node in order:
            if node.inputs == 1:
                stack.append(next(unread))
            elif isinstance(node, Pool):
                stack.append(self.pool(stack.pop(), stack.pop()))
            elif isinstance(node, Conv):
                stack.append(self.conv(RationalMatrix.of(matrix_of(node)), stack.pop()))
        return stack[0]

    def leaf(self, node: Convnet, position: int) -> _Sums:
        """Equal forms are one symbol, and the zero form is none."""
        matrix = self.composed(node)
        if position in self.symbols.coordinates:
            self.forms[position] = list(self.identity(matrix.shape.columns)), 1
            channels = list(map(dict, matrix.sparse_rows()))
            return _Sums(channels, matrix.denominator, position, matrix.largest)
        self.spend((matrix.shape.entries - matrix.stored) // 8, 1)  # for zeros that are not stored
        rows = list(matrix.integer_rows())
        number = {row: i for i, row in enumerate(dict.fromkeys(rows))}
        self.forms[position] = list(number), matrix.denominator
        return _Sums([{number[r]: 1} if any(r) else {} for r in rows], 1, position)

    def composed(self, node: Convnet) -> RationalMatrix:
        """The product of a leaf's matrices."""
        if not isinstance(node, Conv):
            return RationalMatrix(self.identity(node.output_size))
        product = RationalMatrix.of(matrix_of(node))
        while isinstance(node := node.of, Conv):
            matrix = RationalMatrix.of(matrix_of(node))
            self.spend(len(product) * prod(node.shape) // 8, _bits(product) + _bits(matrix))
            columns = list(matrix.transposed().integer_rows())
            rows = (tuple(sum(map(mul, r, c)) for c in columns) for r in product.integer_rows())
            product = RationalMatrix(tuple(rows), product.denominator * matrix.denominator)
            _require_short(product.largest)
        return product

    def identity(self, size: int) -> tuple[Row, ...]:
        self.spend(size * size // 2, 1)
        return tuple((0,) * i + (1,) + (0,) * (size - 1 - i) for i in range(size))

    def conv(self, matrix: RationalMatrix, below: _Sums) -> _Sums:
        reads = [[(x, below.channels[c]) for c, x in row] for row in matrix.sparse_rows()]
        products = sum(len(channel) for read in reads for _, channel in read)
        self.spend(products, _bits(matrix) + _bits(below))
        channels = []
        for read in reads:
            total: dict[int, int] = defaultdict(int)
            for x, channel in read:
                for term, coefficient in channel.items():
                    total[term] += x * coefficient
            channels.append({term: x for term, x in total.items() if x})
        return _reduced(channels, matrix.denominator * below.denominator, below.origin)

    def pool(self, one: _Sums, other: _Sums) -> _Sums:
        both = list(zip(one.channels, other.channels, strict=True))
        counts = [len(a) * len(b) for a, b in both]
        self.require_width(max(counts) // self.merging)
        self.spend(sum(counts), _bits(one) + _bits(other))
        pairs: dict[tuple[int, int], int] = {}
        channels = [
            {
                pairs.setdefault((s, t), len(pairs)): x * y
                for s, x in a.items()
                for t, y in b.items()
            }
            for a, b in both
        ]
        self.require_width(len(pairs) // self.merging)
        origin = list(pairs), one.origin, other.origin
        return _reduced(channels, one.denominator * other.denominator, origin)

    def spend(self, products: int, bits: int) -> None:
        self.meter.pay(products * (1 + bits // 512))

    def require_width(self, width: int) -> None:
        if width > self.widest:
            raise LimitError(
                f"multiplying this network out reaches width {width:,}, and the limit of "
                f"{MAX_RESULT_WEIGHTS:,} weights allows {self.widest:,}; {WAY_ROUND}"
            )


def _is_worth_counting(net: Convnet) -> bool:
    """Whether this is a sparse circuit without negative weights, which can be refused at once.

    Its terms grow so slowly that multiplying out would take many seconds to reach a limit.
    """
    if net.inputs > _MOST_INPUTS_TO_COUNT:
        return False
    matrices = [RationalMatrix.of(matrix_of(n)) for n in distinct_nodes(net) if isinstance(n, Conv)]
    return any(m.is_mostly_zero for m in matrices) and not any(m.has_negative for m in matrices)


def _bits(values: RationalMatrix | _Sums) -> int:
    return values.largest.bit_length()


def _require_short(number: int) -> None:
    if number >= TOO_LARGE:
        raise LimitError(
            f"the shallow network's weights pass the limit of {MAX_DIGITS:,} digits; "
            "round the given weights to fewer digits"
        )


def _reduced(channels: list[dict[int, int]], denominator: int, origin: Origin) -> _Sums:
    common = gcd(denominator, *(x for channel in channels for x in channel.values()))
    if common > 1:
        channels = [{term: x // common for term, x in channel.items()} for channel in channels]
    largest = max((abs(x) for channel in channels for x in channel.values()), default=0)
    _require_short(largest := max(largest, denominator // common))
    return _Sums(channels, denominator // common, origin, largest)


def _symbols_of(terms: list[int], origin: Origin) -> dict[int, list[int]]:
    """For each leaf, the symbol that each of these terms takes from it."""
    picks, stack = {}, [(terms, origin)]
    while stack:
        terms, origin = stack.pop()
        if isinstance(origin, int):
            picks[origin] = terms
        else:
            pairs, *parts = origin
            stack += [([pairs[t][side] for t in terms], part) for side, part in enumerate(parts)]
    return picks


def _merge(
    columns: list[Row], rows: list[list[Row]], free: int
) -> tuple[list[Row], list[list[Row]]]:
    """Where more terms than outputs differ only at the free leaf, make one term for each output."""
    others = [leaf for position, leaf in enumerate(rows) if position != free]
    alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for term in range(len(columns)):
        alike[tuple(id(leaf[term]) for leaf in others)].append(term)
    merged: list[tuple[int, Row, Row]] = []  # a term to copy, its column, its row at the free leaf
    for terms in alike.values():
        outputs = range(len(columns[0]))
        live = [y for y in outputs if any(columns[t][y] for t in terms)]
        if len(terms) <= len(live):
            merged += [(t, columns[t], rows[free][t]) for t in terms]
            continue
        for y in live:
            form = [0] * len(rows[free][0])
            for t in terms:
                form[rows[free][t].index(1)] = columns[t][y]
            merged.append((terms[0], tuple(int(i == y) for i in outputs), tuple(form)))
    kept = [[leaf[term] for term, _, _ in merged] for leaf in others]
    kept.insert(free, [row for _, _, row in merged])
    return [column for _, column, _ in merged], kept
