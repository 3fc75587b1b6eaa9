"""A Koszul flattening is linear in the tensor, and has a small rank for a product of vectors."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from cacsym.check import limits, prices
from cacsym.check.arguments.contraction.evidence import Minor, read_probed
from cacsym.check.arguments.contraction.rule import allowance, contract_minor
from cacsym.check.arguments.points.rule import rank_in_scope, scope_in_words
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.table import Rule
from cacsym.check.engine.integers import Integers
from cacsym.check.engine.linear import dense_rank
from cacsym.check.engine.tensors import Sizes, Tensor
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import Subject, as_tensors


def read_koszul(field: Field, about: Matricization[Subject]) -> Minor:
    """The network with probes, as a tensor of three variables. The first numbers the slices."""
    field.only("rule", "modulus", "seed", "groups", "shape", "order")
    network = as_tensors(about.network, field)
    groups = [group.integer(0, 2) for group in field["groups"].items(network.inputs)]
    if len(set(groups)) < 3:
        field["groups"].reject("each of the three groups needs a variable")
    first, *others = field["shape"].items(3)
    if (slices := first.integer(3, limits.MAX_SLICES)) % 2 == 0:
        first.expected("an odd number")
    sides = [side.integer(1) for side in others]
    lines = comb(slices, slices // 2) * max(sides)
    field["shape"].limit(lines, limits.MAX_MINOR, "rows in a dense minor")
    return read_probed(field, network, (slices, *sides), groups)


def width_from_koszul(minor: Minor, about: Matricization[Subject]) -> AtLeast:
    slices, *sides = (minor.sizes[index] for index in minor.variables)
    tensor = contract_minor(minor, Integers(minor.modulus))
    meter.spend(prices.matricizing(1, *(comb(slices, slices // 2) * side for side in sides)))
    rank = dense_rank(_flattening(tensor, minor), minor.modulus)

    point = "witness's" if about.network.weights is None else "given"
    premises = about.valid, Fact("minor_modulo_prime", modulus=minor.modulus)
    found = AtLeast("koszul_rank", *premises, bound=Product.of(rank), slices=slices, point=point)
    divisor = comb(slices - 1, slices // 2)
    return AtLeast(
        "koszul_bound",
        rank_in_scope(about.network, found),
        bound=Product.of(-(-rank // divisor)),
        slices=slices,
        divisor=divisor,
        scope=scope_in_words(about.network),
    )


def _flattening(tensor: Tensor[int], minor: Minor) -> Iterator[list[int]]:
    """With 2q + 1 slices, blocks have a set U of q slices as their row, and one of q + 1 as their
    column. If that is U with slice i, the block is that slice, negated for each member below i."""
    axes: list[Sizes] = [{index: minor.sizes[index]} for index in minor.variables]
    slices, down, across = tensor.offsets(*axes)
    numbers, q, entries = range(len(slices)), len(slices) // 2, tensor.entries
    for smaller in combinations(numbers, q):
        added = [set(larger).difference(smaller) for larger in combinations(numbers, q + 1)]
        for j in down:
            row = []
            for i, *more in added:
                sign = 0 if more else (-1) ** sum(member < i for member in smaller)
                row += [sign * entries[slices[i] + j + k] for k in across]
            yield row


KOSZUL = Rule(read_koszul, width_from_koszul, allowance)
