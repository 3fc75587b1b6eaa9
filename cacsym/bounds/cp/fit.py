"""A narrow shallow network near a tree-shaped one, by alternating least squares. It proves nothing.

The width grows until the error is small enough, and then shrinks for as long as it stays so.
"""

from bisect import bisect
from contextlib import suppress
from functools import cache, cached_property
from math import ceil, floor, isfinite, log2, sqrt
from typing import NamedTuple

import numpy as np

from cacsym.bounds.cp.term_sweep import TermSweep, unit_rows
from cacsym.bounds.cp.terms import shallow_shapes
from cacsym.engine.ball_prices import BallPrices, ball_allowance
from cacsym.engine.floats import Array, on_grid
from cacsym.engine.scaling import Balanced
from cacsym.errors import LimitError
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.circuit import shallow_network
from cacsym.network.matrices import RationalMatrix
from cacsym.powers import Powers

MAX_WIDTH = 256
_GOAL = 0.995  # of epsilon, which leaves room for rounding the weights
_NARROW = 16  # one price mostly shows all widths up to this to be affordable
_SHARE_OF_ALLOWANCE = 0.95  # the rest is for reading weights that are stored as text
_CANDIDATES = 32
_RIDGE = 1e-13  # keeps terms from growing without end only to cancel
_SWEEPS, _PATIENCE = 600, 5


class ShallowFit(NamedTuple):
    """The tensor over its norm is near the sum of the terms, times their coefficients."""

    terms: list[Array]  #: of unit vectors
    coefficients: Array
    error: float

    @property
    def width(self) -> int:
        return len(self.coefficients)


class Fitter:
    """`best` is the narrowest fit within epsilon so far or, while there is none, the closest.

    `prices` are those of the distance that will prove it. A width of 1 must be affordable.
    Without them, every width is.
    """

    def __init__(
        self, network: Balanced, epsilon: float, budget: Meter, prices: BallPrices | None = None
    ) -> None:
        self.network, self.tree, self.budget = network, TermSweep(network), budget
        self.goal, self.random = _GOAL * epsilon, np.random.default_rng(0)
        self.sizes, self._prices = network.network.input_sizes, prices
        self._is_affordable = cache(self._can_afford)
        self.best = self._solved(self._peaks(1))

    @property
    def succeeded(self) -> bool:
        return self.best.error <= self.goal

    @cached_property
    def widest(self) -> int:
        """The most terms whose distance the checker can afford, up to `MAX_WIDTH`."""
        return bisect(range(1, MAX_WIDTH + 1), False, key=lambda n: not self._is_affordable(n))

    def can_reach(self, width: Powers) -> bool:
        return width <= MAX_WIDTH and self._within_reach(int(width)) == int(width)

    def run(self, least: int = 1) -> None:
        """Widen the fit until it is within epsilon, and then narrow it, but not below `least`."""
        with suppress(TooCostly):
            fit = self._improved(self.best)
            while fit.error > self.goal:
                width = self._within_reach(max(least, fit.width + 1, fit.width * 5 // 4))
                if width <= fit.width:
                    break
                fit = self._improved(self._grown(fit, min(width - fit.width, _CANDIDATES // 4)))
            while fit.error <= self.goal and fit.width > least:
                fit = self._improved(self._shrunk(fit))

    def from_random_start(self, width: int) -> ShallowFit:
        """A fit of this width after a few sweeps, from new random terms each time."""
        terms = [unit_rows(self.random.normal(size=(width, size))) for size in self.sizes]
        for _ in range(_PATIENCE):
            self._pay(width)
            terms = self._swept(terms)
        return self._solved(terms)

    def shallow(self) -> Network:
        """The best fit, with the network's scale, and weights no longer than its error needs."""
        terms, coefficients, error = self.best
        spread = sqrt(sum(self.sizes)) * float(abs(coefficients).sum()) + 1
        bits = min(52, max(23, ceil(log2(spread / max(error, self.goal))) + 10))
        each = round(self.network.log2_norm / (len(terms) + 1))  # so that no weight overflows
        rest = self.network.log2_norm - each * len(terms)
        top = coefficients[None] * 2 ** (rest - floor(rest))
        size = ceil(log2(float(abs(top).max()) or 1))
        if max(abs(each), abs(rest + size)) > 900:
            raise LimitError("the shallow network's weights would not fit floats; rescale this one")

        def rounded(unit: Array, exponent: int) -> RationalMatrix:
            return RationalMatrix.from_floats(np.ldexp(on_grid(unit, bits), exponent))

        first = rounded(np.ldexp(top, -size), floor(rest) + size)
        return shallow_network(first, *(rounded(vectors, each) for vectors in terms))

    def _can_afford(self, width: int) -> bool:
        if self._prices is None:
            return True
        pair = self.network.network, shallow_shapes(self.network.network, width)
        return self._prices.distance(*pair) <= _SHARE_OF_ALLOWANCE * ball_allowance(*pair)

    def _within_reach(self, width: int) -> int:
        """This width, or else the widest that is affordable."""
        is_safe = width == 1 or (width <= _NARROW and self._is_affordable(_NARROW))
        return width if is_safe else min(width, self.widest)

    def _pay(self, width: int) -> None:
        """For one sweep. A step is 3,000 products, and calls to NumPy cost some more."""
        products = 3 * self.tree.weights + 3 * width * sum(self.sizes) + len(self.sizes) * width**2
        self.budget.pay(
            40 * (len(self.tree.branches) + 2 * len(self.sizes)) + width * products // 3000
        )

    def _peaks(self, count: int) -> list[Array]:
        """Terms that each lie near a local maximum of the inner product with the tensor."""
        terms = self.tree.sampled(count, self.random)

        def towards(variable: int, others: Array) -> Array:
            return np.where(others.any(1, keepdims=True), unit_rows(others), terms[variable])

        self.tree.sweep(terms, towards, rescale=True)
        return terms

    def _solved(self, terms: list[Array]) -> ShallowFit:
        """With the best coefficients for these terms."""
        gram, products = _gram(terms, terms), self.tree.products(terms)
        coefficients = _solve(gram, products)
        square = 1 - 2 * coefficients @ products + coefficients @ gram @ coefficients
        rounding = 2**-51 * len(terms) * float(abs(coefficients).sum()) ** 2
        return ShallowFit(
            terms, coefficients, sqrt(max(0, square) + rounding) if isfinite(square) else 1
        )

    def _grown(self, fit: ShallowFit, more: int) -> ShallowFit:
        """Candidates are new peaks, and old terms with other vectors for a run of variables."""
        self._pay(2 * _CANDIDATES)
        candidates, n = self._peaks(_CANDIDATES), len(self.sizes)
        for row in range(_CANDIDATES // 4, _CANDIDATES):
            old = self.random.integers(fit.width)
            length = round(min(n, 2) * max(1, n / 2) ** self.random.random())
            start = self.random.integers(n - length + 1)
            for position, v in enumerate(self.tree.order):
                if start <= position < start + length:
                    candidates[v][row] = self.random.normal(size=self.sizes[v])
                else:
                    candidates[v][row] = fit.terms[v][old]
        candidates = list(map(unit_rows, candidates))
        cross = _gram(fit.terms, candidates)
        residuals = self.tree.products(candidates) - fit.coefficients @ cross
        novelty = 1 - (cross * _solve(_gram(fit.terms, fit.terms), cross)).sum(0)
        chosen = np.argsort(-(residuals**2) / (abs(novelty) + 1e-6))[:more]
        return self._solved(
            [np.vstack([a, b[chosen]]) for a, b in zip(fit.terms, candidates, strict=True)]
        )

    def _shrunk(self, fit: ShallowFit) -> ShallowFit:
        """Without the term that the others make up for best."""
        inverse = _solve(_gram(fit.terms, fit.terms), np.identity(fit.width))
        spare = np.argmin(fit.coefficients**2 / abs(inverse.diagonal()))
        return self._solved([np.delete(vectors, spare, 0) for vectors in fit.terms])

    def _improved(self, fit: ShallowFit) -> ShallowFit:
        """Sweep until the goal is met, or is out of reach at the present rate."""
        errors = [self._noted(fit).error]
        while fit.error > self.goal and len(errors) < _SWEEPS:
            self._pay(fit.width)
            swept = self._solved(self._swept(fit.terms))
            # Going on in the same direction gets out of the slow valleys that sweeps crawl along.
            stride, pairs = len(errors) ** 0.5 - 1, zip(fit.terms, swept.terms, strict=True)
            further = [unit_rows(new + stride * (new - old)) for old, new in pairs]
            fit = self._noted(min(fit, swept, self._solved(further), key=lambda each: each.error))
            errors.append(fit.error)
            if len(errors) > _PATIENCE:
                rate = (errors[-_PATIENCE - 1] - fit.error) / _PATIENCE
                if rate * (_SWEEPS - len(errors)) < fit.error - self.goal:
                    break
        return fit

    def _swept(self, terms: list[Array]) -> list[Array]:
        """Each variable's best vectors in turn, given those of the others."""
        terms, width = list(terms), len(terms[0])
        before, after = np.ones((width, width)), [np.ones((width, width))]
        for v in self.tree.order[:0:-1]:
            after.append(after[-1] * (terms[v] @ terms[v].T))

        def least_squares(variable: int, others: Array) -> Array:
            nonlocal before
            new = unit_rows(_solve(before * after.pop(), others))
            agreement = np.einsum("zi,zi->z", new, terms[variable])[:, None]
            new = np.where(agreement == 0, terms[variable], new * np.sign(agreement))
            before = before * (new @ new.T)
            return new

        self.tree.sweep(terms, least_squares)
        return terms

    def _noted(self, fit: ShallowFit) -> ShallowFit:
        within = fit.error <= self.goal and (not self.succeeded or fit.width < self.best.width)
        if within or (not self.succeeded and fit.error < self.best.error):
            self.best = fit
        return fit


def _gram(first: list[Array], second: list[Array]) -> Array:
    gram = np.ones((len(first[0]), len(second[0])))
    for a, b in zip(first, second, strict=True):
        gram *= a @ b.T
    return gram


def _solve(gram: Array, right: Array) -> Array:
    return np.linalg.solve(gram + _RIDGE * np.identity(len(gram)), right)
