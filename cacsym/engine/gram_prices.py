"""What the checker will spend on Gram matrices, in Arb's balls, in float64 or modulo a prime."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf, prod

from cacsym.check import limits, prices
from cacsym.engine.ball_prices import BallPrices
from cacsym.engine.edges import EdgedTree
from cacsym.engine.inner_products import plan_inner_product, three_pairs
from cacsym.engine.plan import ContractionPlan, Join
from cacsym.network.tensor_network import TensorNetwork

#: Rounding a Gram matrix between two bounds passes over it this often.
_ROUNDING_PASSES = 10


def float_allowance(*networks: TensorNetwork) -> int:
    """What the checker may spend on a distance in float64."""
    return prices.spectrum_allowance(sum(network.stored_weights for network in networks))


class FloatPrices(BallPrices):
    """The same work on balls in float64."""

    def loading(self, shapes: Iterable[Sequence[int]]) -> float:
        return sum(times * self.passing(n) for n, times in Counter(map(prod, shapes)).items())

    def passing(self, entries: int) -> float:
        return prices.float_pass(entries) if self._fits(entries) else inf

    def _products(self, fixed: int, shapes: Counter[tuple[int, int, int, int]]) -> int:
        each = (
            n * (prices.float_contraction(*x) + prices.float_pass(0)) for x, n in shapes.items()
        )
        return fixed // 4 + sum(each)

    def _room(self) -> int:
        return limits.MAX_FLOATS


class ResiduePrices(BallPrices):
    """The same work modulo a prime."""

    def _products(self, fixed: int, shapes: Counter[tuple[int, int, int, int]]) -> int:
        return sum(
            n
            * min(
                prices.packed_contraction(batch, min(rows, columns), terms, max(rows, columns)),
                prices.entrywise_contraction(batch * rows * columns, terms),
            )
            for (batch, rows, terms, columns), n in shapes.items()
        )

    def _room(self) -> int:
        return limits.MAX_ENTRIES // 2


def exact_distance_price(
    first: TensorNetwork, second: TensorNetwork, plans: Sequence[ContractionPlan] = ()
) -> float:
    """Of the three inner products over the integers, whose digits add up in each product."""
    pairs = three_pairs(first, second)
    each = zip(pairs, plans or [plan_inner_product(*pair) for pair in pairs], strict=True)
    return sum(_exact_price(*pair, plan) for pair, plan in each)


def _exact_price(first: TensorNetwork, second: TensorNetwork, plan: ContractionPlan) -> float:
    given = first.tensor_weights + second.tensor_weights
    price = 5.0 * sum(matrix.shape.entries for matrix in given)

    def join(step: Join, ours: int, theirs: int) -> int:
        nonlocal price
        shape = list(map(plan.entries, (step.batch, step.rows, step.summed, step.columns)))
        fits = plan.entries(step.result) * prices.words(ours + theirs) <= limits.MAX_ENTRIES
        price += prices.long_contraction(*shape, ours, theirs) if fits else inf
        return ours + theirs + shape[2].bit_length()

    plan.fold(lambda n: given[n].largest.bit_length() if n < len(given) else 1, join)
    return price


def edge_ranks_price(edged: EdgedTree) -> float:
    """Of the rank at each edge, modulo a prime."""
    tariff = ResiduePrices()
    steps = sum(
        n * (loading + product) for (loading, product, _), n in _steps(edged, tariff).items()
    )
    widths = Counter(map(edged.width, edged.edges)).items()
    ranks = (
        n * (prices.packed_contraction(1, k, k, k) + prices.elimination(k, k)) for k, n in widths
    )
    return steps + sum(ranks)


def edge_spectra_price(edged: EdgedTree, bits: int | None) -> float:
    """Of the singular values at each edge, with Arb's balls of this many bits or in float64."""
    tariff = FloatPrices() if bits is None else BallPrices((bits,))

    def rounding(size: int) -> float:
        return _ROUNDING_PASSES * tariff.passing(size * size)

    def at_edge(size: int) -> float:
        product = tariff.contraction([((size, size), "ab"), ((size, size), "bc")], "ac")
        roots = (3 if bits is None else 9) * product + 2 * rounding(size)
        return roots + prices.float_spectrum(size) + 30 * prices.float_pass(size * size)

    steps = _steps(edged, tariff).items()
    total = sum(n * (loading + 2 * product + rounding(k)) for (loading, product, k), n in steps)
    return total + sum(n * at_edge(k) for k, n in Counter(map(edged.width, edged.edges)).items())


def _steps(edged: EdgedTree, tariff: BallPrices) -> Counter[tuple[float, float, int]]:
    """For each Gram matrix of the sweep: loading a tensor, the contraction, and its size."""
    network, legs, read = edged.network, edged.legs, set(edged.network.variables)
    sizes, steps = network.sizes, Counter[tuple[float, float, int]]()
    for array, indices in network.tensors:
        shape, inner = network.shapes[array], [x for x in dict.fromkeys(indices) if x not in legs]
        twin = shape, [index if index in legs else ~index for index in indices]
        for target in inner:
            grams = [((sizes[x],) * 2, (x, ~x)) for x in inner if x != target]
            product = tariff.contraction([(shape, indices), *grams, twin], (target, ~target))
            steps[tariff.loading([shape]), product, sizes[target]] += 1
    for index, holders in enumerate(network.holders):
        if (parts := len(holders) + (index in read)) > 2:
            square = (sizes[index],) * 2, "ab"
            steps[0, tariff.contraction([square, square], "ab"), sizes[index]] += 3 * (parts - 2)
    return steps
