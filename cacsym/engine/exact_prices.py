"""What the checker will spend on a contraction in integers or residues, and on its rank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.engine.plan import ContractionPlan, Join
from cacsym.meter import Meter, TooCostly
from cacsym.network.tensor_network import TensorNetwork, matrix_shape


class ContractionMeter(Meter):
    """The checker's allowance for a minor of this network. It raises `TooCostly` at a limit."""

    def __init__(self, network: TensorNetwork) -> None:
        super().__init__(prices.allowance(network.stored_weights, len(network.tensors)))
        self._held = 0  # entries that wait to be used

    def pay_for_contraction(
        self, plan: ContractionPlan, arrays: Sequence[tuple[Sequence[int], int]], exact: bool
    ) -> None:
        """`arrays` has the shape of each tensor's array, and the bits of its longest entry.

        The contraction is over the integers if it is `exact`, and otherwise modulo a prime.
        """
        holders = Counter(i for indices in (*plan.inputs, plan.output) for i in set(indices))

        # The value of a tensor is the number of its entries, and a bound on their bits.
        def load(number: int) -> tuple[int, int]:
            (shape, bits), indices = arrays[number], set(plan.inputs[number])
            entries = prod(shape)
            reading = reading_price(entries, bits)
            self._pay(reading + prices.loading(*matrix_shape(shape), len(shape)), entries)
            if alone := {index for index in indices if holders[index] == 1}:
                kept, terms = plan.entries(indices - alone), plan.entries(alone)
                words = prices.words(bits) if exact else 1
                self._pay(prices.entrywise_contraction(kept, terms, words), entries + kept * words)
                entries, bits = kept, bits + terms.bit_length()
            self._held += entries
            return entries, bits

        def join(step: Join, *operands: tuple[int, int]) -> tuple[int, int]:
            entries, bits = zip(*operands, strict=True)
            batch, terms, size = map(plan.entries, (step.batch, step.summed, step.result))
            rows, columns = sorted(map(plan.entries, (step.rows, step.columns)))
            words = prod(map(prices.words, bits)) if exact else 1
            if not exact and prices.packs_tensors(batch, rows, terms, columns):
                self._pay(prices.packed_contraction(batch, rows, terms, columns), size)
            else:
                self._pay(prices.entrywise_contraction(size, terms, words), size * (1 + words))
            self._held += size - sum(entries)
            return size, sum(bits) + (terms - 1).bit_length()

        plan.fold(load, join)

    def pay_for_fractions(self, count: int, bits: int) -> None:
        """Adding up this many fractions, which have this many bits in all."""
        self.pay(count * prices.long_product(2 * bits))

    def pay_for_blocks(self, blocks: int, rows: int, columns: int) -> None:
        """Cutting the result into matrices."""
        self.pay(prices.matricizing(blocks, rows, columns))

    def pay_for_ranks_modulo(self, blocks: int, *sides: int) -> None:
        if min(sides) > limits.MAX_MINOR:
            raise TooCostly(self.refusal)
        self.pay(blocks * prices.elimination(max(sides), min(sides)))

    def _pay(self, price: int, entries: int) -> None:
        """For an operation that needs room for this many entries beside those that wait."""
        if self._held + entries > limits.MAX_ENTRIES:
            raise TooCostly(self.refusal)
        self.pay(price)


def reading_price(entries: int, bits: int) -> int:
    """At most what decoding this many weights of this length costs, however they are stored."""
    return entries * (1 + bits // 26)


def exact_rank_price(block: Sequence[Sequence[int]], rank: int) -> int:
    """The price of the exact rank of a matrix of integers, if it has this rank.

    One prime shows a full rank. Otherwise the checker's primes must multiply to more than any minor
    that is larger than the rank.
    """
    width, height = sorted((len(block), len(block[0])))
    bits = max(x.bit_length() for row in block for x in row)
    minor_bits = 0 if rank == width else (rank + 1) * (bits + width.bit_length())
    primes = 1 + minor_bits // prices.BITS_OF_A_PRIME
    return primes * prices.elimination_of_long_entries(height, width, bits)


def live_meter(network: TensorNetwork) -> Meter:
    """What an upper bound has left after finding the live values, or `TooCostly`.

    Each tensor is taken to be sifted eight times. On a tree, two or three are usual.
    """
    meter = Meter(prices.live_allowance(network.stored_weights, len(network.tensors)))
    if 2 * sum(network.sizes) > limits.MAX_ENTRIES:
        raise TooCostly(meter.refusal)
    for matrix, (_, indices) in zip(network.tensor_weights, network.tensors, strict=True):
        reading = reading_price(matrix.stored, matrix.largest.bit_length())
        meter.pay(8 * (reading + prices.sifting(matrix.stored, len(matrix), len(indices))))
    return meter


def relation_meter(whole: TensorNetwork, bits: int) -> Meter:
    """The checker's allowance for relations in a tensor that is written out, once it is loaded.

    `bits` bounds the checker's numerators, which are not in lowest terms.
    """
    [array] = whole.weights or ()
    loading = array.shape.entries + prices.loading(*array.shape, whole.inputs)
    cancelling = prices.cancelling(array.shape.entries, prices.words(bits))
    return Meter(limits.MAX_RELATION_WORK, spent=loading + cancelling)


def relation_price(whole: TensorNetwork, lines: int, length: int) -> int:
    """For one line of this length, as a combination of this many others."""
    [array] = whole.weights or ()
    return prices.relating(lines, length, array.largest.bit_length())


def net_input_price(vectors: int, length: int, bits: int) -> int:
    """For adding one unit's couplings, of this many bits, to each of some vectors of net inputs."""
    return prices.shifting(vectors, length, prices.words(bits))


class Price(NamedTuple):
    """The checker's work for one operation of the rule `blocks`, and the entries that it needs."""

    work: int = 0
    room: int = 0

    def then(self, other: Price) -> Price:
        return Price(self.work + other.work, max(self.room, other.room))


def block_allowance(network: TensorNetwork) -> int:
    """What its parts may cost. A tenth is left for finding the live values, and for reading."""
    return prices.block_allowance(0, network.inputs) * 9 // 10


def price_of_part(plan: ContractionPlan) -> Price:
    """Multiplying operands modulo a prime, which are in memory or sparse."""
    result = plan.entries(plan.output)
    entries = sum(map(plan.entries, plan.inputs))
    work = prices.copying(result) + 400 * len(plan.inputs) + 2 * entries
    for step in plan.steps:
        sizes = map(plan.entries, (step.batch, step.rows, step.summed, step.columns))
        work += _modular_product(*sizes)
    return Price(work, entries + result + 3 * plan.largest)


def price_of_probes(count: int, lines: int, length: int) -> Price:
    """Keeping this many combinations of lines that each have this length."""
    work = prices.loading(count, lines, 2) + _modular_product(1, count, lines, length)
    return Price(work, count * lines + (count + lines) * length)


def price_of_closing(lines: int, factor: int, channels: int, span: int) -> Price:
    """The price of closing a part, whose vectors span this many of its channels."""
    vectors = lines * factor if span < channels else min(lines, 2 * span) * factor
    basis = vectors * prices.reducing(span, channels) + span * prices.extending_basis(
        span, channels
    )
    matrix = prices.matricizing(1, lines, factor * channels)
    return Price(
        basis + matrix + prices.elimination(lines, factor * span), lines * factor * channels
    )


def _modular_product(batch: int, rows: int, terms: int, columns: int) -> int:
    rows, columns = sorted((rows, columns))
    if prices.packs_tensors(batch, rows, terms, columns):
        return prices.packed_contraction(batch, rows, terms, columns)
    return prices.entrywise_contraction(batch * rows * columns, terms)
