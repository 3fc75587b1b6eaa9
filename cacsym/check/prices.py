"""What the checker's arithmetic costs. One unit is about one product of small integers.

The primitives of the checker pay these prices before they work, and a prover asks here what a
plan will cost. A price decides only whether a file is past the limit, never whether a claim holds.
A price may fall and an allowance may grow, but not the reverse: accepted files stay accepted.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from cacsym.check import limits

#: From this many bits on, a fraction costs more than a small one.
LONG_FRACTION = 512
#: The primes that settle a rank over the rationals are above 2 to this power.
BITS_OF_A_PRIME = 23
#: The precision of the balls in a claim about a distribution.
DISTRIBUTION_BITS = 128


def allowance(weights: int, steps: int) -> int:
    """What a lower bound may spend, with this many given weights and rows in its table of steps."""
    return (
        limits.MAX_WORK + limits.WORK_FOR_EACH_WEIGHT * weights + limits.WORK_FOR_EACH_STEP * steps
    )


def words(bits: int) -> int:
    """How many small integers a number of this many bits counts for."""
    return 1 + bits // 256


def room(entries: int, rows: int, columns: int) -> int:
    """The memory that entries of a matrix take: Python shares only the indices up to 256."""
    return entries if max(rows, columns) <= 256 else 2 * entries


def copying(entries: int) -> int:
    """Selecting, transposing, generating or decoding this many entries."""
    return entries


def parsing(characters: int) -> int:
    """Reading a matrix that is written in decimal."""
    return characters // 8


def skipping(rows: int, columns: int) -> int:
    """Making rows of a given matrix only to reach a later one."""
    return rows * (8 + columns)


def scanning(entries: int) -> int:
    """Looking through a matrix for its signs and its zero rows."""
    return 3 * entries


def unit_vectors(size: int) -> int:
    return 8 * size


def probing(size: int, probes: int) -> int:
    """Making the channels of an input that is confined to some seeded vectors."""
    return 4 * size * (probes + 2)


def gathering(channels: int, entries: int) -> int:
    """Preparing channels, with this many entries in all, for any number of linear combinations."""
    return channels + entries


def packs(channels: int, entries: int, positions: int) -> bool:
    """Whether channels modulo a prime fill enough of their positions to be combined as packed."""
    return channels * positions <= 4 * entries


def packed_combination(terms: int, positions: int) -> int:
    """One linear combination of channels that `packs`."""
    return 16 + terms * (1 + positions // 40) + positions


def sparse_combination(terms: int, entries: int, words: int = 1) -> int:
    """Any other linear combination. `words` is those of a coefficient times those of an entry."""
    return 16 + (terms + entries) * words


def kronecker(left: int, right: int, words: int = 1) -> int:
    """The Kronecker product of two matrices with this many entries each."""
    return 16 + left + right + 2 * left * right * words


def matrix_product(rows: int, inner: int, columns: int, words: int = 1) -> int:
    """The product of two matrices that list every entry."""
    return 100 + rows * columns * (4 + inner * words)


def factoring(entries: int, words: int = 1) -> int:
    """Finding a given Kronecker factor in one matrix."""
    return 8 + 8 * entries * words**2


def splitting(entries: int, lines: int) -> int:
    """Splitting a matrix, with this many nonzero rows and columns, into connected blocks."""
    return 2 * entries + 8 * lines


def elimination(rows: int, columns: int) -> int:
    """The rank of a dense block modulo a prime."""
    return rows * columns + rows * columns // 2 * (3 + columns // 30)


def integer_pivot(rows: int, columns: int, words: int = 1) -> int:
    """One pivot of an elimination over the integers, which a block of deficient rank needs."""
    return 3 * rows * columns * words**2


def prefix_costs(bits: int) -> int:
    """The three costs of one subnetwork's cuts, and their ratios."""
    return 60 + 4 * words(bits) ** 2


def block_allowance(weights: int, variables: int) -> int:
    """What the rule `blocks` may spend, with this many given weights and variables."""
    for_variables = min(limits.WORK_FOR_EACH_VARIABLE * variables, limits.MAX_WORK_FOR_VARIABLES)
    return limits.MAX_BLOCK_WORK + for_variables + 4 * limits.WORK_FOR_EACH_WEIGHT * weights


def live_allowance(weights: int, tensors: int) -> int:
    """What an upper bound by live values may spend, with this many given weights and tensors."""
    return allowance(4 * weights, 40 * tensors)


def sifting(stored: int, rows: int, axes: int) -> int:
    """Finding the live nonzeros of a tensor."""
    return 40 + 2 * stored + rows * (8 + axes)


def reducing(basis: int, length: int) -> int:
    """Taking from a vector its part in the span of this many others."""
    return packed_combination(basis, length) + 2 * length


def extending_basis(basis: int, length: int) -> int:
    """Adding a vector to a reduced basis."""
    return 2 * (basis + 1) * (length + 8)


def writing_allowance(weights: int, tensors: int) -> int:
    """What writing out a network's tensor may spend, with this many given weights and tensors."""
    return limits.MAX_WRITING_WORK + allowance(weights, tensors)


def sparse_room(nonzeros: int, words: int) -> int:
    """The memory that a tensor takes if it is held by its nonzeros."""
    return nonzeros * (1 + words)


def rearranging(nonzeros: int, axes: int) -> int:
    """Finding the places of a tensor's nonzeros along this many axes."""
    return 100 + axes * 20 + nonzeros * (4 + axes)


def sparse_contraction(terms: int, words: int) -> int:
    """Adding up this many products of nonzeros. `words` is the product of the two factors'."""
    return 100 + terms * (5 + words)


def cancelling(entries: int, words: int) -> int:
    """Dividing this many integers by their greatest common divisor."""
    return entries * (4 + 2 * words**2)


def relating(lines: int, length: int, bits: int) -> int:
    """Solving for a vector as a combination of this many others, and confirming the solution.

    The coefficients are taken to be as long as Hadamard's bound allows.
    """
    solving = lines**2 * (8 * lines + length) * (bits + 64) ** 2 // 200_000
    return 400 + (lines + 1) * length * (8 + words(bits) + lines // 16) + solving


def ball_allowance(weights: int) -> int:
    """What a rule that computes with tensors of balls may spend, with this many given weights."""
    return limits.MAX_BALL_WORK + limits.WORK_FOR_EACH_WEIGHT * weights


def spectrum_allowance(weights: int) -> int:
    """What a claim within an error may spend."""
    return ball_allowance(weights) + limits.MAX_SPECTRUM_WORK


def distribution_allowance(weights: int) -> int:
    """What a claim about distributions may spend."""
    return ball_allowance(16 * weights)


def sparse_product(nonzeros: int, lines: int, width: int) -> int:
    """A sparse matrix times balls. `lines` of this width are read and written in all."""
    return 100 + nonzeros * (10 + width) + lines * (10 + width)


def many_axes(axes: int) -> int:
    """What a product costs for its operands' axes, if they are so many that most have size 1."""
    return 20 * max(0, axes - 128)


def elementary(count: int) -> int:
    """This many logarithms, roots or powers of balls."""
    return 20 + 20 * count


def byte_table(entries: int) -> int:
    """The exponentials of a table of bytes."""
    return elementary(min(entries, 256)) + entries


def ball_room(entries: int, bits: int) -> int:
    """The memory that balls of this precision take, counted in short ones."""
    return entries * (1 + bits // 1024)


def ball_conversion(entries: int, bits: int) -> int:
    """Making, adding up or rounding this many balls."""
    return 20 + 3 * entries * (1 + bits // 1024)


def ball_contraction(count: int, rows: int, inner: int, columns: int, bits: int) -> int:
    """`count` products of a rows x inner and an inner x columns matrix of balls."""
    moved = rows * inner + inner * columns + rows * columns
    multiplied = rows * inner * columns * (4 + bits // 32 + (bits // 256) ** 2) // 24
    return 100 + count * (moved * (1 + bits // 1024) + multiplied + 10 * (inner > 1))


def float_room(entries: int) -> int:
    """The memory that balls in float64 take, counted in short integers."""
    return 8 + entries // 4


def float_pass(entries: int) -> int:
    """Making, moving or adding this many balls in float64."""
    return 300 + entries // 4


def float_contraction(count: int, rows: int, inner: int, columns: int) -> int:
    """`count` products of a rows x inner and an inner x columns matrix of balls in float64."""
    moved = rows * inner + inner * columns + rows * columns
    return 2 * float_pass(count * moved // 2) + count * rows * inner * columns // 128


def float_spectrum(size: int) -> int:
    """Proposing the singular vectors of a square matrix, and rounding the enclosures."""
    return size**3 // 16 + 200 * size


def long_contraction(count: int, rows: int, inner: int, columns: int, *bits: int) -> int:
    """`count` products of two matrices of integers in FLINT, with entries of this many bits."""
    first, second = (1 + each // 64 for each in bits)
    moved = (rows * inner + inner * columns + rows * columns) * (2 + (first + second) // 16)
    return 100 + count * (20 + moved + rows * inner * columns * (4 + first * second) // 48)


def long_elimination(rows: int, columns: int, bits: int) -> int:
    """The reduced row echelon form in FLINT, whose entries are minors."""
    size = min(rows, columns)
    limbs = 1 + size * bits // 64
    return 100 + rows * columns * (4 + size * limbs * min(limbs, 64) // 1024)


def takes_all_pairs(left: int, right: int, wanted: int) -> bool:
    """Whether a product for some pairs of two tensors' lines is taken for all, then selected."""
    return left * right <= 2 * wanted


def selection(places: int, length: int) -> int:
    """Picking this many runs of balls, each of this length, out of a tensor."""
    return 20 + places * (2 + length // 4)


def gram_schmidt(vectors: int, channels: int, bits: int) -> int:
    """Making this many combinations of channels orthonormal."""
    products = vectors * channels * (channels + vectors + 20) + 20 * vectors**2
    return 100 + products * (1 + bits // 256 + (bits // 1024) ** 2)


def diagonalising(rows: int, columns: int, vectors: int) -> int:
    """Enclosing a matrix's singular values, by a basis of this many vectors."""
    products = vectors * (rows * columns + vectors * (rows + columns))
    return products // 32 + 3 * vectors * (rows + columns) + 10 * vectors * (vectors + 50)


def planning(axes: Iterable[int]) -> int:
    """Finding a place in the order of a contraction for tensors with this many axes each."""
    return sum(40 + count * count for count in axes)


def elimination_of_long_entries(rows: int, columns: int, bits: int) -> int:
    """Finding one more prime, and the rank of a block of integers modulo it."""
    return 2000 + rows * columns * (bits // 1024) + elimination(rows, columns)


def loading(rows: int, columns: int, axes: int) -> int:
    """Laying out one tensor of a network for a contraction."""
    return 40 + 4 * axes + rows * (4 + columns)


def entrywise_contraction(entries: int, terms: int, words: int = 1) -> int:
    """A product of two tensors that has this many entries, each a sum of this many terms."""
    return 100 + 2 * entries + terms * (8 + entries * words)


def packed_contraction(batch: int, rows: int, terms: int, columns: int) -> int:
    """The same modulo a prime, as a batch of products of matrices."""
    each = 16 + terms * (8 + rows + columns) + rows * packed_combination(terms, columns)
    return 100 + batch * each


def packs_tensors(batch: int, rows: int, terms: int, columns: int) -> bool:
    """Whether that is the cheaper way. A slot of a packed row holds a sum of 2^16 products."""
    entrywise = entrywise_contraction(batch * rows * columns, terms)
    return terms <= 2**16 and packed_contraction(batch, rows, terms, columns) < entrywise


def long_product(bits: int) -> int:
    """Multiplying any number of integers that have this many bits in all."""
    return words(bits) ** 2


def matricizing(blocks: int, rows: int, columns: int) -> int:
    """Cutting a tensor into matrices, and dropping their zero and repeated lines."""
    return blocks * (40 + 2 * rows * columns + 8 * (rows + columns))


def scaling(count: int, words: int = 1) -> int:
    """Putting this many rationals over a common denominator."""
    return count * words**2


def shifting(vectors: int, length: int, words: int = 1) -> int:
    """Adding one vector of integers to each of a set, and keeping the sums that are new."""
    return vectors * (8 + length * words)


def span(inputs: int, units: int) -> int:
    """Carrying one span of a piecewise linear function through a layer."""
    return units * (inputs + 2)


def integer_span(inputs: int, units: int) -> int:
    """The same, where all the numbers are short integers."""
    return units * (inputs // 16 + 2)


def long_fraction(bits: int) -> int:
    """What a value on a span costs beyond that, for its numerator and denominator together."""
    return (bits // LONG_FRACTION) ** 2


def network(widths: Sequence[int]) -> int:
    """Enclosing a network on one box. `widths` are those of its layers, with the output last."""
    hidden = widths[:-1]
    return sum(hidden) + sum(below * above // 4 + 10 for below, above in pairwise(hidden))


def box(network: int, operations: int, powers: int) -> int:
    """Enclosing a network's error on one box. A power may take a logarithm and an exponential."""
    return 40 + network + 10 * operations + 30 * powers
