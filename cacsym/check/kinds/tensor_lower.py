"""What the kinds `rank` and `capacity` share on a tensor network: a rank from below."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.read.fields import Field
from cacsym.check.read.partitions import read_partition
from cacsym.check.read.tensor_evidence import budget_for, read_lower
from cacsym.check.read.tensors import read_tensor_network
from cacsym.check.rules.contraction_minor import contraction_minor
from cacsym.check.rules.flow_bound import flow_bound
from cacsym.check.rules.generic_rank import rank_in_scope
from cacsym.check.rules.network_is_valid import network_is_valid
from cacsym.check.rules.purity_bound import purity_bound
from cacsym.check.values.circuits import Partition
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.purity import Purity
from cacsym.check.values.tensor_evidence import Flow, Minor, NoEvidence, TensorLower
from cacsym.check.values.tensors import TensorNetwork


class Matricization(NamedTuple):
    """With the evidence for its rank from below."""

    network: TensorNetwork
    partition: Partition
    lower: TensorLower


def read_matricization(
    certificate: Field, parameter: str, partition: Field
) -> tuple[Matricization, Budget]:
    network = read_tensor_network(certificate, parameter)
    evidence = certificate["evidence"].only("weights", "lower", "upper")
    rows = read_partition(partition, network)
    lower = read_lower(evidence["lower"], network, rows)
    return Matricization(network, rows, lower), budget_for(network, lower)


def derive_lower(matricization: Matricization) -> tuple[Fact, AtLeast]:
    """That the network is valid, and a lower bound on the rank for the weights of the claim."""
    network, partition, lower = matricization
    valid = network_is_valid(network)
    match lower:
        case Flow():
            return valid, rank_in_scope(network, flow_bound(network, partition, lower, valid))
        case Minor():
            at_point = contraction_minor(network, partition, lower, valid)
            return valid, rank_in_scope(network, at_point)
        case Purity():
            return valid, purity_bound(lower, valid)
        case NoEvidence():
            return valid, AtLeast("rank_is_not_negative", valid, bound=Product.of(0))


def how_far(lower: TensorLower, least: AtLeast, most: AtMost) -> list[str]:
    """Marks a lower bound that is not exact, and that a larger contraction might raise."""
    if isinstance(lower, NoEvidence):
        return ["Nothing was contracted for it."]
    if isinstance(lower, Minor) and not lower.whole and least.bound != most.bound:
        return ["Only a part of the network was contracted for it."]
    return []
