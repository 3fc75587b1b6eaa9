"""`torch.nn.Sequential`, as it computes in evaluation mode. PyTorch is the caller's, never ours."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.feedforward.lowering import Forms, Lowering, Numbers, Window
from cacsym.feedforward.network import FeedForward

_ACTIVATIONS = {"ReLU": "relu", "Sigmoid": "logistic", "Tanh": "tanh"}
_WITH_IMAGES = ("Conv1d", "Conv2d", "AvgPool2d", "MaxPool2d", "Unflatten")
_PLAIN_OPTIONS = {"ceil_mode": False, "divisor_override": None, "padding_mode": "zeros"}
_READ = ("Linear", *_ACTIVATIONS, "Softmax", *_WITH_IMAGES, "Flatten", "Dropout", "Identity")


def read_sequential(model: Any, input_shape: Sequence[int] | None) -> FeedForward:
    """`input_shape` is that of one input, without the batch."""
    layers = list(_layers(model, "model"))
    lowering = Lowering([1, *(input_shape or _vector_shape(layers))])
    x = lowering.inputs
    for place, name, layer in layers:
        try:
            x = _apply(lowering, name, layer, x)
        except (InputError, LimitError) as error:
            raise type(error)(f"{place}, a {name}: {error}") from None
        except (IndexError, ValueError) as error:
            raise InputError(f"{place}, a {name}, does not fit {x.shape[1:]}: {error}") from None
    return lowering.network(x)


def _layers(module: Any, place: str) -> Iterator[tuple[str, str, Any]]:
    """Each with its place, and the name of the class of PyTorch's that defines its `forward`."""
    forward = getattr(module.forward, "__func__", module.forward)
    name = forward.__qualname__.partition(".")[0]
    if not forward.__module__.startswith("torch.nn.modules") or name not in ("Sequential", *_READ):
        raise InputError(
            f"{place}: a {type(module).__name__} is not read. A Sequential may hold "
            f"{', '.join(_READ)}; export any other module to ONNX"
        )
    if module._forward_hooks or module._forward_pre_hooks:
        raise InputError(f"{place}: it has hooks, which may change what it computes; remove them")
    if name == "Sequential":
        for index, child in enumerate(module):
            yield from _layers(child, f"{place}[{index}]")
    else:
        yield place, name, module


def _vector_shape(layers: Sequence[tuple[str, str, Any]]) -> list[int]:
    for _, name, layer in layers:
        if name == "Linear":
            return [layer.in_features]
        if name == "Unflatten":
            return [prod(layer.unflattened_size)]
        if name in _WITH_IMAGES:
            break
    raise InputError("the model does not say how large its input is; give input_shape=(1, 8, 8)")


def _apply(lowering: Lowering, name: str, layer: Any, x: Forms) -> Forms:
    match name:
        case "Linear":
            return _biased(lowering, lowering.dense(x, _numbers(layer.weight).T), layer, 0)
        case "Conv1d" | "Conv2d":
            window = _window(layer, len(layer.kernel_size))
            result = lowering.convolution(x, _numbers(layer.weight), window, layer.groups)
            return _biased(lowering, result, layer, len(window.kernel))
        case "AvgPool2d":
            return lowering.average_pool(x, _window(layer, 2), layer.count_include_pad)
        case "MaxPool2d":
            return lowering.max_pool(x, _window(layer, 2))
        case "Softmax":
            return lowering.softmax(x, -1 if layer.dim is None else layer.dim)
        case "Flatten":
            after = x.shape[layer.end_dim % x.ndim + 1 :]
            return x.reshape(*x.shape[: layer.start_dim], -1, *after)
        case "Unflatten":
            axis = layer.dim % x.ndim
            return x.reshape(*x.shape[:axis], *layer.unflattened_size, *x.shape[axis + 1 :])
    return lowering.activation(x, _ACTIVATIONS[name]) if name in _ACTIVATIONS else x


def _biased(lowering: Lowering, x: Forms, layer: Any, image_axes: int) -> Forms:
    if layer.bias is None:
        return x
    return lowering.affine(x, 1, _numbers(layer.bias).reshape(-1, *[1] * image_axes))


def _numbers(tensor: Any) -> Numbers:
    if tensor.is_complex():
        raise InputError("its weights must be real")
    numbers: Numbers = tensor.detach().cpu().double().numpy()
    return numbers


def _window(layer: Any, axes: int) -> Window:
    def each(value: Any) -> list[int]:
        return [value] * axes if isinstance(value, int) else list(value)

    for option, plain in _PLAIN_OPTIONS.items():
        if getattr(layer, option, plain) != plain:
            raise InputError(f"it is read only with {option}={plain!r}")
    kernel, dilations = each(layer.kernel_size), each(getattr(layer, "dilation", 1))
    if layer.padding == "same":
        totals = [(k - 1) * d for k, d in zip(kernel, dilations, strict=True)]
        pads = [(total // 2, total - total // 2) for total in totals]
    else:
        pads = [(pad, pad) for pad in each(0 if layer.padding == "valid" else layer.padding)]
    return Window(kernel, each(layer.stride), pads, dilations)
