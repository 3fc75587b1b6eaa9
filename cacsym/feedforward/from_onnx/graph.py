"""The shape of every tensor, the value of every constant, and where the batch goes.

onnx infers each node's shape before anything is built, so sizes are paid for first. To follow the
batch, it infers once more with a name for that axis. The name is lost wherever an operator sums
over the axis, indexes it, pads it, joins along it or broadcasts it against a constant.
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from cacsym.errors import InputError
from cacsym.feedforward.blame import blaming
from cacsym.feedforward.from_onnx.model import (
    FLOATS,
    Model,
    describe,
    entry_meter,
    needed,
    require_type,
)
from cacsym.feedforward.from_onnx.operators import (
    CONSTANT_OPERATORS,
    OPERATORS,
    RESHAPES,
    Call,
    attributes,
)
from cacsym.feedforward.lowering import Lowering, Numbers
from cacsym.feedforward.network import FeedForward

_BATCH = "batch"
_POOLS = ("MaxPool", "AveragePool")
#: In entries: what a node costs, and an output of a pool, which onnx computes one by one.
_NODE_PRICE, _POOL_PRICE = 2**11, 2**6


class TensorType(NamedTuple):
    element: int
    shape: tuple[int, ...]
    batch_axis: int | None = None  #: along which the inputs of a batch lie in equal blocks


class Graph:
    """A model for a batch of `size` inputs. `nodes` are those that depend on the input.

    If some node mixes the first axis, that is no batch: the whole tensor is one input, and
    `batch` is 1.
    """

    def __init__(self, model: Model, size: int) -> None:
        self.opsets, self.input, self.output = model.opsets, model.input, model.output
        self.batch, self._meter = size, entry_meter()
        shape = (size, *model.shape[1:]) if size > 1 else model.shape
        self._meter.pay(prod(shape))
        self.tensors = {self.input: TensorType(model.element, shape, 0 if size > 1 else None)}
        self.constants: dict[str, Numbers] = {}
        for weights in model.weights:
            with blaming(f"the tensor {weights.name!r:.60}"):
                self.constants[weights.name] = numpy_helper.to_array(weights)
            self.tensors[weights.name] = TensorType(weights.data_type, tuple(weights.dims))
        for node in model.nodes:
            with blaming(describe(node)):
                self._add(node)
        if self.output in self.constants or self.output not in self.tensors:
            raise InputError(f"the output {self.output!r:.60} is not computed from the input")
        self.nodes = needed([n for n in model.nodes if self._varies(n.output[0])], self.output)
        if self.tensors[self.output].batch_axis is None:
            self.batch = 1

    def require_batch(self) -> None:
        for node in self.nodes:
            if self.tensors[node.output[0]].batch_axis is None:
                raise InputError(
                    f"{describe(node)}: it mixes the input's first axis, so that is no batch; "
                    "export the model with a fixed size for it"
                )

    def lower(self) -> FeedForward:
        """The dense layers that the nodes amount to, for one input of the batch."""
        lowering = Lowering(self._shape_for_one(self.input))
        layers, depths = {self.input: lowering.inputs}, {self.input: 0}
        for node in self.nodes:
            shape = self._shape_for_one(result := node.output[0])
            call = Call(lowering, attributes(node), shape, self.tensors[node.input[0]].element)
            values = {name: self.widened(name) for name in node.input if name in self.constants}
            operands = [values.get(name, layers.get(name)) for name in node.input]
            with blaming(describe(node)):
                if any(depths[n] != len(lowering.layers) for n in node.input if n in depths):
                    raise InputError("it reads past an activation; only a chain of layers is read")
                before = lowering.products.spent
                forms = np.asarray(OPERATORS[node.op_type].apply(call, *operands))
                if node.op_type in ("Conv", *_POOLS):  # onnx will list the whole batch's windows
                    self._meter.pay((self.batch - 1) * (lowering.products.spent - before))
                if forms.shape != shape:
                    raise InputError(f"its operands give the shape {forms.shape}, not {shape}")
            layers[result], depths[result] = forms, len(lowering.layers)
        return lowering.network(layers[self.output])

    def widened(self, name: str) -> Numbers:
        """A constant with the same values, in double precision unless they are integers."""
        constant = self.constants[name]
        return constant if constant.dtype.kind in "biu" else np.asarray(constant, np.float64)

    def _shape_for_one(self, name: str) -> tuple[int, ...]:
        """A tensor's shape for one input of the batch."""
        _, shape, axis = self.tensors[name]
        return tuple(side // self.batch if i == axis else side for i, side in enumerate(shape))

    def _varies(self, name: str) -> bool:
        return bool(name) and name not in self.constants

    def _add(self, node: NodeProto) -> None:
        if not all(name in self.tensors for name in node.input if name):
            raise InputError("it reads a node's second output, and only the first is read")
        element, sides = self._infer(node, named=False)
        shape = tuple(side for side in sides if isinstance(side, int) and side >= 0)
        is_constant = node.op_type == "Shape" or not any(map(self._varies, node.input))
        if node.op_type not in (CONSTANT_OPERATORS if is_constant else OPERATORS):
            raise InputError(f"it is read only on {'a layer' if is_constant else 'constants'}")
        if len(shape) < len(sides) or not (is_constant or all(shape)):
            raise InputError("its result is empty, or has no fixed shape")
        old = self.tensors[node.input[0]].shape if node.op_type in RESHAPES else shape
        if prod(old) != prod(shape):  # onnx does not check this
            raise InputError(f"a tensor of shape {old} cannot have the shape {shape}")
        price = _POOL_PRICE if node.op_type in _POOLS else 1
        self._meter.pay(_NODE_PRICE + price * prod(shape))
        if is_constant:
            require_type("its result", element)
            self.constants[node.output[0]] = self._constant(node, shape)
            self.tensors[node.output[0]] = TensorType(element, shape)
        else:
            require_type("its result", element, FLOATS)
            self.tensors[node.output[0]] = TensorType(element, shape, self._batch_axis(node, shape))

    def _infer(self, node: NodeProto, named: bool) -> tuple[int, Sequence[int | str | None]]:
        """The element type and the sides of a node's result. `named` gives the batch its name."""
        types, data = {}, {}
        for name in filter(None, node.input):
            element, shape, axis = self.tensors[name]
            sides = [_BATCH if named and i == axis else side for i, side in enumerate(shape)]
            types[name] = helper.make_tensor_type_proto(element, sides)
            if name in self.constants and self.constants[name].dtype.kind == "i" and len(shape) < 2:
                data[name] = numpy_helper.from_array(self.constants[name])
        if node.op_type == "Scaler":  # onnx infers nothing for it
            result = types[node.input[0]].tensor_type
        else:
            schema = onnx.defs.get_schema(node.op_type, self.opsets[node.domain], node.domain)
            inferred = onnx.shape_inference.infer_node_outputs(schema, node, types, data)
            result = inferred.get(node.output[0], onnx.TypeProto()).tensor_type
        if not result.HasField("shape"):
            return result.elem_type, [None]
        return result.elem_type, [
            side.dim_value if side.HasField("dim_value") else side.dim_param
            for side in result.shape.dim
        ]

    def _constant(self, node: NodeProto, shape: tuple[int, ...]) -> Numbers:
        """Its value, rounded to its own type as any runtime does. `Shape` reads only a stand-in."""
        operands = {
            name: self.constants.get(name, np.broadcast_to(0, self.tensors[name].shape))
            for name in filter(None, node.input)
        }
        with np.errstate(all="ignore"):
            [value] = map(np.asarray, ReferenceEvaluator(node, self.opsets).run(None, operands))
        if value.shape != shape:
            raise InputError(f"onnx infers the shape {shape} for it, but computes {value.shape}")
        return value

    def _batch_axis(self, node: NodeProto, shape: tuple[int, ...]) -> int | None:
        """The result's, if the node treats each input of the batch alone, and all alike."""
        layers = [self.tensors[name] for name in node.input if self._varies(name)]
        if any(layer.batch_axis is None for layer in layers):
            return None
        if node.op_type in RESHAPES:
            before = prod(layers[0].shape[: layers[0].batch_axis])
            fits = (prod(shape[:i]) == before and not n % self.batch for i, n in enumerate(shape))
            return next((i for i, fit in enumerate(fits) if fit), None)
        sides = self._infer(node, named=True)[1]
        if sides.count(_BATCH) != 1:
            return None
        axis = sides.index(_BATCH)
        return None if self._works_along(node, axis - len(shape), len(shape)) else axis

    def _works_along(self, node: NodeProto, axis: int, axes: int) -> bool:
        """Whether the node mixes or treats unequally the entries along an axis.

        `axis` is negative: it counts from the end.
        """
        given = attributes(node)
        match node.op_type:
            case "Softmax":
                return given.get("axis", -1) in (axis, axis + axes)
            case "Scaler":
                return axis == -1 and any(len(numbers) > 1 for numbers in given.values())
            case "Gemm" if any(node.input[2:]):
                bias = self.tensors[node.input[2]].shape
                return len(bias) >= -axis and bias[axis] > 1
        return False
