"""FLINT's polynomials, with a bound on every result before FLINT is asked for it.

FLINT aborts the process when memory runs out. A product has at most len(a)·len(b) terms, and
where that is too many to risk, it is taken a few terms of b at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import comb, log2, prod
from operator import mul

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from cacsym.errors import LimitError
from cacsym.meter import Meter
from cacsym.network import Conv, Convnet, Network, insert_weights
from cacsym.network.convnet import fold
from cacsym.network.weights import count_matrices
from cacsym.poly.pairs import size
from cacsym.poly.structure import Ring, balanced

MAX_TERMS = 2_000_000
MAX_VARIABLES = 16_384
MAX_BYTES = 2**31  #: of all the products made on the way
MAX_TERM_PRODUCTS = 200_000_000


def past(limit: int, what: str) -> str:
    return (
        f"multiplying out would pass the limit of {limit:,} {what}; "
        "the closed form (without --expand) has no such limit"
    )


class BoundedRing(Ring):
    """Arithmetic in the weights of one network, which stops with a LimitError at a limit.

    `net` is the network with the variables w0, w1, ... for weights.
    """

    def __init__(self, network: Network) -> None:
        if network.weight_space_dim > MAX_VARIABLES:
            raise LimitError(past(MAX_VARIABLES, "variables"))
        self.context = fmpq_mpoly_ctx.get(("w", network.weight_space_dim), "lex")
        self.one = self.context.constant(1)
        self.net = insert_weights(network.shared, network.shape, self.context.gens())
        self._most_terms = MAX_TERMS
        self._stored_terms = Meter(MAX_BYTES // _term_bytes(network), past(MAX_BYTES, "bytes"))
        self._products = Meter(MAX_TERM_PRODUCTS, past(MAX_TERM_PRODUCTS, "products of terms"))

    def times(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        if len(a) < len(b):
            a, b = b, a
        step = max(1, min(2 * MAX_TERMS, self._stored_terms.left // 2) // (len(a) or 1))
        if len(b) > step:
            return reduce(self._plus, (self.times(a, part) for part in self._parts(b, step)))
        self._products.pay(len(a) * len(b))
        self._require_room(len(a) * len(b))
        return self._keep(a * b)

    def total(self, terms: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        return balanced(self._plus, terms)

    def product(self, factors: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        return reduce(self.times, factors)

    def power(self, base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
        """In one go if the most terms that it can have are within the limits."""
        if exponent > 1 and len(base) > 1:
            self._admit(exponent + 1)
            many, room = min(len(base), exponent) > 64, min(MAX_TERMS, self._stored_terms.left)
            if many or comb(len(base) + exponent - 1, exponent) > room:
                return self.product([base] * exponent)
        return self._keep(base**exponent)

    def disjoint_product(self, factors: Iterator[fmpq_mpoly]) -> fmpq_mpoly:
        """Factors that share no variable, so that their numbers of terms multiply.

        Each one lowers the limit on terms before the next is computed.
        """
        found = []
        for factor in factors:
            found.append(factor)
            self._most_terms //= len(factor) or 1
        self._require_room(2 * prod(map(len, found)))
        return reduce(mul, sorted(found, key=len))

    def _parts(self, whole: fmpq_mpoly, step: int) -> Iterator[fmpq_mpoly]:
        for start in range(0, len(whole), step):
            terms = range(start, min(start + step, len(whole)))
            yield self.context.from_dict({whole.monomial(i): whole.coefficient(i) for i in terms})

    def _plus(self, a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
        self._require_room(len(a) + len(b))
        self._admit(len(result := a + b))
        return result

    def _keep(self, result: fmpq_mpoly) -> fmpq_mpoly:
        self._admit(len(result))
        self._stored_terms.pay(len(result))
        return result

    def _admit(self, terms: int) -> None:
        if terms > self._most_terms:
            raise LimitError(past(MAX_TERMS, "terms"))
        self._require_room(terms)

    def _require_room(self, terms: int) -> None:
        if terms > self._stored_terms.left:
            raise LimitError(self._stored_terms.refusal)


def _term_bytes(network: Network) -> int:
    """A bound on the memory of one term of p, or of any step towards it.

    An entry's coefficients add up to its value at weights 1, and p has R! products of R entries.
    """

    def entry_bits(node: Convnet, below: Sequence[float]) -> float:
        return sum(below) + (log2(node.shape.columns) if isinstance(node, Conv) else 0)

    R = size(network.shape).at_most(MAX_BYTES)
    copies = count_matrices(False, network.shape) if network.shared else 1
    exponent_bits = max(8, (R * copies).bit_length() + 1)
    coefficient_bits = R * (log2(R) + fold(network.shape, entry_bits))
    coefficient = 64 if coefficient_bits < 62 else 256 + coefficient_bits  # a word, or a GMP number
    return int(network.weight_space_dim * exponent_bits + coefficient) // 8 + 8
