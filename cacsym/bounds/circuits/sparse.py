"""Structural evaluation with sparse channels: witnesses, and given weights in diagonal form.

Each subnetwork's outputs are K ⊗ E_c, with one sparse matrix E_c for each channel c. Of K, the
product of what was closed below, only the rank is kept.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits import leaves
from cacsym.bounds.circuits.placed import evaluation
from cacsym.certificate.evidence import LosslessEvaluation, Lower
from cacsym.engine import step_prices
from cacsym.engine.linear import Entries, nonzero_entries, pay_for_independence, sparse_rank
from cacsym.engine.step_prices import Ledger, Size
from cacsym.engine.steps import Step, given, places, upwards
from cacsym.errors import CacsymError
from cacsym.meter import Meter
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.matrices import RepeatedRows
from cacsym.network.partition import COLUMN, ROW
from cacsym.powers import Powers

_Row = Iterable[tuple[int, int]]
_MAX_REMEMBERED = 4096


class _SparseValue(NamedTuple):
    channels: list[Entries]
    size: Size
    closed_rank: int = 1  #: of the factor that this step moved into K

    @classmethod
    def of(
        cls, shape: tuple[int, int], channels: list[Entries], closed_rank: int = 1
    ) -> _SparseValue:
        numbers = chain.from_iterable(map(dict.values, channels))
        words = step_prices.words_of(max(map(abs, numbers), default=0))
        size = Size(shape, list(map(len, channels)), len(set().union(*channels)), words)
        return cls(channels, size, closed_rank)


def evaluate(
    root: Step, network: Network, modulus: int | None = None, products: Meter | None = None
) -> Bound[Lower]:
    """The rank that these steps prove.

    Raises `TooCostly` if the checker would refuse their cost, or if `products` runs out.
    """
    evaluator = _SparseEvaluator(network, modulus, Ledger(network, root), products)
    output = _SparseValue.of(
        (1, 1), [{(0, 0): 1} if c == network.y else {} for c in range(root.width)]
    )
    centre, outside = (root, output) if network.weights is None else evaluator.descend(root, output)
    values = upwards(centre, evaluator.visit)
    last = evaluator.contract(outside, values[centre])
    ranks = [(values[step].closed_rank, count) for step, count in places(centre).items()]
    is_lossless = network.weights is not None and modulus is None
    return Bound(
        Powers([*ranks, (sparse_rank(last, modulus, evaluator.ledger), 1)]),
        partial(evaluation, root, network, modulus, None if centre is root else centre),
        evaluator.ledger.spent,
        lossless=LosslessEvaluation() if is_lossless else None,
        entries=len(last) if is_lossless else None,
    )


class _SparseEvaluator:
    def __init__(
        self, network: Network, modulus: int | None, ledger: Ledger, products: Meter | None
    ) -> None:
        self.network, self.modulus, self.ledger, self.products = network, modulus, ledger, products
        self.by_operation: dict[object, _SparseValue] = {}
        self.by_content: dict[object, _SparseValue] = {}

    def descend(self, step: Step, outside: _SparseValue) -> tuple[Step, _SparseValue]:
        """Carry the output down past convolutions and fixed subnetworks, while it is a vector."""
        fixed = upwards(step, lambda s, below: all(below) if below else s.probes == 1)
        while not step.basis and not step.span:
            match step.node:
                case Conv():
                    matrix = given(step, self.network)
                    cost = step_prices.of_convolution(
                        matrix, outside.size, bool(self.modulus), True
                    )
                    self.ledger.admit(cost)
                    columns = matrix.transposed().sparse_rows()
                    step, outside = (
                        step.of[0],
                        _SparseValue.of((1, 1), self._sums(columns, outside)),
                    )
                case Pool() if fixed[step.of[0]] != fixed[step.of[1]]:
                    free, constant = sorted(step.of, key=fixed.__getitem__)
                    value = upwards(constant, self.visit)[constant]
                    step, outside = free, self._pool(step, outside, value)
                case _:
                    break
        return step, outside

    def contract(self, outside: _SparseValue, inside: _SparseValue) -> Entries:
        self.ledger.admit(step_prices.of_contraction(outside.size, inside.size, bool(self.modulus)))
        row = [(c, scalar[0, 0]) for c, scalar in enumerate(outside.channels) if scalar]
        return self._sums([row], inside)[0]

    def visit(self, step: Step, below: list[_SparseValue]) -> _SparseValue:
        value = (self._compute if self.network.weights else self._compute_once)(step, below)
        self.ledger.keep(step, value.size)
        return value

    def _compute_once(self, step: Step, below: list[_SparseValue]) -> _SparseValue:
        """A witness repeats itself along a chain, so equal work on equal values is done once."""
        kept = step.rows and tuple(step.rows), step.columns and tuple(step.columns)
        key = (step.width, step.side, id(step.matrix), step.close, kept, *map(id, below))
        if key not in self.by_operation:
            value = self._compute(step, below)
            if sum(value.size.entries) <= 8 * max(step.width, _MAX_REMEMBERED):
                entries = (tuple(channel.items()) for channel in value.channels)
                content = (value.size.shape, value.closed_rank, *entries)
                value = self.by_content.setdefault(content, value)
            self.by_operation[key] = value
        return self.by_operation[key]

    def _compute(self, step: Step, below: list[_SparseValue]) -> _SparseValue:
        match step.node:
            case Input():
                self.ledger.admit(step_prices.of_input(step))
                if step.probes is None:
                    return _units(step.width, step.side)
                return self._vectors(step.probe_vectors().array().tolist(), step.side)
            case Conv() if isinstance(step.matrix, RepeatedRows):
                return self._witness_convolution(step, step.matrix, *below)
            case Conv():
                return self._given_convolution(step, *below)
            case Pool():
                return self._pool(step, *below)

    def _witness_convolution(
        self, step: Step, matrix: RepeatedRows, below: _SparseValue
    ) -> _SparseValue:
        self.ledger.admit(step_prices.of_sparse_convolution(matrix.distinct, below.size))
        shape, distinct, closed_rank = below.size.shape, self._sums(matrix.distinct, below), 1
        if step.close:
            self.ledger.pay(step_prices.of_closing(distinct, below.size.words))
            shape, (distinct, factor) = step.close, _close(distinct, *step.close)
            closed_rank = sparse_rank(factor, None, self.ledger)
        self.ledger.pay(step_prices.of_picking(step))
        channels = [distinct[i] for i in matrix.pick] + [{}] * (step.width - len(matrix.pick))
        return _SparseValue.of(shape, channels, closed_rank)

    def _given_convolution(self, step: Step, below: _SparseValue) -> _SparseValue:
        """Only a convolution of one whole input has `basis` or `span`."""
        matrix, side = given(step, self.network), ROW if below.size.shape[1] == 1 else COLUMN
        cost = step_prices.of_convolution(matrix, below.size, bool(self.modulus))
        self.ledger.admit(cost)
        if step.basis or step.span:
            chain = leaves.convolutions(step, lambda lower: lower.basis)
            matrix = leaves.product(chain, self.network, Meter(self.ledger.allowance))
        if step.basis:
            pay_for_independence(matrix, self.ledger)
            self.ledger.pay(step_prices.of_basis(step))
            return _units(step.width, side)
        if step.span:
            kept = [[row[j] for j in step.span] for row in matrix.integer_rows()]
            self.ledger.pay(step_prices.of_selection(cost.result))
            for vectors in (matrix.integer_rows(), kept):  # the checker compares these two ranks
                sparse_rank(self._nonzero(nonzero_entries(vectors)), self.modulus, self.ledger)
            return self._vectors(kept, side)
        return _SparseValue.of(below.size.shape, self._sums(matrix.sparse_rows(), below))

    def _sums(self, rows: Iterable[_Row], below: _SparseValue) -> list[Entries]:
        """For each row of coefficients, that linear combination of the channels."""
        sums = []
        for row in rows:
            terms = [(weight, below.channels[c]) for c, weight in row if weight]
            if self.products:
                count = sum(len(e) * step_prices.words_of(weight) for weight, e in terms)
                self.products.pay(count * below.size.words)
            total: Entries = defaultdict(int)
            for weight, channel in terms:
                for position, x in channel.items():
                    total[position] += weight * x
            sums.append(self._nonzero(total))
        return sums

    def _pool(self, step: Step, left: _SparseValue, right: _SparseValue) -> _SparseValue:
        cost = step_prices.of_pool(left.size, right.size)
        self.ledger.admit(cost)
        if self.products:
            self.products.pay(sum(cost.result.entries) * cost.result.words)
        if step.rows or step.columns:
            self.ledger.pay(step_prices.of_selection(cost.result))
        (m, n), (height, width) = left.size.shape, cost.result.shape
        rows = step.rows and {index: new for new, index in enumerate(step.rows)}
        columns = step.columns and {index: new for new, index in enumerate(step.columns)}
        channels: list[Entries] = []
        for a, b in zip(left.channels, right.channels, strict=True):
            if not a or not b:
                channels.append({})
                continue
            product = _kronecker(a, b, m, n)
            if rows:
                product = {(rows[i], j): x for (i, j), x in product.items() if i in rows}
            if columns:
                product = {(i, columns[j]): x for (i, j), x in product.items() if j in columns}
            channels.append(self._nonzero(product) if self.modulus else product)
        return _SparseValue.of((len(rows or ()) or height, len(columns or ()) or width), channels)

    def _vectors(self, vectors: Sequence[Sequence[int]], side: int | None) -> _SparseValue:
        channels = [
            self._nonzero({_oriented(i, 0, side): x for i, x in enumerate(vector)})
            for vector in vectors
        ]
        return _SparseValue.of(_oriented(len(vectors[0]), 1, side), channels)

    def _nonzero(self, entries: Entries) -> Entries:
        if self.modulus:
            return {at: residue for at, x in entries.items() if (residue := x % self.modulus)}
        return {at: x for at, x in entries.items() if x}


def _oriented(along: int, across: int, side: int | None) -> tuple[int, int]:
    """A vector on the row side is a column."""
    return (along, across) if side == ROW else (across, along)


def _units(length: int, side: int | None) -> _SparseValue:
    channels = [{_oriented(c, 0, side): 1} for c in range(length)]
    return _SparseValue(channels, Size(_oriented(length, 1, side), [1] * length, length))


def _kronecker(a: Entries, b: Entries, m: int, n: int) -> Entries:
    """The first matrix is m x n, and its indices run fastest."""
    return {(i + m * k, j + n * l): x * z for (i, j), x in a.items() for (k, l), z in b.items()}


def _close(channels: list[Entries], m: int, n: int) -> tuple[list[Entries], Entries]:
    """Take F from the first block of the first channel, then test E ⊗ F against every channel."""
    first = next((channel for channel in channels if channel), None)
    if first is None:
        return channels, {}
    (i0, j0), pivot = next(iter(first.items()))
    factor = {
        (i // m, j // n): x for (i, j), x in first.items() if (i - i0) % m == (j - j0) % n == 0
    }
    rests = []
    for channel in channels:
        rest = {
            (i % m, j % n): x
            for (i, j), x in channel.items()
            if (i // m, j // n) == (i0 // m, j0 // n)
        }
        if _kronecker(rest, factor, m, n) != {at: x * pivot for at, x in channel.items()}:
            raise CacsymError("the witness's channels have no common factor where one is closed")
        rests.append(rest)
    return rests, factor
