"""The rank of a part of a tensor network, by contraction. Its price is known before it starts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import prod
from typing import Any

from flint import fmpz_mat

from cacsym.bounds.tensors.parts import Part
from cacsym.check import limits, prices
from cacsym.engine.linear import modular, rank_modulo
from cacsym.engine.plan import plan_contraction
from cacsym.network.matrices import SeededMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape

SEED = 0
#: This many products of residues add up to less than 2^63.
_TERMS_AT_ONCE = 2**15


class Minor:
    """A part of a network, at its given weights or at seeded ones, with a plan to contract it."""

    def __init__(self, network: TensorNetwork, is_row: Sequence[bool], part: Part) -> None:
        self.network, self.part = network, part
        self._fixed = {network.variables[variable]: value for variable, value in part.fixed}
        self._sizes, self._tensors = list(part.sizes), list(network.tensors)
        variables = list(network.variables)
        for array, (variable, count) in enumerate(part.probes, len(network.shapes)):
            self._tensors.append(Factor(array, (len(self._sizes), variables[variable])))
            variables[variable] = len(self._sizes)
            self._sizes.append(count)
        rows = {index for variable, index in enumerate(variables) if is_row[variable]}
        columns = {index for variable, index in enumerate(variables) if not is_row[variable]}
        groups = [sorted(group) for group in (rows & columns, rows - columns, columns - rows)]
        left = [1 if index in self._fixed else size for index, size in enumerate(self._sizes)]
        self.plan = plan_contraction((t.indices for t in self._tensors), chain(*groups), left)
        #: Blocks, rows and columns. Indices that both sides read make it block diagonal.
        self.shape = tuple(map(self.plan.entries, groups))

    @property
    def order(self) -> list[tuple[int, int]]:
        return [(step.left, step.right) for step in self.plan.steps]

    @property
    def whole(self) -> bool:
        return self.part == Part(self.network.sizes)

    @cached_property
    def affordable(self) -> bool:
        """Whether the checker will find the rank modulo a prime within its limits."""
        blocks, *sides = self.shape
        elimination = blocks * prices.elimination(max(sides), min(sides))
        return min(sides) <= limits.MAX_MINOR and self._left_after_contraction() >= elimination

    def rank_modulo(self, prime: int) -> int:
        def multiply(left: Any, right: Any) -> Any:
            starts = range(0, right.shape[1], _TERMS_AT_ONCE)
            spans = (slice(start, start + _TERMS_AT_ONCE) for start in starts)
            terms = ((left[..., span] % prime) @ (right[:, span] % prime) % prime for span in spans)
            return sum(terms) % prime

        arrays = [given.residues(prime) for given in self.network.weights or ()]
        blocks = self.plan.run(self._operands(arrays), multiply).reshape(self.shape) % prime
        return sum(modular(block.tolist(), prime).rank() for block in blocks)

    def exact_rank(self) -> int | None:
        """The rank over the rationals, at the given weights, if the checker can afford it."""
        left = self._left_after_contraction(exact=True)
        if left < 0:
            return None
        arrays = [given.integer_array() for given in self.network.weights or ()]
        blocks = list(map(_distinct, self.plan.run(self._operands(arrays)).reshape(self.shape)))
        total = 0
        for block in filter(None, blocks):
            rank = rank_modulo(block)
            if rank == min(len(block), len(block[0])):
                left -= _price_of_rank(block)
            elif _price_of_rank(block, rank) <= left:
                rank = fmpz_mat(block).rank()
                left -= _price_of_rank(block, rank)
            else:
                return None
            total += rank
        return total if left >= 0 else None

    def _operands(self, given: Sequence[Any]) -> list[Any]:
        """Each tensor's entries at the fixed values. Arrays past the given ones are seeded."""
        arrays, operands = list(given), []
        for array, indices in self._tensors:
            shape = [self._sizes[index] for index in indices]
            if array == len(arrays):
                arrays.append(SeededMatrix(matrix_shape(shape), SEED + array).array())
            axes = [index for index in indices if self._sizes[index] > 1]
            entries = arrays[array].reshape([self._sizes[index] for index in axes])
            operands.append(entries[*(self._fixed.get(index, slice(None)) for index in axes), ...])
        return operands

    def _left_after_contraction(self, exact: bool = False) -> int:
        """Of the checker's allowance. It is negative if that, or its memory, does not suffice."""
        network = self.network
        weights = network.weight_space_dim if network.weights else 0
        left = prices.allowance(weights, len(network.tensors)) - prices.matricizing(*self.shape)
        for price, held in self._operations(exact):
            left -= price
            if left < 0 or held > limits.MAX_ENTRIES:
                return -1
        return left

    def _operations(self, exact: bool) -> Iterator[tuple[int, int]]:
        """A bound on the price of each of the checker's operations, and on the entries it holds."""
        plan = self.plan
        lengths = [given.largest.bit_length() for given in self.network.weights or ()]
        holders = Counter(i for indices in (*plan.inputs, plan.output) for i in set(indices))
        waiting: dict[int, tuple[int, int]] = {}  # a tensor's entries, and the bits of each
        held = 0

        def load(number: int) -> Iterator[tuple[int, int]]:
            nonlocal held
            array, indices = self._tensors[number]
            rows, columns = matrix_shape([self._sizes[index] for index in indices])
            bits = lengths[array] if array < len(lengths) else 24
            reading = rows * columns * (1 + bits // 26)
            waiting[number], held = (rows * columns, bits), held + rows * columns
            yield reading + prices.loading(rows, columns, len(indices)), held
            alone = {index for index in plan.inputs[number] if holders[index] == 1}
            if alone:
                kept, terms = plan.entries(set(plan.inputs[number]) - alone), plan.entries(alone)
                words = prices.words(bits) if exact else 1
                yield prices.entrywise_contraction(kept, terms, words), held + kept * words
                waiting[number] = kept, bits + terms.bit_length()
                held += kept - rows * columns

        if not plan.steps:
            yield from load(0)
        for number, step in enumerate(plan.steps, len(self._tensors)):
            for operand in {step.left, step.right} - waiting.keys():
                yield from load(operand)
            entries, bits = zip(waiting.pop(step.left), waiting.pop(step.right), strict=True)
            batch, terms, size = map(plan.entries, (step.batch, step.summed, step.result))
            rows, columns = sorted(map(plan.entries, (step.rows, step.columns)))
            words = prod(map(prices.words, bits)) if exact else 1
            if not exact and prices.packs_tensors(batch, rows, terms, columns):
                yield prices.packed_contraction(batch, rows, terms, columns), held + size
            else:
                yield prices.entrywise_contraction(size, terms, words), held + size * (1 + words)
            waiting[number] = size, sum(bits) + (terms - 1).bit_length()
            held += size - sum(entries)


def _distinct(block: Any) -> list[list[int]]:
    """The distinct nonzero rows and columns, or their transpose. The rank is the same."""
    lines = block.tolist()
    for _ in range(2):
        lines = list(zip(*dict.fromkeys(tuple(line) for line in lines if any(line)), strict=True))
    return list(map(list, lines))


def _price_of_rank(block: Sequence[Sequence[int]], rank: int | None = None) -> int:
    """The checker's primes must multiply to more than any minor that is larger than this rank.

    Without a rank, its first prime shows that the block has full rank.
    """
    width, height = sorted((len(block), len(block[0])))
    bits = max(x.bit_length() for row in block for x in row)
    minor_bits = 0 if rank is None else (rank + 1) * (bits + width.bit_length())
    primes = 1 + minor_bits // prices.BITS_OF_A_PRIME
    return primes * prices.elimination_of_long_entries(height, width, bits)
