"""The shallow network that computes the same function as a given one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cacsym.compute.equality import same_function
from cacsym.compute.evaluate import weighted_convnet
from cacsym.compute.expansion import WAY_ROUND, Expansion
from cacsym.compute.symbols import Symbols, fewest_terms
from cacsym.errors import CacsymError, LimitError
from cacsym.files import tree
from cacsym.files.memory import collector_paused
from cacsym.network import circuit
from cacsym.network.circuit import Network, shallow_network
from cacsym.network.convnet import Convnet
from cacsym.network.matrices import RationalMatrix


@collector_paused()
def flatten(network: Network) -> Network:
    """A circuit multiplied out, with all its outputs. The cost follows the result's weights."""
    net = weighted_convnet(network, "flatten")
    if network.inputs >= (most := min(circuit.MAX_MATRICES, tree.MAX_NODES // 2)):
        raise LimitError(f"flatten's limit is {most - 1:,} inputs; {WAY_ROUND}")
    symbols, matrices = _narrowest(net)
    top, *leaves = matrices
    by_variable = [leaves[p] for p in _positions(network)]
    shallow = replace(shallow_network(top, *by_variable), y=network.y, features=network.features)
    if not same_function(network, shallow, symbols):
        raise CacsymError("a fault in cacsym, please report it: the flattened network differs")
    return shallow


def _positions(network: Network) -> Sequence[int]:
    """For each variable, its leaf's position from the left."""
    positions = range(network.inputs)
    return sorted(positions, key=(network.variables or positions).__getitem__)


def _narrowest(net: Convnet) -> tuple[Symbols, list[RationalMatrix]]:
    """The symbols that give the narrower shallow network, and that network's matrices.

    They are those that suit generic weights, unless vanishing terms favour the leaves' own
    channels.
    """
    planned, plain = fewest_terms(net), Symbols(frozenset(), None)
    try:
        best = planned, Expansion(net, planned).matrices()
    except LimitError:
        if planned == plain:
            raise
        return plain, Expansion(net, plain).matrices()
    if planned != plain:
        with suppress(LimitError):
            matrices = Expansion(net, plain).matrices()
            if len(matrices[1]) < len(best[1][1]):
                return plain, matrices
    return best
