"""A network with few entries, as the network that has its whole tensor and nothing else.

The two have one tensor, so whatever a rule proves about the second holds for the first.
"""

from collections.abc import Iterator
from functools import cache
from math import prod
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.engine.matrices import Row, StoredMatrix
from cacsym.check.engine.nonzeros import SparseTensor, contract_sparse
from cacsym.check.engine.plans import Order, read_order, run
from cacsym.check.network.tensors import PlacedArray, Subject, TensorNetwork, as_tensors
from cacsym.check.network.weights import count_given


class Restated(NamedTuple):
    """The network that the evidence is about."""

    network: Subject
    valid: Fact  #: that its shapes fit together, and that it has the subject's tensor
    allowance: int = 0  #: for writing it out


def as_evidence_has_it(subject: Subject, evidence: Field) -> Restated:
    """The subject itself, unless the evidence has `written_out`."""
    if "written_out" in evidence:
        return _written_out(evidence["written_out"], subject)
    return Restated(subject, subject.valid)


def _written_out(field: Field, subject: Subject) -> Restated:
    """Variable v reads index v, which is axis v of the one tensor.

    Its entries are computed, and paid for, when a rule first reads them.
    """
    network = as_tensors(subject, field.only("order"))
    if (weights := network.weights) is None or weights.exponentials:
        field.reject("only a network with given, rational weights can be written out")
    order, shape, count = read_order(field["order"], len(network.tensors)), [], 1
    for size in network.variable_sizes():
        shape.append(size)
        field.limit(count := count * size, limits.MAX_WRITTEN_OUT, "entries to write out")
    denominators = network.denominators()
    bits = sum(map(int.bit_length, denominators))
    field.limit(bits, limits.MAX_DENOMINATOR_BITS, "bits in the denominators")

    entries, columns = cache(lambda: _entries(network, order, count)), shape[-1]

    def rows() -> Iterator[Row]:
        every = entries()
        return (list(enumerate(every[at : at + columns])) for at in range(0, count, columns))

    height, axes = count // columns, tuple(range(len(shape)))
    matrix = StoredMatrix((height, columns), rows, range(height), prices.copying(count))
    whole = weights._replace(matrices=(matrix,), denominators=(prod(denominators),))
    return Restated(
        TensorNetwork(tuple(shape), axes, (PlacedArray(0, axes),), whole),
        Fact("written_out", subject.valid, Fact("contraction_in_pairs"), entries=count),
        prices.writing_allowance(count_given(weights), len(network.tensors)),
    )


def _entries(network: TensorNetwork, order: Order, count: int) -> list[int]:
    """The numerators, over the product of all the tensors' denominators."""

    def load(number: int) -> SparseTensor:
        tensor = network.tensors[number]
        array = network.given.matrices[tensor.array]
        return SparseTensor.load(array, tensor.indices, network.shape(tensor))

    axes = [tensor.indices for tensor in network.tensors]
    whole = run(order, axes, load, contract_sparse, network.variables)
    entries = whole.in_full(network.variables, count)
    meter.hold(count * whole.words)
    return entries
