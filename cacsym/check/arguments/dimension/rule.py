"""A narrow shallow network has too few parameters to follow a network in all its directions."""

from collections.abc import Mapping
from dataclasses import replace

from cacsym.check import limits, prices
from cacsym.check.arguments.contraction.evidence import Minor, read_probed, smaller_sizes
from cacsym.check.arguments.contraction.rule import allowance, contract_minor
from cacsym.check.arguments.points.rule import LEBESGUE_MPOLY_ZERO_SET
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.linear import dense_rank
from cacsym.check.engine.tensors import Axis, Tensor, contract, hold_tensors, release_tensors
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import Subject, as_tensors


def read_dimension(field: Field, about: Matricization[Subject]) -> Minor:
    """The network at a witness, with probes. Its one variable numbers the samples."""
    field.only("rule", "modulus", "seed", "sizes", "samples", "order")
    if about.network.weights is not None:
        field.reject("counting dimensions says nothing about given weights")
    network = as_tensors(about.network, field)
    if "sizes" in field:
        network = replace(network, sizes=smaller_sizes(field["sizes"], network))
    samples = field["samples"].integer(2)
    field["samples"].limit(samples, limits.MAX_MINOR, "rows in a dense minor")
    return read_probed(field, network, [samples], [0] * network.inputs)


def width_from_dimension(minor: Minor, about: Matricization[Subject]) -> AtLeast:
    inputs = about.network.inputs  # the last tensors and arrays are their probes
    rank = dense_rank(_jacobian(minor, inputs), minor.modulus)
    in_a_term = 1 + sum(probes.shape[1] - 1 for probes in minor.arrays[-inputs:])
    premises = about.valid, Fact("minor_modulo_prime", modulus=minor.modulus)
    found = Fact("jacobian_rank", *premises, rank=rank)
    bound = Product.of(-(-rank // in_a_term))
    return AtLeast("dimension_bound", found, LEBESGUE_MPOLY_ZERO_SET, bound=bound, term=in_a_term)


def _jacobian(minor: Minor, probes: int) -> list[list[int]]:
    """For each weight, the derivative of each sample. The tensors that share an array add up."""
    (sample,) = minor.variables
    samples, arrays = minor.sizes[sample], minor.arrays[:-probes]
    weights = sum(array.entries for array in arrays)
    meter.hold(weights * samples)
    meter.spend(prices.matricizing(1, weights, samples))
    rows = [[[0] * samples for _ in range(array.entries)] for array in arrays]
    gradients = _gradients(minor)
    for number, (array, indices) in enumerate(minor.tensors[:-probes]):
        sizes: dict[Axis, int] = {i: minor.sizes[i] for i in indices if minor.sizes[i] > 1}
        meter.spend(prices.scanning(arrays[array].entries * samples))
        shape = [minor.sizes[index] for index in indices]
        places = Tensor.of(indices, shape, range(len(rows[array])), Integers()).entries
        gradient = gradients[number]
        starts, along = gradient.offsets(sizes, {sample: samples})
        for place, start in zip(places, starts, strict=True):
            row = zip(rows[array][place], along, strict=True)
            rows[array][place] = [x + gradient.entries[start + k] for x, k in row]
    return [row for of_array in rows for row in of_array]


def _gradients(minor: Minor) -> Mapping[int, Tensor[int]]:
    """For each tensor, the samples' derivatives by its entries: the product of all the others.

    A gradient is constant along an axis that it lacks. This contracts the network, and then goes
    back through the order: an operand's gradient is that of the product, times the other operand.
    """
    integers, (sample,) = Integers(minor.modulus), minor.variables
    operands: list[tuple[Tensor[int], Tensor[int]]] = []

    def noting(left: Tensor[int], right: Tensor[int], keep: set[Axis]) -> Tensor[int]:
        hold_tensors(left, right)
        operands.append((left, right))
        return contract(left, right, keep)

    contract_minor(minor, integers, noting)
    ones = Tensor({sample: minor.sizes[sample]}, [1] * minor.sizes[sample], integers)
    gradients = {len(minor.tensors) + len(minor.order) - 1: ones}
    for number, (i, j) in reversed(list(enumerate(minor.order, len(minor.tensors)))):
        (left, right), above = operands.pop(), gradients.pop(number)
        gradients[i] = contract(above, right, {sample, *left.sizes})
        gradients[j] = contract(above, left, {sample, *right.sizes})
        hold_tensors(gradients[i], gradients[j])
        release_tensors(left, right)
    return gradients


DIMENSION = Rule(read_dimension, width_from_dimension, allowance)
