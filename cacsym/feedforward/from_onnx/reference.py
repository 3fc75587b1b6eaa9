"""A graph's outputs by onnx's reference evaluator, in double precision."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper
from onnx.reference import ReferenceEvaluator
from onnx.reference.ops.op_pool_common import CommonPool

from cacsym.feedforward.blame import blaming
from cacsym.feedforward.floats import Floats
from cacsym.feedforward.from_onnx.graph import Graph


class MaxPool(CommonPool):
    """By the code of onnx's other pools. Its own MaxPool misplaces the padding at stride 1."""

    op_domain = ""

    def _run(self, x: Floats, storage_order: int = 0, **window: Any) -> Any:  # type: ignore[override]
        return super()._run("MAX", 0, x, **window)  # type: ignore[no-untyped-call]


def evaluator(graph: Graph) -> Callable[[Floats], Floats]:
    """A function from inputs, one a row, to their outputs. It runs them in the graph's batches."""
    read = {name for node in graph.nodes for name in node.input}
    constants = {name: graph.widened(name) for name in graph.constants if name in read}
    shape, axis = graph.tensors[graph.input].shape, graph.tensors[graph.output].batch_axis
    before = prod(graph.tensors[graph.output].shape[: axis or 0])

    def outputs(points: Floats) -> Floats:
        rows: list[Floats] = []
        with blaming("running the model in onnx's reference evaluator"):
            nodes = list(map(_in_double_precision, graph.nodes))
            proto = helper.make_graph(nodes, "layers", [], [])
            reference = ReferenceEvaluator(proto, graph.opsets, new_ops=[MaxPool])
            for start in range(0, len(points), graph.batch):
                batch = {graph.input: np.resize(points[start : start + graph.batch], shape)}
                [result] = map(np.asarray, reference.run([graph.output], constants | batch))
                rows += map(np.ravel, result.reshape(before, graph.batch, -1).swapaxes(0, 1))
        return np.array(rows[: len(points)])

    return outputs


def _in_double_precision(node: NodeProto) -> NodeProto:
    if node.op_type != "Cast":
        return node
    return helper.make_node("Cast", node.input, node.output, to=TensorProto.DOUBLE)
