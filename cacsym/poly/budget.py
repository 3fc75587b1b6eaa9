"""FLINT's polynomials, with a bound on every result before FLINT is asked for it.

FLINT aborts the process when memory runs out. A product has at most len(a)·len(b) terms, and
where that is too many to risk, it is taken a few terms of b at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import comb, log2, prod
from typing import Any, NoReturn

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from cacsym.errors import LimitError
from cacsym.network import Conv, Convnet, Network, insert_weights
from cacsym.network.convnet import fold
from cacsym.poly.pairs import convolutions, size
from cacsym.poly.structure import Ring, pairwise

MAX_TERMS = 2_000_000
MAX_VARIABLES = 16_384
MAX_BYTES = 2**31  #: of all the products made on the way
MAX_TERM_PRODUCTS = 200_000_000


def refuse(limit: int, what: str) -> NoReturn:
    raise LimitError(
        f"multiplying out would pass the limit of {limit:,} {what}; "
        "the closed form (without --expand) has no such limit"
    )


class Budget(Ring):
    """Arithmetic in the weights of one network, which stops with a LimitError at a limit."""

    def __init__(self, network: Network) -> None:
        variables = network.weight_space_dim
        if variables > MAX_VARIABLES:
            refuse(MAX_VARIABLES, "variables")
        self.context = fmpq_mpoly_ctx.get(tuple(f"w{i}" for i in range(variables)), "lex")
        self.one = self.context.constant(1)
        self.net = insert_weights(network.shared, network.shape, self.context.gens())
        self._terms = MAX_TERMS
        self._room = MAX_BYTES // _term_bytes(network)
        self._products = MAX_TERM_PRODUCTS

    def admit(self, terms: int) -> None:
        """Refuse unless a polynomial with this many terms fits."""
        if terms > self._terms:
            refuse(MAX_TERMS, "terms")
        if terms > self._room:
            refuse(MAX_BYTES, "bytes")

    def reserve(self, factor: fmpq_mpoly) -> None:
        """What follows will be multiplied by this polynomial in other variables."""
        self._terms //= len(factor)

    def times(self, a: fmpq_mpoly, b: fmpq_mpoly) -> Any:
        if len(a) < len(b):
            a, b = b, a
        step = max(1, min(2 * MAX_TERMS, self._room // 2) // (len(a) or 1))
        if len(b) > step:
            return self._running_total(self.times(a, part) for part in self._parts(b, step))
        self._spend(len(a) * len(b))
        return self._keep(a * b)

    def total(self, terms: Iterable[fmpq_mpoly]) -> Any:
        return pairwise(self._plus, terms)

    def power(self, base: fmpq_mpoly, exponent: int) -> Any:
        if exponent > 1 and len(base) > 1:
            self.admit(exponent + 1)
            many = min(len(base), exponent) > 64
            if many or comb(len(base) + exponent - 1, exponent) > min(MAX_TERMS, self._room):
                result = base
                for _ in range(exponent - 1):
                    result = self.times(result, base)
                return result
        return self._keep(base**exponent)

    def disjoint_product(self, factors: Sequence[fmpq_mpoly]) -> Any:
        """The product of the reserved factors, whose numbers of terms multiply."""
        if prod(map(len, factors)) > self._room // 2:
            refuse(MAX_BYTES, "bytes")
        return prod(sorted(factors, key=len), start=self.one)

    def _parts(self, whole: fmpq_mpoly, step: int) -> Iterator[fmpq_mpoly]:
        for start in range(0, len(whole), step):
            terms = range(start, min(start + step, len(whole)))
            yield self.context.from_dict({whole.monomial(i): whole.coefficient(i) for i in terms})

    def _running_total(self, terms: Iterator[fmpq_mpoly]) -> fmpq_mpoly:
        result = next(terms)
        for term in terms:
            result = self._plus(result, term)
        return result

    def _plus(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        if len(a) + len(b) > self._room:
            refuse(MAX_BYTES, "bytes")
        result = a + b
        self.admit(len(result))
        return result

    def _spend(self, products: int) -> None:
        self._products -= products
        if self._products < 0:
            refuse(MAX_TERM_PRODUCTS, "products of terms")
        if products > self._room:
            refuse(MAX_BYTES, "bytes")

    def _keep(self, result: fmpq_mpoly) -> fmpq_mpoly:
        self.admit(len(result))
        self._room -= len(result)
        return result


def _term_bytes(network: Network) -> int:
    """A bound for one term of p, or of any step towards it.

    An entry's coefficients add up to its value at weights 1, and p has R! products of R entries.
    """

    def entry_bits(node: Convnet, below: Sequence[float]) -> float:
        return sum(below) + (log2(node.shape.columns) if isinstance(node, Conv) else 0)

    R = size(network.shape).at_most(MAX_BYTES)
    copies = convolutions(network.shape) if network.shared else 1
    exponent = max(8, (R * copies).bit_length() + 1)
    widths = R * (log2(R) + fold(network.shape, entry_bits))
    coefficient = 64 if widths < 62 else 256 + widths
    return int(network.weight_space_dim * exponent + coefficient) // 8 + 8
