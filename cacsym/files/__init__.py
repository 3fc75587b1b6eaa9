"""Users' files in, and network files out. Every number is read exactly."""

from cacsym.files.graphs import from_networkx, to_networkx
from cacsym.files.load import load_network, save_network
from cacsym.files.tensors.boltzmann import belief_network, boltzmann_machine

__all__ = [
    "belief_network",
    "boltzmann_machine",
    "from_networkx",
    "load_network",
    "save_network",
    "to_networkx",
]
