"""ONNX files, as PyTorch and skl2onnx write them. The first axis of the input is the batch."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from cacsym.errors import InputError, LimitError
from cacsym.feedforward.lowering import Forms, Lowering, Numbers, Window
from cacsym.feedforward.network import FeedForward

#: Of a classifier's outputs, the one that is no label.
_PROBABILITIES = ("probabilities", "output_probability")
_FLOAT, _DOUBLE = 1, 11  # ONNX's numbers for these types


class _Node(NamedTuple):
    """What an operator needs beside its operands."""

    lowering: Lowering
    attributes: dict[str, Any]
    batch: int  #: the size that the file fixes, where ours is 1
    opset: int


def read_onnx(data: bytes) -> FeedForward:
    try:
        import onnx
        from google.protobuf.message import DecodeError
    except ImportError:
        raise InputError(
            "ONNX needs cacsym's extra onnx: in a clone, pip install '.[onnx]'"
        ) from None
    try:
        model = onnx.ModelProto.FromString(data)
    except DecodeError:
        raise InputError("expected an ONNX model, found a damaged or another file") from None
    graph = model.graph
    opset = max((entry.version for entry in model.opset_import if entry.domain == ""), default=13)
    values = {tensor.name: _array(tensor) for tensor in graph.initializer}
    name, shape, batch = _input([entry for entry in graph.input if entry.name not in values])
    lowering, output = Lowering(shape), _output([entry.name for entry in graph.output])
    values[name], depths = lowering.inputs, {name: 0}

    for node in _needed(graph.node, output):
        try:
            if any(depths[n] != len(lowering.layers) for n in node.input if n in depths):
                raise InputError("it reads past an activation; only a chain of layers is read")
            operands = [values[n] if n else None for n in node.input]
            attributes = {a.name: _attribute(a) for a in node.attribute}
            result = _operator(node)(_Node(lowering, attributes, batch, opset), *operands)
        except (InputError, LimitError) as error:
            raise type(error)(f"{_describe(node)}: {error}") from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"{_describe(node)}: it is malformed: {error!r}") from None
        values[node.output[0]] = np.asarray(result)
        if _varies(result):
            depths[node.output[0]] = len(lowering.layers)
    if depths.get(output) != len(lowering.layers):
        raise InputError(f"the output {output!r} is not computed from the input")
    return lowering.network(values[output])


def _describe(node: Any) -> str:
    return f"the operator {node.op_type!r:.60} at node {node.name or node.output[0]!r:.60}"


def _input(inputs: Sequence[Any]) -> tuple[str, list[int], int]:
    """Its name, its shape for a batch of one, and the size of the batch in the file."""
    if len(inputs) != 1:
        raise InputError(f"expected an ONNX model with one input, found {len(inputs)}")
    sides = [side.dim_value for side in inputs[0].type.tensor_type.shape.dim]
    batch, shape = (sides[0], [1, *sides[1:]]) if len(sides) > 1 else (1, sides)
    if not shape or min(shape) < 1:
        raise InputError(f"the input {inputs[0].name!r} needs a fixed shape, but for its batch")
    return inputs[0].name, shape, batch


def _output(names: list[str]) -> str:
    chosen = [name for name in names if name in _PROBABILITIES] or names
    if len(chosen) != 1:
        raise InputError(f"expected an ONNX model with one output, found {names}")
    return chosen[0]


def _needed(nodes: Sequence[Any], output: str) -> list[Any]:
    """The nodes that the output depends on. ONNX lists each after those that it reads."""
    wanted, needed = {output}, []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(filter(None, node.input))
            needed.append(node)
    return needed[::-1]


def _array(tensor: Any) -> Numbers:
    from onnx import TensorProto, numpy_helper

    if tensor.data_location == TensorProto.EXTERNAL:
        raise InputError(
            f"the weights {tensor.name!r:.60} are in an external data file, which is not followed; "
            "export the model with external_data=False"
        )
    try:
        array: Numbers = numpy_helper.to_array(tensor)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the weights {tensor.name!r:.60} are damaged: {error}") from None
    if array.dtype.kind in "cOSU":
        raise InputError(f"the weights {tensor.name!r:.60} are not real numbers")
    return array if array.dtype.kind in "biu" else array.astype(np.float64)


def _attribute(attribute: Any) -> Any:
    from onnx import TensorProto, helper

    value = helper.get_attribute_value(attribute)
    return _array(value) if isinstance(value, TensorProto) else value


def _varies(value: Any) -> bool:
    """Whether it depends on the input."""
    return bool(np.asarray(value).dtype == object)


def _operator(node: Any) -> Callable[..., Any]:
    if node.op_type not in _OPERATORS or node.domain not in ("", "ai.onnx", "ai.onnx.ml"):
        raise InputError(f"it is not read. These are: {', '.join(sorted(_OPERATORS))}")
    return _OPERATORS[node.op_type]


def _require_weights(x: Any, *constants: Any) -> None:
    if not _varies(x) or any(_varies(c) for c in constants if c is not None):
        raise InputError("it is read only with the layer below first, and fixed weights after it")


def _arithmetic(name: str) -> Callable[..., Any]:
    def apply(node: _Node, a: Any, b: Any) -> Any:
        swapped = _varies(b) and name != "Div"
        x, c = (b, a) if swapped else (a, b)
        _require_weights(x, c)
        if name == "Div":
            return node.lowering.divided(x, c)
        if name == "Sub":
            scale, shift = (-1, c) if swapped else (1, -1.0 * c)
            return node.lowering.affine(x, scale, shift)
        return node.lowering.affine(x, 1, c) if name == "Add" else node.lowering.affine(x, c)

    return apply


def _matmul(node: _Node, x: Forms, matrix: Numbers) -> Forms:
    _require_weights(x, matrix)
    return node.lowering.dense(x, matrix)


def _gemm(node: _Node, x: Forms, matrix: Numbers, bias: Numbers | None = None) -> Forms:
    _require_weights(x, matrix, bias)
    get = node.attributes.get
    if get("transA") or (bias is not None and get("beta", 1) != 1):
        raise InputError("it is read only with transA = 0 and beta = 1")
    product = node.lowering.dense(x, matrix.T if get("transB") else matrix)
    return node.lowering.affine(product, get("alpha", 1), 0 if bias is None else bias)


def _window(node: _Node, x: Forms, kernel: Sequence[int]) -> Window:
    get, axes = node.attributes.get, len(kernel)
    strides, dilations = get("strides", [1] * axes), get("dilations", [1] * axes)
    pads, mode = get("pads", [0] * 2 * axes), get("auto_pad", b"NOTSET")
    if mode in (b"SAME_UPPER", b"SAME_LOWER"):
        sides = zip(x.shape[2:], kernel, strides, dilations, strict=True)
        totals = [max(0, (-(-n // s) - 1) * s + (k - 1) * d + 1 - n) for n, k, s, d in sides]
        before = [(total + (mode == b"SAME_LOWER")) // 2 for total in totals]
        pads = before + [total - first for total, first in zip(totals, before, strict=True)]
    if get("ceil_mode") or min(*kernel, *strides, *dilations) < 1 or min(pads) < 0:
        raise InputError("it is read only with ceil_mode = 0, and with positive sizes")
    return Window(kernel, strides, list(zip(pads[:axes], pads[axes:], strict=True)), dilations)


def _conv(node: _Node, x: Forms, kernels: Numbers, bias: Numbers | None = None) -> Forms:
    _require_weights(x, kernels, bias)
    window = _window(node, x, kernels.shape[2:])
    result = node.lowering.convolution(x, kernels, window, node.attributes.get("group", 1))
    if bias is None:
        return result
    return node.lowering.affine(result, 1, bias.reshape(-1, *[1] * len(window.kernel)))


def _max_pool(node: _Node, x: Forms) -> Forms:
    return node.lowering.max_pool(x, _window(node, x, node.attributes["kernel_shape"]))


def _average_pool(node: _Node, x: Forms) -> Forms:
    window = _window(node, x, node.attributes.get("kernel_shape", x.shape[2:]))
    return node.lowering.average_pool(x, window, node.attributes.get("count_include_pad", False))


def _mean(node: _Node, x: Forms, axes: Numbers | None = None) -> Forms:
    """PyTorch writes a global average pool like this."""
    if sorted(axis % x.ndim for axis in _axes(node, axes) or ()) != list(range(2, x.ndim)):
        raise InputError("it is read only over all the axes of an image")
    pooled = _average_pool(node, x)
    return pooled if node.attributes.get("keepdims", 1) else pooled.reshape(x.shape[:2])


def _pad(node: _Node, x: Forms, pads: Any = None, value: Any = None, axes: Any = None) -> Forms:
    pads = node.attributes["pads"] if pads is None else pads.tolist()
    nonzero = np.any(value) or node.attributes.get("value")
    is_constant = node.attributes.get("mode", b"constant") == b"constant"
    if nonzero or min(pads) < 0 or axes is not None or not is_constant:
        raise InputError("it is read only where it pads every axis with zeros")
    return node.lowering.padded(x, list(zip(pads[: x.ndim], pads[x.ndim :], strict=True)), {})


def _softmax(node: _Node, x: Forms) -> Forms:
    axis = node.attributes.get("axis", -1 if node.opset >= 13 else 1)
    if node.opset >= 13:
        return node.lowering.softmax(x, axis)
    return node.lowering.softmax(x.reshape(prod(x.shape[:axis]), -1), 1).reshape(x.shape)


def _reshape(node: _Node, x: Any, shape: Numbers) -> Any:
    sides = [x.shape[i] if side == 0 else side for i, side in enumerate(shape.tolist())]
    if _varies(x) and sides[:1] == [node.batch] and len(sides) > 1:
        sides[0] = 1
    return x.reshape(sides)


def _axes(node: _Node, axes: Numbers | None) -> tuple[int, ...] | None:
    listed = node.attributes.get("axes") if axes is None else axes.tolist()
    return None if listed is None else tuple(listed)


def _cast(node: _Node, x: Any) -> Any:
    if node.attributes["to"] in (_FLOAT, _DOUBLE) and _varies(x):
        return x
    if _varies(x) or x.dtype.kind == "f":
        raise InputError("it is read only where it does not round")
    return x


def _concat(node: _Node, *parts: Any) -> Any:
    if len(set(map(_varies, parts))) > 1:
        raise InputError("it is not read where it joins a layer to constants")
    return np.concatenate(parts, node.attributes["axis"])


def _dropout(node: _Node, x: Forms, _: Any = None, training: Any = None) -> Forms:
    if np.any(training):
        raise InputError("it is random in training mode; export the model after eval()")
    return x


def _scaler(node: _Node, x: Forms) -> Forms:
    shifted = node.lowering.affine(x, 1, np.negative(node.attributes.get("offset", 0)))
    return node.lowering.affine(shifted, node.attributes.get("scale", 1))


_OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: _arithmetic(name) for name in ("Add", "Sub", "Mul", "Div")},
    "MatMul": _matmul,
    "Gemm": _gemm,
    "Scaler": _scaler,
    "Conv": _conv,
    "MaxPool": _max_pool,
    "AveragePool": _average_pool,
    "GlobalAveragePool": _average_pool,
    "ReduceMean": _mean,
    "Pad": _pad,
    "Relu": lambda node, x: node.lowering.activation(x, "relu"),
    "Sigmoid": lambda node, x: node.lowering.activation(x, "logistic"),
    "Tanh": lambda node, x: node.lowering.activation(x, "tanh"),
    "Softmax": _softmax,
    "Reshape": _reshape,
    "Flatten": lambda node, x: x.reshape(prod(x.shape[: node.attributes.get("axis", 1)]), -1),
    "Transpose": lambda node, x: x.transpose(node.attributes.get("perm")),
    "Squeeze": lambda node, x, axes=None: x.squeeze(_axes(node, axes)),
    "Unsqueeze": lambda node, x, axes=None: np.expand_dims(x, _axes(node, axes) or ()),
    "Concat": _concat,
    "Gather": lambda node, x, indices: x.take(indices, node.attributes.get("axis", 0)),
    "Shape": lambda node, x: np.array(
        x.shape[node.attributes.get("start") : node.attributes.get("end")]
    ),
    "Constant": lambda node: np.asarray(*node.attributes.values()),
    "Cast": _cast,
    "Dropout": _dropout,
    "Identity": lambda node, x: x,
    "ZipMap": lambda node, x: x,  # it only names a classifier's probabilities
}
