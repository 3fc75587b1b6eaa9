"""Evidence for the total variation or the KL divergence between two distributions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import exp, log

import numpy as np

from cacsym.bounds.information.distribution import (
    Distribution,
    normalized,
    ratios,
)
from cacsym.certificate.distributions import (
    ByEnumeration,
    ByEvent,
    BySameEnumeration,
    ByTilt,
    ByWeights,
)
from cacsym.engine.floats import Array
from cacsym.engine.mass_prices import distribution_allowance, elementary_price
from cacsym.engine.masses import Mass, PlanSweep
from cacsym.engine.plan import Order
from cacsym.meter import Meter

DivergenceLower = ByEnumeration | ByEvent | ByTilt
DivergenceUpper = BySameEnumeration | ByWeights
#: The unit of a tilt's logarithms.
_UNIT = 2.0**-32
_ROUNDS, _SAMPLES = 24, 4
#: The search for an event, in sums of a network: a product of two tensors counts for this many
#: multiplications. Any network gets some sums, and a small one more.
_STEP, _SEARCH_WORK, _FEWEST_SUMS, _RESTARTS = 2**14, 2**30, 60, 8


def candidates(
    first: Distribution, second: Distribution, norm: str
) -> Iterator[tuple[DivergenceLower, DivergenceUpper | None]]:
    """Evidence from below and from above. All but the last may show that KL is infinite."""
    network = first.network
    allowance = distribution_allowance(network, second.network) * 3 // 4
    ours, theirs = first.plan_whole(), second.plan_whole()
    if ours and theirs and ours.price + theirs.price <= allowance:
        yield ByEnumeration(ours.plan.order, theirs.plan.order), BySameEnumeration()
        return
    pair = _Comparison(first, second)
    lost = pair.lost_weights() if norm == "kl" else {}
    if norm == "kl" and (lost or not pair.has_one_shape):
        yield from ((pair.event(states), None) for states in pair.impossible(lost))
    price = 4 * (first.price + second.price) + 4 * elementary_price(network.stored_weights)
    has_upper = pair.has_one_shape and not lost and price <= allowance
    p, q, states = max(pair.events(), key=lambda found: _by_event(norm, *found[:2]))
    lower: DivergenceLower = pair.event(states)
    if norm == "kl":
        nats, tilt = pair.tilt()
        lower = tilt if nats >= _by_event(norm, p, q) else lower
    yield lower, ByWeights(first.plan.order) if has_upper else None


def _by_event(norm: str, p: float, q: float) -> float:
    if norm == "tv":
        return abs(p - q)
    return max(2 * (p - q) ** 2, p * (log(p) - log(q)) - p + q if p and q else 0)


class _Weighted:
    """A distribution whose variables' states are weighted by vectors."""

    def __init__(self, distribution: Distribution) -> None:
        self.distribution, self._first = distribution, len(distribution.tensors)
        self.sweep = distribution.sweep()

    def mean(self, vectors: Sequence[Array]) -> float:
        """Put these vectors in, and return the mean of their product."""
        vector = self.distribution.vector
        self.sweep.up({self._first + v: vector(v, values) for v, values in enumerate(vectors)})
        return exp(self.sweep.log_total - self.distribution.log_total)

    def slopes(self, scaled: bool = True) -> list[Array]:
        """What each state of each variable would add to that mean, for a weight of 1."""
        along, total = self.distribution.along, self.distribution.log_total
        return [
            along(variable, rest) * (exp(min(rest.log_scale - total, 700)) if scaled else 1)
            for variable, rest in enumerate(self.sweep.environments())
        ]


class _Comparison:
    def __init__(self, first: Distribution, second: Distribution) -> None:
        self.first, self.second = first, second
        self._both = _Weighted(first), _Weighted(second)
        self._everything = [np.ones(size) for size in first.network.input_sizes]
        self._random = np.random.default_rng(0)
        ours, theirs = (
            (network.sizes, network.variables, [tensor.indices for tensor in network.tensors])
            for network in (first.network, second.network)
        )
        work = sum(_STEP * len(each.plan.steps) + int(each.price) for each in (first, second))
        self._sums = Meter(max(_FEWEST_SUMS, _SEARCH_WORK // work))
        self.has_one_shape = ours == theirs

    @property
    def _orders(self) -> tuple[Order, Order]:
        return self.first.plan.order, self.second.plan.order

    def event(self, vectors: Sequence[Array]) -> ByEvent:
        return ByEvent([np.flatnonzero(vector).tolist() for vector in vectors], *self._orders)

    def events(self) -> Iterator[tuple[float, float, list[Array]]]:
        """Events that one distribution favours, with their probabilities under the two.

        Distributions with equal marginals differ only once some variable is restricted.
        """
        for sign in 1, -1:
            yield self._climb(self._everything, sign, self._sums.left // 2 * (sign > 0))
        for turn, variable in enumerate(self._random.permutation(len(self._everything))):
            if turn < _RESTARTS and self._sums.left > 0:
                start = list(self._everything)
                start[variable] = self._random.permutation(len(start[variable])) % 2 * 1.0
                yield self._climb(start, (-1) ** turn)

    def _climb(
        self, vectors: list[Array], sign: int, spare: int = 0
    ) -> tuple[float, float, list[Array]]:
        """Each round gives the best states to as many variables as gain by changing together.

        It leaves `spare` sums for later searches.
        """
        ours, theirs = self._both
        p, q, count = ours.mean(vectors), theirs.mean(vectors), len(vectors)
        for _ in range(_ROUNDS):
            self._sums.charge(3)
            slopes = [sign * (a - b) for a, b in zip(ours.slopes(), theirs.slopes(), strict=True)]
            best = [(slope > 0) * 1.0 for slope in slopes]
            gains = np.array([s @ (b - v) for s, b, v in zip(slopes, best, vectors, strict=True)])
            order = (-gains).argsort()[: (gains > 1e-4 * abs(p - q) + 1e-15).sum()].tolist()
            count = min(len(order), 2 * count)
            while count:
                self._sums.charge(1)
                changed = set(order[:count])
                trial = [best[v] if v in changed else each for v, each in enumerate(vectors)]
                a, b = ours.mean(trial), theirs.mean(trial)
                if sign * (a - b - p + q) >= 0.99 * gains[order[0]]:
                    vectors, p, q = trial, a, b
                    break
                count //= 2
            if not count or self._sums.left <= spare:
                break
        return p, q, vectors

    def tilt(self) -> tuple[float, ByTilt]:
        """The functions that give the second the marginals of the first, and their bound on KL."""
        wanted = self.first.marginals(self.first.sweep())
        second, sweep = self.second, self.second.sweep()
        logarithms, nats = list(self._everything), 0.0

        def update(number: int, rest: Mass) -> Mass:
            variable = number - len(second.tensors)
            present = normalized(second.along(variable, rest))
            logarithms[variable] = ratios(wanted[variable], present, most=200)
            return second.vector(variable, np.exp(logarithms[variable]))

        for _ in range(_ROUNDS):
            sweep.visit(update)
            mean = sum(float(p @ f) for p, f in zip(wanted, logarithms, strict=True))
            before, nats = nats, mean - sweep.log_total + second.log_total
            if nats - before <= 1e-3 * nats:
                break
        units = [np.rint(each / _UNIT).astype(np.int64).tolist() for each in logarithms]
        return nats, ByTilt(units, *self._orders)

    def lost_weights(self) -> dict[int, Array]:
        """If they have one shape: for each tensor, the places where only the second has a 0."""
        if not self.has_one_shape:
            return {}
        ours, theirs = (
            [matrix.nonzero_offsets() for matrix in network.tensor_weights]
            for network in (self.first.network, self.second.network)
        )
        lost = map(np.setdiff1d, ours, theirs)
        return {number: places for number, places in enumerate(lost) if len(places)}

    def impossible(self, lost: dict[int, Array]) -> Iterator[list[Array]]:
        """Events that floats find possible only for the first.

        They lie one variable away from everything, or from a sample of the first. Some samples are
        made to use lost weights.
        """
        forced = (self._sample(number, places) for number, places in lost.items())
        free = (self._sample() for _ in range(_SAMPLES))
        for starts in [self._everything], islice(forced, 2 * _SAMPLES), free:
            for start in starts:
                for each in self._both:
                    each.mean(start)
                slopes = zip(*(each.slopes(scaled=False) for each in self._both), strict=True)
                for variable, (a, b) in enumerate(slopes):
                    if (states := (a > 0) & (b == 0)).any():
                        yield [*start[:variable], states, *start[variable + 1 :]]
                        break

    def _sample(self, tensor: int = 0, places: Array | None = None) -> list[Array]:
        """One state of each variable, from the first. `tensor` keeps only these flat places."""
        first, operands = self.first, list(self.first.operands)
        if places is not None:
            array = operands[tensor].array
            if operands[tensor].is_sparse:
                array = array.tocoo(copy=True)
                array.data *= np.isin(array.row * array.shape[1] + array.col, places)
            else:
                array = array * np.isin(np.arange(array.size), places).reshape(array.shape)
            operands[tensor] = operands[tensor]._replace(array=array)
        vectors = list(self._everything)

        def draw(number: int, rest: Mass) -> Mass:
            variable = number - len(first.tensors)
            weights = first.along(variable, rest) * vectors[variable]
            state = (weights / self._random.exponential(size=len(weights))).argmax()
            vectors[variable] = (np.arange(len(weights)) == state) * 1.0
            return first.vector(variable, vectors[variable])

        PlanSweep(first.plan, operands, range(len(first.tensors), len(operands))).visit(draw)
        return vectors
