"""The rank at one point of a tensor network's weight space, by contracting it in pairs."""

from collections.abc import Callable

from cacsym.check import prices
from cacsym.check.arguments.contraction.evidence import Minor, read_minor
from cacsym.check.arguments.points.rule import AtLeastGenerically, rank_at_weights
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.plans import run_summing_early
from cacsym.check.engine.tensors import Axis, Tensor, contract
from cacsym.check.network.matricizations import Matricization, read_name
from cacsym.check.network.tensors import Subject, TensorNetwork
from cacsym.check.network.weights import count_given

CONTRACTION_MINOR = Fact("contraction_minor")


def contraction_minor(minor: Minor, about: Matricization[TensorNetwork]) -> AtLeast:
    """The minor's rank, as a bound on that of the matricization.

    An index that both sides read makes the matrix block diagonal, so the blocks' ranks add.
    """
    integers = Integers(minor.modulus)
    tensor = contract_minor(minor, integers)
    sides: dict[Axis, set[object]] = {index: set() for index in tensor.sizes}
    for variable, index in enumerate(minor.variables):
        sides.get(index, set()).add(about.partition.pattern(variable, 1))
    both, rows, columns = (
        {index: size for index, size in tensor.sizes.items() if sides[index] == group}
        for group in ({"row", "column"}, {"row"}, {"column"})
    )
    rank = Product.of(integers.rank(tensor, both, rows, columns))
    caveat = "" if minor.whole else "Only a part of the network was contracted for it."
    lemma, modulus = CONTRACTION_MINOR, minor.modulus
    return rank_at_weights(about, lemma, rank, modulus, caveat=caveat, found=minor)


def contract_minor(
    minor: Minor,
    integers: Integers,
    multiply: Callable[[Tensor[int], Tensor[int], set[Axis]], Tensor[int]] = contract,
) -> Tensor[int]:
    """The tensor over the indices that the variables read."""

    def load(number: int) -> Tensor[int]:
        array, indices = minor.tensors[number]
        shape = [minor.sizes[index] for index in indices]
        return integers.load(minor.arrays[array], indices, shape, fixed=minor.fixed)

    axes = [tensor.indices for tensor in minor.tensors]
    return run_summing_early(minor.order, axes, load, multiply, minor.variables)


def contraction_is_lossless(
    place: Place, about: Matricization[TensorNetwork], rank: AtLeast
) -> AtMost:
    minor, given = rank.found, about.network.weights
    if not (isinstance(minor, Minor) and minor.whole and minor.modulus is None and given):
        place.reject("only a whole contraction of given weights, with no modulus, is lossless")
    return AtMost("contraction_is_lossless", rank, CONTRACTION_MINOR, bound=rank.bound)


def rank_is_not_negative(place: Place, about: Matricization[TensorNetwork]) -> AtLeast:
    """The bound 0, for a network that is too costly to contract."""
    zero, caveat = Product.of(0), "Nothing was contracted for it."
    return AtLeastGenerically("rank_is_not_negative", about.valid, bound=zero, caveat=caveat)


def allowance(minor: Minor, about: Matricization[Subject]) -> int:
    """What a rule that contracts this minor may spend."""
    return prices.allowance(count_given(about.network.weights), len(minor.tensors))


CONTRACTION = Rule(read_minor, contraction_minor, allowance)
LOSSLESS_CONTRACTION = Rule(read_name, contraction_is_lossless)
NO_CONTRACTION = Rule(read_name, rank_is_not_negative)
