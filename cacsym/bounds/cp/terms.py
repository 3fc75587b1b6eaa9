"""A sum of products of vectors in rationals, and its exact comparison with a network."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm, prod
from typing import Any, NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.cp.probes import Probed
from cacsym.certificate.evidence import Decomposition, Upper
from cacsym.certificate.weights import store
from cacsym.engine.exact_prices import ContractionMeter
from cacsym.engine.inner_products import plan_inner_product, three_pairs
from cacsym.engine.linear import multiply_exactly
from cacsym.engine.plan import ContractionPlan, plan_contraction
from cacsym.files.numbers import TOO_LARGE
from cacsym.meter import TooCostly
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork
from cacsym.powers import Powers

#: One product: a coefficient, and a vector of integers or Fractions for each variable.
Product = tuple[Fraction | int, Sequence[Sequence[Any]]]


def as_factors(products: Iterable[Product]) -> tuple[RationalMatrix, ...]:
    """A row of coefficients, then for each variable a row of coprime integers for each term.

    Terms that are zero are left out. If all are, there is no matrix.

    >>> as_factors([(1, [[Fraction(-1, 2), 1], [0, 6]]), (5, [[0, 0], [1, 1]])])
    (RationalMatrix(((-3,),), 1), RationalMatrix(((1, -2),), 1), RationalMatrix(((0, 1),), 1))
    """
    coefficients, terms = [], []
    for coefficient, vectors in products:
        if coefficient and all(map(any, vectors)):
            scales, rows = zip(*map(_primitive, vectors), strict=True)
            coefficients.append(coefficient * prod(scales))
            terms.append(rows)
    matrices = map(RationalMatrix, zip(*terms, strict=True))
    return (RationalMatrix.of([coefficients]), *matrices) if terms else ()


def _primitive(vector: Sequence[Any]) -> tuple[Fraction, list[int]]:
    """A scale, times coprime integers of which the first nonzero one is positive."""
    over = lcm(*(int(x.denominator) for x in vector))
    whole = [int(x.numerator) * (over // int(x.denominator)) for x in vector]
    common = gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
    return Fraction(common, over), [x // common for x in whole]


def shallow_shapes(network: TensorNetwork, width: int) -> TensorNetwork:
    """A shallow network of this width on the same variables, without weights."""
    variables = tuple(range(1, network.inputs + 1))
    tensors = Factor(0, (0,)), *(Factor(index, (0, index)) for index in variables)
    return TensorNetwork((width, *network.input_sizes), variables, tensors)


class Difference(NamedTuple):
    """An entry, and its two values."""

    entry: tuple[int, ...]
    in_network: Fraction
    in_terms: Fraction


@dataclass(frozen=True)
class ProductSum:
    """A candidate decomposition of a network's tensor. `as_factors` lays out the `factors`."""

    network: TensorNetwork
    factors: tuple[RationalMatrix, ...]

    @property
    def width(self) -> int:
        return self.factors[0].shape.columns if self.factors else 0

    def bound(self) -> Bound[Upper]:
        """It holds if `is_equal`."""

        def evidence() -> Decomposition:
            matrices = store(self.factors).matrices or ()
            return Decomposition(matrices, [plan.order for plan, _ in self._inner_products])

        return Bound(Powers.of(self.width), evidence)

    def require_affordable(self, refusal: str = "") -> None:
        """Raise `TooCostly` if the checker's comparison would be past its limits."""
        meter = ContractionMeter(self.network)
        meter.refusal = refusal or meter.refusal
        if any(factor.largest >= TOO_LARGE for factor in self.factors):
            raise TooCostly(meter.refusal)
        for plan, given in self._inner_products:
            arrays = [(m.shape, m.largest.bit_length()) for m in given]
            meter.pay_for_contraction(plan, arrays, exact=True)
        matrices = (matrix for _, given in self._inner_products for matrix in given)
        meter.pay_for_fractions(3, sum(matrix.largest.bit_length() for matrix in matrices))

    def is_equal(self) -> bool:
        """Exactly: whether the squared distance is 0."""
        square = Fraction(0)
        for (plan, given), times in zip(self._inner_products, (1, -2, 1), strict=False):
            value = plan.run([m.integer_array() for m in given], multiply_exactly).item()
            square += Fraction(times * value, prod(m.denominator for m in given))
        return square == 0

    def difference(self) -> Difference | None:
        """An entry where the two differ, or None if seeded probes see none.

        While the two differ on a product of vectors, one vector can give way to a unit vector.
        """
        import numpy as np

        probed = Probed(self.network, [0] * self.network.inputs, [1])
        vectors, entry = [probe.astype(object) for probe in probed.probes], []

        def values() -> tuple[Fraction, Fraction]:
            return self._value(probed.plan, vectors), self._value_of_terms(vectors)

        if len(set(values())) == 1:
            return None
        for variable, probe in enumerate(probed.probes):
            low, high = 0, probe.size
            while high - low > 1:  # the difference is linear, so one half keeps it
                middle, places = (low + high) // 2, np.arange(probe.size)
                vectors[variable] = (probe * (low <= places) * (places < middle)).astype(object)
                low, high = (low, middle) if len(set(values())) > 1 else (middle, high)
            vectors[variable] = np.eye(1, probe.size, low, int).astype(object)
            entry.append(low)
        return Difference(tuple(entry), *values())

    def _value(self, plan: ContractionPlan, vectors: Sequence[Any]) -> Fraction:
        value = plan.run([*self._integers, *vectors], multiply_exactly).item()
        return Fraction(value, self.network.denominator)

    def _value_of_terms(self, vectors: Sequence[Any]) -> Fraction:
        if not self.factors:
            return Fraction(0)
        products, *matrices = (factor.integer_array() for factor in self.factors)
        for matrix, vector in zip(matrices, vectors, strict=True):
            products = products * (vector @ matrix.T)
        return Fraction(products.sum(), prod(factor.denominator for factor in self.factors))

    @cached_property
    def _integers(self) -> list[Any]:
        return [matrix.integer_array() for matrix in self.network.tensor_weights]

    @cached_property
    def _inner_products(self) -> list[tuple[ContractionPlan, Sequence[RationalMatrix]]]:
        """<A, A>, <A, B> and <B, B>: each one's plan, and the matrix of each of its tensors."""
        network, pairs = self.network, [(self.network, self.network)]
        if self.factors:
            shallow = replace(shallow_shapes(network, self.width), weights=self.factors)
            pairs = three_pairs(network, shallow)
        return [
            (plan_inner_product(a, b, plan_contraction), a.tensor_weights + b.tensor_weights)
            for a, b in pairs
        ]
