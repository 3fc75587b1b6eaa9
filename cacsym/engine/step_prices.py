"""What a lower bound's evidence will cost the checker, at the checker's own prices.

Each function here prices one operation of the rule `evaluation`, from the sizes of its operands.
An argument enters these costs in a `Ledger` before it does the work, so it gives up on evidence
that the checker would refuse. Where a size is not known in advance, the larger one is taken.
"""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.engine.steps import Step, postorder
from cacsym.meter import Meter, TooCostly
from cacsym.network import Input, Network
from cacsym.network.matrices import RationalMatrix, SeededMatrix, SparseRow


class Size(NamedTuple):
    """How large the channels of one step are."""

    shape: tuple[int, int]
    entries: Sequence[int]  #: the nonzero ones, in each channel
    positions: int  #: where any channel is not zero
    words: int = 1  #: the length of the longest entry

    @property
    def room(self) -> int:
        channels = len(self.entries)
        return channels + prices.room(channels + sum(self.entries) * self.words, *self.shape)


class Cost(NamedTuple):
    work: int
    result: Size


def of_input(step: Step) -> Cost:
    length, shape = step.probes or step.width, step.input_shape
    if step.probes is None:
        return Cost(prices.unit_vectors(length), Size(shape, [1] * length, length))
    return Cost(prices.probing(step.width, length), Size(shape, [length] * step.width, length))


def of_pool(left: Size, right: Size) -> Cost:
    pairs, words = list(zip(left.entries, right.entries, strict=True)), left.words * right.words
    shape = left.shape[0] * right.shape[0], left.shape[1] * right.shape[1]
    entries = [a * b for a, b in pairs]
    positions = min(left.positions * right.positions, sum(entries))
    work = sum(count * prices.kronecker(*pair, words) for pair, count in Counter(pairs).items())
    return Cost(work, Size(shape, entries, positions, words))


def of_reading(matrix: RationalMatrix | SeededMatrix) -> int:
    """Making the rows of a matrix, in whichever way the certificate will hold them."""
    entries = matrix.shape.rows * matrix.shape.columns
    if isinstance(matrix, SeededMatrix):
        return prices.copying(entries)
    characters = 3 + matrix.largest.bit_length() * 302 // 1000  # with a sign and a space
    if matrix.is_mostly_zero:  # each nonzero comes with its column and a colon
        return prices.parsing(matrix.nonzero_count * (characters + 6))
    return max(prices.copying(entries), prices.parsing(entries * characters))


def of_listing(matrix: RationalMatrix) -> int:
    """Looking at every entry of a given matrix."""
    return of_reading(matrix) + prices.scanning(matrix.stored)


def of_convolution(
    matrix: RationalMatrix | SeededMatrix, below: Size, modular: bool, downwards: bool = False
) -> Cost:
    """Applying a given or a seeded matrix or, on the way down, its transpose."""
    rows, columns = matrix.shape
    words = prices.words(matrix.largest.bit_length()) if isinstance(matrix, RationalMatrix) else 1
    count = columns if downwards else rows
    work, longest = _of_sums(count, below, modular, words)
    result = Size(below.shape, [below.positions] * count, below.positions, longest)
    copied = rows * columns if downwards else rows
    if isinstance(matrix, RationalMatrix) and matrix.is_mostly_zero:
        work = _of_sparse_sums(matrix, below, modular, words, downwards)
        copied = matrix.stored + columns if downwards else rows
    return Cost(of_reading(matrix) + work + prices.copying(copied), result)


def of_sparse_convolution(rows: Iterable[SparseRow], below: Size) -> Cost:
    """Applying the distinct rows of a witness's matrix, over the integers."""
    work, entries = prices.gathering(len(below.entries), sum(below.entries)), []
    for row in rows:
        read = sum([below.entries[column] for column, _ in row])
        work += prices.sparse_combination(len(row), read, below.words)
        entries.append(min(read, below.positions))
    return Cost(work, below._replace(entries=entries))


def _of_sums(count: int, below: Size, modular: bool, words: int) -> tuple[int, int]:
    """The work for this many linear combinations of all channels, and the length of an entry."""
    channels, entries = len(below.entries), sum(below.entries)
    if modular and prices.packs(channels, entries, below.positions):
        each = prices.packed_combination(channels, below.positions)
    else:
        each = prices.sparse_combination(channels, entries, below.words * words)
    longest = 1 if modular else below.words + words
    return prices.gathering(channels, entries) + count * each, longest


def _of_sparse_sums(
    matrix: RationalMatrix, below: Size, modular: bool, words: int, downwards: bool
) -> int:
    """As `_of_sums`, where each combination takes only the channels with a nonzero weight."""
    channels, entries, terms = len(below.entries), sum(below.entries), matrix.nonzero_count
    if modular and prices.packs(channels, entries, below.positions):
        empty = prices.packed_combination(0, below.positions)
        every = prices.packed_combination(terms, below.positions)
    else:
        nonzeros = matrix.nonzeros()
        taken = (nonzeros.rows if downwards else nonzeros.columns).tolist()
        read = sum(map(below.entries.__getitem__, taken))
        empty = prices.sparse_combination(0, 0)
        every = prices.sparse_combination(terms, read, below.words * words)
    count = matrix.shape.columns if downwards else matrix.shape.rows
    return prices.gathering(channels, entries) + every + (count - 1) * empty


def of_contraction(outside: Size, inside: Size, modular: bool) -> Cost:
    """Pooling the two values at the centre, and summing over the channels."""
    work, longest = _of_sums(outside.positions, inside, modular, outside.words)
    entries = outside.positions * inside.positions
    shape = outside.shape[0] * inside.shape[0], outside.shape[1] * inside.shape[1]
    return Cost(
        work + prices.copying(sum(outside.entries) + entries),
        Size(shape, [entries], entries, longest),
    )


def of_selection(size: Size) -> int:
    return prices.copying(size.room)


def of_closing(channels: Iterable[Sized], words: int) -> int:
    """Finding one factor in each of these channels."""
    return sum(prices.factoring(len(channel), words) for channel in channels)


def of_picking(step: Step) -> int:
    """Laying out a witness's distinct channels in their places."""
    return prices.copying(step.width)


def of_basis(step: Step) -> int:
    """Replacing independent channels by unit vectors."""
    return prices.unit_vectors(step.width)


def of_product(left: RationalMatrix, right: RationalMatrix) -> int:
    """Multiplying by the next matrix of a leaf. Raises `TooCostly` if the result has no room."""
    (rows, inner), columns = left.shape, right.shape.columns
    first, second = words_of(left.largest), words_of(right.largest)
    if rows * columns * (first + second) > limits.MAX_ENTRIES:
        raise TooCostly
    return of_listing(right) + prices.matrix_product(rows, inner, columns, first * second)


def of_prefixes(count: int, bits: int) -> int:
    """The rule `prefixes` at one node, which has this many cuts with costs of this length."""
    return count * prices.prefix_costs(bits)


def words_of(number: int) -> int:
    """The length of an integer, in the words by which the checker prices its arithmetic."""
    return prices.words(number.bit_length())


def allowance(network: Network, steps: int) -> Meter:
    """All that the checker may spend on a lower bound with this many steps."""
    return Meter(prices.allowance(network.stored_weights, steps))


class Ledger(Meter):
    """The checker's work and memory for the steps below one root. Raises `TooCostly` at a limit."""

    def __init__(self, network: Network, root: Step) -> None:
        steps = [step for step in postorder(root) if not isinstance(step.node, Input)]
        super().__init__(allowance(network, len(steps)).allowance)
        self._readers = Counter(child for step in steps for child in step.of)
        self._waiting: dict[Step, int] = {}
        self._held = 0

    def admit(self, cost: Cost) -> None:
        """Pay for an operation, whose result must fit beside the values that are waiting."""
        if not self.has_room_for(cost.result):
            raise TooCostly(self.refusal)
        self.pay(cost.work)

    def has_room_for(self, size: Size) -> bool:
        return self._held + size.room <= limits.MAX_ENTRIES and max(size.shape) <= limits.MAX_INDEX

    def keep(self, step: Step, size: Size) -> None:
        """A step's value waits until the last step that reads it has been evaluated."""
        self._held += size.room - self._waiting.get(step, 0)
        self._waiting[step] = size.room
        for child in step.of:
            self._readers[child] -= 1
            if self._readers[child] == 0:
                self._held -= self._waiting.pop(child)
