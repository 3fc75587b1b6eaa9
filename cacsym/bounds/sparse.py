"""Structural evaluation with sparse channels: witnesses, and given weights in diagonal form.

Each subnetwork's outputs are K ⊗ E_c, with one sparse matrix E_c for each channel c. Of K, the
product of what was closed below, only the rank is kept.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cacsym.bounds.linear import Entries, block_rank
from cacsym.bounds.steps import ROW, Bound, Step, given, places, upwards
from cacsym.errors import CacsymError
from cacsym.meter import Meter, TooCostly, words
from cacsym.network import Network
from cacsym.network.matrices import SeededMatrix, Shape, SparseMatrix
from cacsym.powers import Powers

_Row = Iterable[tuple[int, int]]
_MAX_REMEMBERED = 4096
_MAX_INDEX = 2**53


class _State(NamedTuple):
    shape: tuple[int, int]
    channels: list[Entries]
    factor_rank: int = 1


def evaluate(root: Step, network: Network, meter: Meter, modulus: int | None = None) -> Bound:
    """The rank that these steps prove. Raises `TooCostly` when the meter runs out."""
    evaluator = _Evaluator(network, meter, modulus)
    centre = root
    outside: list[Entries] = [{(0, 0): 1} if c == network.y else {} for c in range(root.width)]
    if network.weights is not None:
        centre, outside = evaluator.descend(root, outside)
    states = upwards(centre, evaluator.visit)
    row = [(c, scalar[0, 0]) for c, scalar in enumerate(outside) if scalar]
    last = evaluator.combination(row, states[centre].channels)
    ranks = [(states[step].factor_rank, count) for step, count in places(centre).items()]
    rank = Powers([*ranks, (block_rank(last, modulus, meter), 1)])
    whole = network.weights is not None and modulus is None
    return Bound(
        rank,
        root,
        modulus=modulus,
        centre=None if centre is root else centre,
        entries=len(last) if whole else None,
    )


class _Evaluator:
    def __init__(self, network: Network, meter: Meter, modulus: int | None) -> None:
        self.network, self.meter, self.modulus = network, meter, modulus
        self.done: dict[object, _State] = {}
        self.states: dict[object, _State] = {}

    def descend(self, step: Step, outside: list[Entries]) -> tuple[Step, list[Entries]]:
        """Carry the output down past convolutions and fixed subnetworks, while it is a vector."""
        fixed = upwards(step, lambda s, below: all(below) if below else s.probes == 1)
        while step.of and not step.basis and not step.span:
            if len(step.of) == 1:
                columns = zip(*given(step, self.network).numerators, strict=True)
                outside = [self.combination(enumerate(column), outside) for column in columns]
                step = step.of[0]
            elif fixed[step.of[0]] != fixed[step.of[1]]:
                free, constant = sorted(step.of, key=fixed.__getitem__)
                value = upwards(constant, self.visit)[constant]
                step, outside = free, self._pool(step, _State((1, 1), outside), value).channels
            else:
                break
        return step, outside

    def visit(self, step: Step, below: list[_State]) -> _State:
        """A witness repeats itself along a chain, so equal work on equal states is done once."""
        if self.network.weights is not None:
            return self._compute(step, below)
        kept = step.rows and tuple(step.rows), step.columns and tuple(step.columns)
        key = (step.width, step.side, id(step.matrix), step.close, kept, *map(id, below))
        if key not in self.done:
            state = self._compute(step, below)
            if sum(map(len, state.channels)) <= 8 * max(step.width, _MAX_REMEMBERED):
                content = (
                    state.shape,
                    state.factor_rank,
                    *(tuple(e.items()) for e in state.channels),
                )
                state = self.states.setdefault(content, state)
            self.done[key] = state
        return self.done[key]

    def _compute(self, step: Step, below: list[_State]) -> _State:
        if len(below) == 2:
            return self._pool(step, *below)
        if not below:
            if step.probes is None or step.seed is None:
                return _units(step.width, step.side == ROW)
            probes = SeededMatrix(Shape(step.width, step.probes), step.seed).array().tolist()
            return _vectors(map(enumerate, probes), step.probes, step.side == ROW)
        if step.basis:
            return _units(step.width, step.of[0].side == ROW)
        if step.span:
            kept = (
                enumerate(row[j] for j in step.span) for row in given(step, self.network).numerators
            )
            state = _vectors(kept, len(step.span), step.of[0].side == ROW)
            return state._replace(channels=list(map(self._nonzero, state.channels)))
        shape, channels, _ = below[0]
        rows: Iterable[_Row]
        if isinstance(step.matrix, SparseMatrix):
            rows, pick = step.matrix.distinct, step.matrix.pick
        else:
            rows = map(enumerate, given(step, self.network).numerators)
            pick = tuple(range(step.width))
        distinct, factor_rank = [self.combination(row, channels) for row in rows], 1
        if step.close:
            shape = step.close
            distinct, factor = _close(distinct, *shape)
            factor_rank = block_rank(factor, self.modulus, self.meter)
        spread = [distinct[i] for i in pick] + [{}] * (step.width - len(pick))
        return _State(shape, spread, factor_rank)

    def combination(self, row: _Row, channels: Sequence[Entries]) -> Entries:
        total: Entries = defaultdict(int)
        for c, weight in row:
            channel = channels[c]
            if weight and channel:
                self.meter.pay(len(channel) * words(weight) * words(next(iter(channel.values()))))
                for at, x in channel.items():
                    total[at] += weight * x
        return self._nonzero(total)

    def _pool(self, step: Step, left: _State, right: _State) -> _State:
        m, n = left.shape
        if max(m * right.shape[0], n * right.shape[1]) > _MAX_INDEX:
            raise TooCostly
        rows = step.rows and {index: new for new, index in enumerate(step.rows)}
        columns = step.columns and {index: new for new, index in enumerate(step.columns)}
        channels: list[Entries] = []
        for a, b in zip(left.channels, right.channels, strict=True):
            if not a or not b:
                channels.append({})
                continue
            self.meter.pay(len(a) * len(b) * words(max(a.values())) * words(max(b.values())))
            product = {
                (i + m * k, j + n * l): x * z for (i, j), x in a.items() for (k, l), z in b.items()
            }
            if rows:
                product = {(rows[i], j): x for (i, j), x in product.items() if i in rows}
            if columns:
                product = {(i, columns[j]): x for (i, j), x in product.items() if j in columns}
            channels.append(self._nonzero(product) if self.modulus else product)
        shape = len(rows or ()) or m * right.shape[0], len(columns or ()) or n * right.shape[1]
        return _State(shape, channels)

    def _nonzero(self, entries: Entries) -> Entries:
        if self.modulus:
            return {at: residue for at, x in entries.items() if (residue := x % self.modulus)}
        return {at: x for at, x in entries.items() if x}


def _vectors(vectors: Iterable[_Row], size: int, rows: bool) -> _State:
    channels = [{(i, 0) if rows else (0, i): x for i, x in vector} for vector in vectors]
    return _State((size, 1) if rows else (1, size), channels)


def _units(size: int, rows: bool) -> _State:
    return _vectors(([(c, 1)] for c in range(size)), size, rows)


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
        product = {
            (i + m * k, j + n * l): x * z
            for (i, j), x in rest.items()
            for (k, l), z in factor.items()
        }
        if product != {at: x * pivot for at, x in channel.items()}:
            raise CacsymError("the witness's channels have no common factor where one is closed")
        rests.append(rest)
    return rests, factor
