"""A file's model, checked by onnx, in a recent opset, and with only the nodes that count."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import onnx
from google.protobuf.message import DecodeError
from onnx import NodeProto, TensorProto, helper

from cacsym.errors import InputError
from cacsym.feedforward.blame import blaming
from cacsym.feedforward.from_onnx.operators import CONSTANT_OPERATORS, OPERATORS, attributes
from cacsym.meter import Meter

#: Older models are converted to the first. Past the last, an operator may mean something else.
OLDEST_OPSET, NEWEST_OPSET = 18, min(29, onnx.defs.onnx_opset_version())
MAX_ENTRIES = 2**25
FLOATS = ("FLOAT", "DOUBLE", "FLOAT16", "BFLOAT16")
_INTEGERS = ("BOOL", *(f"{sign}INT{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)))
_ML_OPERATORS = ("Scaler", "ZipMap")
_ATTRIBUTES = {
    **CONSTANT_OPERATORS,
    **{name: operator.attributes for name, operator in OPERATORS.items()},
    "ZipMap": "classlabels_int64s classlabels_strings",
}
#: Of a classifier's outputs, the one that is no label.
_PROBABILITIES = ("probabilities", "output_probability")


class Model(NamedTuple):
    nodes: Sequence[NodeProto]
    weights: Sequence[TensorProto]
    opsets: dict[str, int]
    input: str
    element: int  #: the input's element type
    shape: tuple[int, ...]  #: the input's, where a first axis of any size has size 1
    batch: int | None  #: the size of the axis that may be a batch, or None for any size
    output: str


def read_model(data: bytes) -> Model:
    try:
        model = onnx.ModelProto.FromString(data)
    except DecodeError:
        raise InputError("expected an ONNX model, found a damaged or another file") from None
    if model.graph.sparse_initializer:
        raise InputError("sparse initializers are not read; store the weights as dense tensors")
    given, output = _input(model.graph), _output(model.graph)
    element, (shape, batch) = given.type.tensor_type.elem_type, _shape(given)
    require_type(f"the input {given.name!r:.60}", element, FLOATS)
    nodes, opsets = needed(model.graph.node, output), _opsets(model)
    for node in nodes:
        with blaming(describe(node)):
            _require_understood(node, model.functions)
    if nodes and nodes[-1].op_type == "ZipMap" and nodes[-1].input:
        output = nodes.pop().input[0]  # it only labels the probabilities
    read = {name for node in nodes for name in node.input}
    weights, meter = [each for each in model.graph.initializer if each.name in read], entry_meter()
    for tensor in weights:
        _require_numbers(tensor)
        meter.pay(abs(prod(tensor.dims)))

    with blaming("the model is not valid ONNX"):
        fixed = helper.make_tensor_value_info(given.name, element, shape)
        graph = helper.make_graph(nodes, "needed", [fixed], [], weights)
        imports = [helper.make_opsetid(*entry) for entry in opsets.items()]
        model = helper.make_model(graph, opset_imports=imports)
        onnx.checker.check_model(model)
    if opsets[""] < OLDEST_OPSET:
        with blaming(f"converting opset {opsets['']} to {OLDEST_OPSET}"):
            model.graph.output.add().name = output
            model = _converted(model)
        opsets[""], output = OLDEST_OPSET, model.graph.output[0].name
    nodes, weights = list(model.graph.node), list(model.graph.initializer)
    return Model(nodes, weights, opsets, given.name, element, shape, batch, output)


def needed(nodes: Sequence[NodeProto], output: str) -> list[NodeProto]:
    """The nodes that the output depends on. ONNX lists each after those that it reads."""
    wanted, found = {output}, []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(filter(None, node.input))
            found.append(node)
    return found[::-1]


def entry_meter() -> Meter:
    return Meter(
        MAX_ENTRIES,
        f"the model's tensors pass the limit of {MAX_ENTRIES:,} entries; "
        "use a smaller model, or export it for a batch of one",
    )


def require_type(what: str, element: int, names: Sequence[str] = FLOATS + _INTEGERS) -> None:
    known = element in TensorProto.DataType.values()
    if (name := TensorProto.DataType.Name(element) if known else element) not in names:
        raise InputError(
            f"{what} has the element type {name}, which is not read. These are: {', '.join(names)}"
        )


def describe(node: NodeProto) -> str:
    return f"the operator {node.op_type!r:.60} at node {node.name or node.output[0]!r:.60}"


def _converted(model: onnx.ModelProto) -> onnx.ModelProto:
    """The model in `OLDEST_OPSET`. A Pad's 0 is left out, as onnx may give it the wrong type."""
    old_pads = (node for node in model.graph.node if node.op_type == "Pad" and len(node.input) == 1)
    with_zeros = {node.output[0] for node in old_pads if not attributes(node).get("value")}
    converted = onnx.version_converter.convert_version(model, OLDEST_OPSET)
    for node in converted.graph.node:
        if node.output[0] in with_zeros:
            del node.input[2:]
    return converted


def _input(graph: onnx.GraphProto) -> onnx.ValueInfoProto:
    """The graph's one input that is no weight: old files list their weights as inputs too."""
    weights = {tensor.name for tensor in graph.initializer}
    inputs: list[onnx.ValueInfoProto] = [
        entry for entry in graph.input if entry.name not in weights
    ]
    if len(inputs) != 1:
        raise InputError(f"expected an ONNX model with one input, found {len(inputs)}")
    return inputs[0]


def _shape(given: onnx.ValueInfoProto) -> tuple[tuple[int, ...], int | None]:
    sides, batch = [side.dim_value for side in given.type.tensor_type.shape.dim], 1
    if len(sides) > 1:
        batch, sides[0] = sides[0], max(sides[0], 1)
    if not sides or min(sides) < 1:
        raise InputError(
            f"the input {given.name!r:.60} must be a tensor of a fixed shape, but for its batch"
        )
    return tuple(sides), batch if batch > 0 else None


def _output(graph: onnx.GraphProto) -> str:
    names: list[str] = [entry.name for entry in graph.output]
    chosen = [name for name in names if name in _PROBABILITIES] or names
    if len(chosen) != 1:
        raise InputError(f"expected an ONNX model with one output, found {names!r:.200}")
    return chosen[0]


def _opsets(model: onnx.ModelProto) -> dict[str, int]:
    """The version of each domain. Where the model names several, the highest counts."""
    versions = [entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")]
    if not versions and any(not node.domain for node in model.graph.node):
        raise InputError("the model does not say which opset it uses")
    if not 1 <= (version := max(versions, default=OLDEST_OPSET)) <= NEWEST_OPSET:
        raise InputError(
            f"opset {version} is not read; export the model with opset {NEWEST_OPSET} or below"
        )
    return {"": version, "ai.onnx.ml": 1}


def _require_understood(node: NodeProto, functions: Sequence[onnx.FunctionProto]) -> None:
    if (name := node.op_type) not in _ATTRIBUTES:
        raise InputError(f"it is not read. These are: {', '.join(sorted(OPERATORS))}")
    if node.domain == "ai.onnx":
        node.domain = ""
    is_redefined = any((each.domain, each.name) == (node.domain, name) for each in functions)
    if is_redefined or node.domain != ("ai.onnx.ml" if name in _ML_OPERATORS else ""):
        raise InputError(f"the model defines it by itself, in the domain {node.domain!r:.60}")
    for attribute in node.attribute:
        if attribute.name not in _ATTRIBUTES[name].split():
            raise InputError(f"its attribute {attribute.name!r:.60} is not read")
        if attribute.HasField("t"):
            _require_numbers(attribute.t)


def _require_numbers(tensor: TensorProto) -> None:
    if tensor.data_location == TensorProto.EXTERNAL:
        raise InputError(
            f"the weights {tensor.name!r:.60} are in an external data file, which is not followed; "
            "export the model with external_data=False"
        )
    require_type(f"the tensor {tensor.name!r:.60}", tensor.data_type)
