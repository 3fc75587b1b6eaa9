"""What each operator does to a tensor of forms, in opset 18 and later."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from onnx import NodeProto, TensorProto, helper

from cacsym.errors import InputError
from cacsym.feedforward.lowering import Forms, Lowering, Numbers, Window, constant


class Call(NamedTuple):
    """What an operator needs beside its operands."""

    lowering: Lowering
    attributes: dict[str, Any]
    shape: tuple[int, ...]  #: of its result
    element: int  #: the element type of its first operand


class Operator(NamedTuple):
    apply: Callable[..., Any]
    #: All that it understands, with those of old opsets that onnx converts. Others are refused.
    attributes: str = ""


def attributes(node: NodeProto) -> dict[str, Any]:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}


def _varies(value: Forms | Numbers | None) -> bool:
    """Whether it depends on the input."""
    return value is not None and value.dtype == object


def _require_fixed(*weights: Forms | Numbers | None) -> None:
    if any(map(_varies, weights)):
        raise InputError("it is read only with one layer and fixed weights")


def _layer_and_weights(a: Any, b: Any) -> tuple[Forms, Numbers]:
    x, weights = (a, b) if _varies(a) else (b, a)
    _require_fixed(weights)
    return x, weights


def _add(call: Call, a: Any, b: Any) -> Forms:
    x, shift = _layer_and_weights(a, b)
    return call.lowering.affine(x, 1, shift)


def _subtract(call: Call, a: Any, b: Any) -> Forms:
    x, c = _layer_and_weights(a, b)
    return call.lowering.affine(x, 1, -c) if x is a else call.lowering.affine(x, -1, c)


def _multiply(call: Call, a: Any, b: Any) -> Forms:
    return call.lowering.affine(*_layer_and_weights(a, b))


def _divide(call: Call, x: Forms, divisor: Numbers) -> Forms:
    _require_fixed(divisor)
    return call.lowering.divided(x, divisor)


def _scaler(call: Call, x: Forms) -> Forms:
    shifted = call.lowering.affine(x, 1, np.negative(call.attributes.get("offset", 0)))
    return call.lowering.affine(shifted, call.attributes.get("scale", 1))


def _matmul(call: Call, a: Any, b: Any) -> Forms:
    """A vector is a row on the left, and a column on the right. More axes make stacks."""
    _layer_and_weights(a, b)
    left, right = np.atleast_2d(a), b if b.ndim > 1 else b[:, None]
    if _varies(a):
        return call.lowering.dense(left, right).reshape(call.shape)
    transposed = call.lowering.dense(right.swapaxes(-1, -2), left.swapaxes(-1, -2))
    return transposed.swapaxes(-1, -2).reshape(call.shape)


def _gemm(call: Call, a: Any, b: Any, bias: Numbers | None = None) -> Forms:
    _require_fixed(bias)
    get, lowering = call.attributes.get, call.lowering
    left = a.swapaxes(-1, -2) if get("transA") and a.ndim > 1 else a
    product = _matmul(call, left, b.T if get("transB") else b)
    if bias is None or not get("beta", 1):
        return lowering.affine(product, get("alpha", 1))
    return lowering.affine(product, get("alpha", 1), lowering.scaled(bias, get("beta", 1)))


def _window(call: Call, x: Forms, kernel: Sequence[int]) -> Window:
    get, axes = call.attributes.get, len(kernel)
    strides, dilations = get("strides", [1] * axes), get("dilations", [1] * axes)
    pads, mode = get("pads", [0] * 2 * axes), get("auto_pad", b"NOTSET")
    if get("ceil_mode"):
        raise InputError("it is read only with ceil_mode = 0")
    if mode != b"NOTSET" and (any(pads) or mode not in (b"VALID", b"SAME_UPPER", b"SAME_LOWER")):
        raise InputError("its auto_pad must be NOTSET; or VALID or SAME_*, without pads")
    if mode.startswith(b"SAME"):
        sides = zip(x.shape[2:], kernel, strides, dilations, strict=True)
        totals = [max(0, (-(-n // s) - 1) * s + (k - 1) * d + 1 - n) for n, k, s, d in sides]
        before = [(total + (mode == b"SAME_LOWER")) // 2 for total in totals]
        pads = before + [total - first for total, first in zip(totals, before, strict=True)]
    return Window(kernel, strides, list(zip(pads[:axes], pads[axes:], strict=True)), dilations)


def _conv(call: Call, x: Forms, kernels: Numbers, bias: Numbers | None = None) -> Forms:
    _require_fixed(kernels, bias)
    window = _window(call, x, kernels.shape[2:])
    if tuple(call.attributes.get("kernel_shape", window.kernel)) != window.kernel:
        raise InputError(f"its kernel_shape is not that of its weights, {window.kernel}")
    return call.lowering.convolution(x, kernels, bias, window, call.attributes.get("group", 1))


def _max_pool(call: Call, x: Forms) -> Forms:
    return call.lowering.max_pool(x, _window(call, x, call.attributes["kernel_shape"]))


def _average_pool(call: Call, x: Forms) -> Forms:
    window = _window(call, x, call.attributes["kernel_shape"])
    return call.lowering.average_pool(x, window, call.attributes.get("count_include_pad", False))


def _mean(call: Call, x: Forms, axes: Numbers | None = None) -> Forms:
    listed = [] if axes is None else axes.ravel().tolist()
    if not listed and call.attributes.get("noop_with_empty_axes"):
        return x
    return call.lowering.mean(x, listed or range(x.ndim)).reshape(call.shape)


def _global_mean(call: Call, x: Forms) -> Forms:
    return call.lowering.mean(x, range(2, x.ndim)).reshape(call.shape)


def _pad(call: Call, x: Forms, pads: Numbers, value: Any = None, axes: Any = None) -> Forms:
    _require_fixed(value)
    if call.attributes.get("mode", b"constant") != b"constant":
        raise InputError("it is read only with mode = constant")
    pairs, filling = np.zeros((x.ndim, 2), int), constant(0 if value is None else value)
    pairs[slice(None) if axes is None else axes] = pads.reshape(2, -1).T
    return call.lowering.padded(x, [(before, after) for before, after in pairs.tolist()], filling)


def _reshape(call: Call, x: Forms, _: Numbers | None = None) -> Forms:
    return x.reshape(call.shape)


def _concat(call: Call, *parts: Forms) -> Forms:
    if not all(map(_varies, parts)):
        raise InputError("it is not read where it joins a layer to constants")
    return np.concatenate(parts, call.attributes["axis"])


def _cast(call: Call, x: Forms) -> Forms:
    if call.attributes["to"] not in (TensorProto.FLOAT, TensorProto.DOUBLE, call.element):
        raise InputError("a layer is cast only to float or double")
    return x


def _dropout(call: Call, x: Forms, ratio: Any = None, training: Any = None) -> Forms:
    _require_fixed(ratio, training)
    if np.any(training):
        raise InputError("it is random in training mode; export the model after eval()")
    return x


def _activation(name: str) -> Operator:
    return Operator(lambda call, x: call.lowering.activation(x, name))


_WINDOW = "auto_pad dilations kernel_shape pads strides"
#: They keep the order of the entries, so the shape of the result says all.
RESHAPES = {
    "Reshape": Operator(_reshape, "allowzero"),
    "Flatten": Operator(_reshape, "axis"),
    "Squeeze": Operator(_reshape, "axes"),
    "Unsqueeze": Operator(_reshape, "axes"),
}
#: Before opset 7, arithmetic has an attribute `axis`, which onnx converts wrongly.
_ON_ANYTHING = {
    **RESHAPES,
    "Add": Operator(_add, "broadcast"),
    "Sub": Operator(_subtract, "broadcast"),
    "Mul": Operator(_multiply, "broadcast"),
    "Div": Operator(_divide, "broadcast"),
    "Neg": Operator(lambda call, x: call.lowering.affine(x, -1)),
    "Transpose": Operator(lambda call, x: x.transpose(call.attributes.get("perm")), "perm"),
    "Gather": Operator(lambda call, x, i: x.take(i, call.attributes.get("axis", 0)), "axis"),
    "Concat": Operator(_concat, "axis"),
    "Cast": Operator(_cast, "to saturate round_mode"),  # the last two are for types of 8 bits
    "Identity": Operator(_reshape),
}
#: Those that may read a layer.
OPERATORS = {
    **_ON_ANYTHING,
    "MatMul": Operator(_matmul),
    "Gemm": Operator(_gemm, "alpha beta transA transB broadcast"),
    "Scaler": Operator(_scaler, "offset scale"),
    "Conv": Operator(_conv, f"{_WINDOW} group"),
    "MaxPool": Operator(_max_pool, f"{_WINDOW} ceil_mode storage_order"),
    "AveragePool": Operator(_average_pool, f"{_WINDOW} ceil_mode count_include_pad"),
    "GlobalAveragePool": Operator(_global_mean),
    "ReduceMean": Operator(_mean, "axes keepdims noop_with_empty_axes"),
    "Pad": Operator(_pad, "mode pads value"),
    "Relu": _activation("relu"),
    "Sigmoid": _activation("logistic"),
    "Tanh": _activation("tanh"),
    "Softmax": Operator(
        lambda call, x: call.lowering.softmax(x, call.attributes.get("axis", -1)), "axis"
    ),
    "Dropout": Operator(_dropout, "ratio seed is_test"),
}
#: Those that onnx may evaluate on constants, each with its attributes. Their work is no more than
#: the size of their result, and they round alike on every machine.
CONSTANT_OPERATORS = {
    **{name: operator.attributes for name, operator in _ON_ANYTHING.items()},
    **dict.fromkeys(("Equal", "Expand", "Sqrt", "Where"), ""),
    "Constant": "value value_float value_floats value_int value_ints",
    "ConstantOfShape": "value",
    "Shape": "start end",
    "Slice": "axes starts ends",
}
