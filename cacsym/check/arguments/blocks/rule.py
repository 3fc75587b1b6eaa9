"""Each part that is closed gives a factor of the rank, and what is left gives the last one."""

from collections.abc import Iterator, Sequence

from cacsym.check import prices
from cacsym.check.arguments.blocks.evidence import Blocks, Recipe, read_blocks
from cacsym.check.arguments.blocks.parts import Multiplier, Part
from cacsym.check.arguments.points.rule import rank_at_weights
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.engine.linear import dense_rank, reduced_basis
from cacsym.check.engine.tensors import hold_tensors, release_tensors, volume
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import Side
from cacsym.check.network.tensors import Subject
from cacsym.check.network.weights import count_given

BLOCKS_LEMMA = Fact("blocks", Fact("live_values"))


def blocks(evidence: Blocks, about: Matricization[Subject]) -> AtLeast:
    multiplier, modulus = Multiplier(evidence), evidence.modulus
    tensors, variables = len(evidence.network.tensors), evidence.network.inputs
    waiting: dict[int, Part] = {}
    factors = []
    for number, recipe in enumerate(evidence.recipes, tensors + variables):
        for operand in recipe.operands:
            if tensors <= operand < tensors + variables:
                waiting[operand] = multiplier.variable(operand - tensors)
                hold_tensors(waiting[operand].tensor)
        operands = [waiting.pop(operand, operand) for operand in recipe.operands]
        part = multiplier.product(recipe, operands)
        release_tensors(*(operand.tensor for operand in operands if isinstance(operand, Part)))
        for side, count in recipe.probes.items():
            if count >= part.tensor.sizes[side]:
                recipe.place.reject(f"this part has only {part.tensor.sizes[side]} {side}s")
            part = part.probed(side, count, recipe.seed)
        if recipe.close is not None:
            part = _closed(part, recipe.close, modulus, recipe)
            factors.append(recipe.factor)
        waiting[number] = part
        hold_tensors(part.tensor)
    [whole] = waiting.values()
    meter.spend(prices.matricizing(1, whole.tensor.sizes["row"], whole.tensor.sizes["column"]))
    factors.append(dense_rank(_runs(whole.tensor.entries, whole.tensor.sizes["column"]), modulus))
    rank = Product((prime, 1) for factor in factors for prime in _primes(factor))
    return rank_at_weights(about, BLOCKS_LEMMA, rank, modulus)


def _closed(part: Part, side: Side, modulus: int, recipe: Recipe) -> Part:
    """A basis of the span U of the part's vectors, as its lines on this side.

    The other side has r lines, and those of this side must span all the r-tuples of vectors in U.
    """
    other = "column" if side == "row" else "row"
    lines, factor = part.tensor.sizes[side], part.tensor.sizes[other]
    if factor != recipe.factor:
        (recipe.place / "factor").reject(f"expected {factor}, the number of this part's {other}s")
    channels = volume(part.channels)
    meter.spend(prices.matricizing(1, lines, factor * channels))
    entries = part.tensor.arranged(side, other, *part.holders).entries
    basis = reduced_basis(_runs(entries, channels), modulus)
    if not basis:
        recipe.place.reject("this part is zero")
    # A vector in U is determined by its entries at the pivots of the basis.
    kept = [j * channels + pivot for j in range(factor) for pivot in basis]
    matrix = ([line[at] for at in kept] for line in _runs(entries, factor * channels))
    if (rank := dense_rank(matrix, modulus)) != len(kept):
        recipe.place.reject(f"to close this part takes rank {len(kept)}, and it has rank {rank}")
    return part.with_lines(side, list(basis.values()))


def _runs(entries: Sequence[int], length: int) -> Iterator[Sequence[int]]:
    return (entries[start : start + length] for start in range(0, len(entries), length))


def _primes(number: int) -> Iterator[int]:
    """Its prime factors, which spell a long product in few powers. 0 is its own factor."""
    for divisor in range(2, number):
        while number % divisor == 0:
            number //= divisor
            yield divisor
    yield number


def _allowance(evidence: Blocks, about: Matricization[Subject]) -> int:
    network = evidence.network
    return prices.block_allowance(count_given(network.weights), network.inputs)


BLOCKS = Rule(read_blocks, blocks, _allowance)
