"""The shapes of the network fit together. Reading makes no `Circuit` whose shapes do not."""

from cacsym.check.values.circuits import Circuit
from cacsym.check.values.facts import Fact


def network_is_valid(circuit: Circuit) -> Fact:
    return Fact("network_is_valid", N=circuit.inputs, y=circuit.y)
