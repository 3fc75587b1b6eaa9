"""Users' files in, and network files out. Every number is read exactly."""

from cacsym.files.graphs import from_networkx, to_networkx
from cacsym.files.load import load_network, save_network

__all__ = ["from_networkx", "load_network", "save_network", "to_networkx"]
