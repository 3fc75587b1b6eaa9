"""The shapes of the network fit together. Reading makes no subject whose shapes do not."""

from cacsym.check.values.facts import Fact
from cacsym.check.values.tensors import Subject, TensorNetwork


def network_is_valid(subject: Subject) -> Fact:
    if isinstance(subject, TensorNetwork):
        return Fact("tensor_network_is_valid", N=subject.inputs)
    return Fact("network_is_valid", N=subject.inputs, y=subject.y)
