"""The rank at an edge is that of G H, for the Gram matrices G and H of its two sides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import gcd, isqrt
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.linear import dense_rank
from cacsym.check.engine.long_integers import LONG_INTEGERS, longest
from cacsym.check.engine.matrices import seeded_rows
from cacsym.check.engine.tensors import Scalars, Tensor, contract
from cacsym.check.network.edges import EdgedTree, sweep
from cacsym.check.network.grams import gram_through, gram_times
from cacsym.check.network.tensors import PlacedArray

if TYPE_CHECKING:
    from flint import fmpz_mat

_A_PRIME = 2**61 - 1


def edge_ranks(edged: EdgedTree, modulus: int | None) -> list[int]:
    """The ranks at the given weights, or at seeded ones. Modulo a prime, they are lower bounds."""
    messages = _IntegerGrams(edged, modulus)
    ranks, totals = sweep(edged, messages, messages.rank)
    is_zero = not all(total.total for total in totals)  # then so is every matricization
    return [0] * len(ranks) if is_zero else ranks


class _IntegerGrams(NamedTuple):
    """Modulo a prime, the Gram matrices. Otherwise semidefinite matrices with the same ranges."""

    edged: EdgedTree
    modulus: int | None

    @property
    def numbers(self) -> Scalars[int]:
        return LONG_INTEGERS if self.modulus is None else Integers(self.modulus)

    def variable(self, index: int) -> Tensor[int]:
        return self.numbers.identity(0, 1, self.edged.network.sizes[index])

    def times(self, first: Tensor[int], second: Tensor[int], index: int) -> Tensor[int]:
        return self._shortened(gram_times(first, second))

    def through(
        self, tensor: PlacedArray, target: int | None, others: Mapping[int, Tensor[int]]
    ) -> Tensor[int]:
        shape = self.edged.network.shape(tensor)
        loaded = Tensor.of(tensor.indices, shape, self._entries(tensor), self.numbers)
        return self._shortened(gram_through(self.edged, loaded, target, others))

    def room(self, message: Tensor[int]) -> int:
        return message.room

    def rank(self, first: Tensor[int], second: Tensor[int]) -> int:
        product, size = contract(first, second.renamed(1, 2), (0, 2)), first.sizes[0]
        if self.modulus is None:
            return size if _is_regular(product) else _echelon(product)[1]
        rows = (product.entries[at : at + size] for at in range(0, size * size, size))
        return dense_rank(rows, self.modulus)

    def _entries(self, tensor: PlacedArray) -> Sequence[int]:
        network, count = self.edged.network, 1
        for size in network.shape(tensor):
            meter.require_room(count := count * size)
        if network.weights is None:
            meter.spend(prices.scanning(count))
            entries = [x for _, x in next(seeded_rows(tensor.array, 1, count))]
        else:
            entries = [x for row in network.weights.matrices[tensor.array].dense() for x in row]
        return entries if (modulus := self.modulus) is None else [x % modulus for x in entries]

    def _shortened(self, gram: Tensor[int]) -> Tensor[int]:
        """Over the integers, a semidefinite matrix with the same range, and perhaps fewer digits.

        Without this the digits would grow at each step.
        """
        if self.modulus is not None or not any(gram.entries):
            return gram
        if _is_regular(gram):
            return self.numbers.identity(0, 1, gram.sizes[0])
        echelon, rank = _echelon(gram)
        rows = [list(map(int, row)) for row in echelon.tolist()[:rank]]
        entries = [x // divisor for row in rows for divisor in [gcd(*row)] for x in row]
        if 2 * longest(entries) >= longest(gram.entries):
            return gram
        basis = Tensor({2: rank, 0: gram.sizes[0]}, entries, self.numbers)
        return contract(basis, basis.renamed(2, 1), (0, 1)).arranged(0, 1)


def _is_regular(square: Tensor[int]) -> bool:
    """Whether it has full rank modulo a prime, which shows that it has full rank."""
    from flint import nmod_mat

    size = isqrt(len(square.entries))
    meter.spend(prices.long_elimination(size, size, 0) + square.room)
    return nmod_mat(_matrix(square), _A_PRIME).rank() == size


def _echelon(square: Tensor[int]) -> tuple[fmpz_mat, int]:
    """A matrix whose first rows are a basis of this one's rows, and their number."""
    size, bits = max(square.sizes.values()), longest(square.entries)
    meter.require_room(size * size * prices.words(size * bits) // 4)
    meter.spend(prices.long_elimination(size, size, bits))
    echelon, _, rank = _matrix(square).rref()
    return echelon, int(rank)


def _matrix(square: Tensor[int]) -> fmpz_mat:
    from flint import fmpz_mat

    size = isqrt(len(square.entries))
    return fmpz_mat(size, size, list(square.entries))
