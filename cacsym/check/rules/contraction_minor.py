"""The rank at one point of a tensor network's weight space, by contracting it in pairs."""

from collections import Counter

from cacsym.check.arithmetic.contraction import ONE, Contractor, Dense
from cacsym.check.arithmetic.products import Product
from cacsym.check.refusals import Place
from cacsym.check.values.circuits import Partition
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.tensor_evidence import Minor, TensorLower
from cacsym.check.values.tensors import TensorNetwork

CONTRACTION_MINOR = Fact("contraction_minor")


def contraction_minor(
    network: TensorNetwork, partition: Partition, minor: Minor, valid: Fact
) -> AtLeast:
    """An index that both sides read makes the matrix block diagonal, so the blocks' ranks add."""
    contractor = Contractor(minor.sizes, minor.modulus)
    tensor = _contract(minor, contractor)
    sides: dict[int, set[object]] = {index: set() for index in tensor.strides}
    for variable, index in enumerate(minor.variables):
        sides.get(index, set()).add(partition.pattern(variable, 1))
    groups = {"row", "column"}, {"row"}, {"column"}
    both, rows, columns = ([i for i in sides if sides[i] == group] for group in groups)
    rank = Product.of(contractor.rank(tensor, both, rows, columns))

    premises = [valid, CONTRACTION_MINOR]
    if minor.modulus is not None:
        premises.append(Fact("minor_modulo_prime", modulus=minor.modulus))
    point = "witness's" if network.weights is None else "given"
    return AtLeast("rank_at_weights", *premises, bound=rank, point=point)


def contraction_is_lossless(
    network: TensorNetwork, lower: TensorLower, rank: AtLeast, place: Place
) -> AtMost:
    """`rank` is what `lower` proves."""
    if not (isinstance(lower, Minor) and lower.whole and lower.modulus is None and network.weights):
        place.reject("only a whole contraction of given weights, with no modulus, is lossless")
    return AtMost("contraction_is_lossless", rank, CONTRACTION_MINOR, bound=rank.bound)


def _contract(minor: Minor, contractor: Contractor) -> Dense:
    """An index is summed as soon as no other tensor has it, unless a variable reads it."""
    holders = Counter(minor.variables)
    holders.update(index for tensor in minor.tensors for index in set(tensor.indices))
    products: dict[int, Dense] = {}

    def multiply(left: Dense, right: Dense) -> Dense:
        indices = [*left.strides, *right.strides]
        holders.subtract(indices)
        product = contractor.multiply(left, right, {index for index in indices if holders[index]})
        holders.update(product.strides.keys())
        return product

    def take(number: int) -> Dense:
        if number in products:
            return products.pop(number)
        array, indices = minor.tensors[number]
        tensor = contractor.load(minor.arrays[array], indices, minor.fixed)
        return multiply(tensor, ONE) if any(holders[i] == 1 for i in tensor.strides) else tensor

    for number, (left, right) in enumerate(minor.order, len(minor.tensors)):
        products[number] = multiply(take(left), take(right))
    return take(len(minor.tensors) + len(minor.order) - 1)
