"""ONNX files. Only what is understood is read, and each reading is held against the file.

onnx checks the file and converts old opsets (`model`), and works out the shapes and constants
(`graph`). Then the `operators` make dense layers, which must agree with onnx's `reference`.
"""

from cacsym.errors import InputError
from cacsym.feedforward.comparison import compare
from cacsym.feedforward.network import FeedForward


def read_onnx(data: bytes) -> FeedForward:
    """The function that the file's model computes for one input of a batch."""
    try:
        from cacsym.feedforward.from_onnx.model import read_model
    except ModuleNotFoundError as error:
        raise InputError(
            f"ONNX needs cacsym's extra onnx: in a clone, pip install '.[onnx]' ({error})"
        ) from None
    from cacsym.feedforward.from_onnx.graph import Graph
    from cacsym.feedforward.from_onnx.reference import evaluator

    model = read_model(data)
    graph = source = Graph(model, model.batch or 1)
    if model.batch is None:
        try:
            source = Graph(model, 2)
        except InputError:
            pass  # only a batch of one fits, as after a Reshape to (1, -1)
        else:
            source.require_batch()
    network = graph.lower()
    compare(network, evaluator(source), "onnx's reference evaluator")
    return network
