"""Feed-forward networks with activations: one hidden layer is universal, but may have to be wide.

NumPy, Lark and FLINT load only when a function needs them.
"""

from cacsym.feedforward.evaluation import evaluate
from cacsym.feedforward.network import FeedForward, Layer, sawtooth
from cacsym.feedforward.provers import approximate, pieces
from cacsym.feedforward.segments import Piece, linear_pieces
from cacsym.feedforward.storage import load_feedforward, save_feedforward

__all__ = [
    "FeedForward",
    "Layer",
    "Piece",
    "approximate",
    "evaluate",
    "linear_pieces",
    "load_feedforward",
    "pieces",
    "save_feedforward",
    "sawtooth",
]
