"""`torch.nn.Sequential`, as it computes in evaluation mode. PyTorch is the caller's, never ours.

The layers are read from a copy, which then runs on seeded inputs. So the caller's model is left as
it was, and a hook or a subclass that changes the function does not go unseen.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from importlib import import_module
from math import prod
from operator import index
from types import MethodType
from typing import Any

import numpy as np

from cacsym.errors import InputError
from cacsym.feedforward.blame import blaming
from cacsym.feedforward.comparison import compare
from cacsym.feedforward.floats import Floats
from cacsym.feedforward.lowering import Forms, Lowering, Numbers, Window
from cacsym.feedforward.network import FeedForward
from cacsym.files.numbers import to_integer
from cacsym.files.places import unexpected

_ACTIVATIONS = {"ReLU": "relu", "Sigmoid": "logistic", "Tanh": "tanh"}
_WITH_IMAGES = ("Conv1d", "Conv2d", "AvgPool2d", "MaxPool2d", "Unflatten")
_PLAIN_OPTIONS = {
    "ceil_mode": False,
    "divisor_override": None,
    "padding_mode": "zeros",
    "return_indices": False,
}
_READ = ("Linear", *_ACTIVATIONS, "Softmax", *_WITH_IMAGES, "Flatten", "Dropout", "Identity")


def read_sequential(model: Any, input_shape: Any) -> FeedForward:
    """What the model computes for a batch of one. `input_shape` leaves out the batch."""
    torch = import_module("torch")
    sides = _vector_shape(list(_layers(model, "model"))) if input_shape is None else input_shape
    if isinstance(sides, str) or not np.iterable(sides):
        raise unexpected("input_shape", "a list of sizes, such as (1, 8, 8)", sides)
    lowering = Lowering([1, *(to_integer(side, "input_shape", least=1) for side in sides)])

    def outputs(points: Floats) -> Floats:
        with blaming("running the model in double precision"):
            results = [copy(torch.tensor(point).reshape(lowering.shape)) for point in points]
            return np.array([result.numpy().ravel() for result in results])

    with torch.no_grad():
        x, copy = lowering.inputs, _copy(model)
        for place, name, layer in _layers(copy, "model"):
            with blaming(f"{place}, a {name}"):
                x = _apply(lowering, name, layer, x)
        network = lowering.network(x)
        try:
            compare(network, outputs, "the model")
        except InputError as error:
            raise InputError(f"{error}; does a hook or a subclass change a layer?") from None
    return network


def _copy(model: Any) -> Any:
    """In evaluation mode and double precision, on the CPU."""
    torch = import_module("torch")
    list(_layers(model, "model"))  # what is not read is refused by its name, before it is copied
    for name, tensor in model.named_parameters():
        if isinstance(tensor, torch.nn.UninitializedParameter) or tensor.is_meta:
            raise InputError(f"model: {name} has no values yet; run the model, or load its weights")
        if not tensor.is_floating_point():
            raise InputError(f"model: {name} has the type {tensor.dtype}, which is not read")
    # Pruning and the norms keep a computed weight, which `deepcopy` refuses.
    held = (value for module in model.modules() for value in vars(module).values())
    computed = {id(t): t.detach().clone() for t in held if torch.is_tensor(t) and not t.is_leaf}
    with blaming("copying the model"):
        copy = deepcopy(model, computed)
        copy.to("cpu").double().eval()
    return copy


def _layers(module: Any, place: str) -> Iterator[tuple[str, str, Any]]:
    """Each with its place, and the name of the class of PyTorch's whose `forward` it has."""
    nn = import_module("torch.nn")
    kinds = (name for name in ("Sequential", *_READ) if isinstance(module, getattr(nn, name)))
    name = next(kinds, "")
    if not name or module.forward != MethodType(getattr(nn, name).forward, module):
        kind = type(module).__name__ + (" with its own forward" if name else "")
        raise InputError(
            f"{place}: a {kind} is not read. A Sequential may hold {', '.join(_READ)}; "
            "export any other module to ONNX"
        )
    if name == "Sequential":
        for number, child in enumerate(module):
            yield from _layers(child, f"{place}[{number}]")
    else:
        yield place, name, module


def _vector_shape(layers: Sequence[tuple[str, str, Any]]) -> list[int]:
    for _, name, layer in layers:
        if name == "Linear" and layer.in_features:
            return [layer.in_features]
        if name == "Unflatten" and min(layer.unflattened_size) > 0:
            return [prod(layer.unflattened_size)]
        if name in ("Linear", *_WITH_IMAGES):
            break
    raise InputError("the model does not say how large its input is; give input_shape=(1, 8, 8)")


def _apply(lowering: Lowering, name: str, layer: Any, x: Forms) -> Forms:
    for option, plain in _PLAIN_OPTIONS.items():
        if getattr(layer, option, plain) != plain:
            raise InputError(f"it is read only with {option}={plain!r}")
    match name:
        case "Linear":
            weights, bias = _weights(layer, x)
            return lowering.affine(lowering.dense(x, weights.T), 1, 0 if bias is None else bias)
        case "Conv1d" | "Conv2d":
            kernels, bias = _weights(layer, x)
            window = _window(layer, kernels.shape[2:])
            return lowering.convolution(x, kernels, bias, window, layer.groups)
        case "AvgPool2d":
            window = _window(layer, _each(layer.kernel_size, 2))
            return lowering.average_pool(x, window, layer.count_include_pad)
        case "MaxPool2d":
            return lowering.max_pool(x, _window(layer, _each(layer.kernel_size, 2)))
        case "Softmax":
            return lowering.softmax(x, _softmax_axis(layer, x))
        case "Flatten":
            after = x.shape[layer.end_dim % x.ndim + 1 :]
            return x.reshape(*x.shape[: layer.start_dim], -1, *after)
        case "Unflatten":
            axis = layer.dim % x.ndim
            return x.reshape(*x.shape[:axis], *layer.unflattened_size, *x.shape[axis + 1 :])
    return lowering.activation(x, _ACTIVATIONS[name]) if name in _ACTIVATIONS else x


def _weights(layer: Any, x: Forms) -> tuple[Numbers, Numbers | None]:
    """The layer's weights and bias. It first runs on no inputs, since a hook may compute them."""
    torch = import_module("torch")
    layer(torch.zeros((0, *x.shape[1:]), dtype=torch.float64))
    return (
        layer.weight.detach().numpy(),
        None if layer.bias is None else layer.bias.detach().numpy(),
    )


def _softmax_axis(layer: Any, x: Forms) -> int:
    if layer.dim is None:
        return 0 if x.ndim in (1, 3) else 1
    if layer.dim in (0, -x.ndim) and x.shape[0] == 1 < x.size:
        raise InputError(f"dim={layer.dim} is the batch; for a softmax of the outputs, use dim=-1")
    return int(layer.dim)


def _window(layer: Any, kernel: Sequence[int]) -> Window:
    """How the layer's kernel slides. A pool without a stride steps by its kernel."""
    axes = len(kernel)
    strides = _each(layer.stride, axes) if np.size(layer.stride) else kernel
    dilations = _each(getattr(layer, "dilation", 1), axes)
    if isinstance(layer.padding, str):
        reaches = [(k - 1) * d for k, d in zip(kernel, dilations, strict=True)]
        totals = reaches if layer.padding == "same" else [0] * axes
        pads = [(total // 2, total - total // 2) for total in totals]
    else:
        pads = [(pad, pad) for pad in _each(layer.padding, axes)]
    return Window(kernel, strides, pads, dilations)


def _each(sizes: Any, axes: int) -> list[int]:
    """A size for each axis. One size, alone or in a list, serves for all."""
    return list(map(index, np.broadcast_to(sizes, axes)))
