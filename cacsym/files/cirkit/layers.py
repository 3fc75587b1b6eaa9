"""Unfolding a compiled circuit into plain sums and products, with its weights as it computes them.

cirkit stacks many layers into one, as folds, and fuses a sum with the product below it. Its own
`evaluate` tells which folds feed which: each fold is passed through it as a number.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

import numpy as np

from cacsym.engine.floats import Array
from cacsym.errors import InputError, LimitError
from cacsym.network import circuit as limits

#: Smaller probabilities count as 0. Over one denominator with 1, they would pass 2^1023.
_LEAST_PROBABILITY = 2.0**-960
_TAKEN = (
    "cacsym reads categorical, binomial, embedding and Gaussian inputs, and sum, Hadamard, "
    "Kronecker, CP-T, Tucker and tensor-dot layers"
)


@dataclass(frozen=True, eq=False)
class Node:
    """One vector of the circuit. A sum's `weight` has the columns of all its children in turn."""

    kind: Literal["input", "sum", "hadamard", "kronecker"]
    size: int
    layer: str  #: as messages name it
    children: tuple[Node, ...] = ()
    weight: Array | None = None


@dataclass(eq=False)
class Variable:
    """An input vector: one entry for each state, or one normal density for each mean."""

    column: int  #: of the circuit's data
    node: Node
    usual: Array | None = None  #: for each state, whether no unit gives it the weight 0
    means: Array | None = None
    deviations: Array | None = None


def unfold(circuit: Any) -> tuple[Node, list[Variable]]:
    """The output, and the variables in order."""
    torch = import_module("torch")
    unfolding = _Unfolding()
    names = {
        layer: f"cirkit's layer {n} ({type(layer).__name__})"
        for n, layer in enumerate(circuit.layers)
    }
    device = next(circuit.buffers()).device
    nodes: list[Node] = []

    def number_folds(layer: Any, below: Any = None) -> Any:
        children = (
            [[nodes[n] for n in fold] for fold in below.tolist()] if torch.is_tensor(below) else []
        )
        nodes.extend(unfolding.folds(layer, names[layer], children))
        return torch.arange(len(nodes) - layer.num_folds, len(nodes), device=device)

    with torch.no_grad():
        outputs = circuit.evaluate(None, number_folds).tolist()
    if len(outputs) != 1:
        raise InputError(f"expected a circuit with one output layer, found {len(outputs)}")
    return nodes[outputs[0]], [variable for _, variable in sorted(unfolding.variables.items())]


class _Unfolding:
    def __init__(self) -> None:
        self.variables: dict[int, Variable] = {}
        self._weights = 0

    def folds(self, layer: Any, name: str, children: list[list[Node]]) -> list[Node]:
        """A node for each fold. A subclass may compute anything, so only cirkit's own are read."""
        size, own = layer.num_output_units, type(layer).__module__.startswith("cirkit.")

        def products(kind: Literal["hadamard", "kronecker"]) -> list[Node]:
            width = layer.num_input_units ** (layer.arity if kind == "kronecker" else 1)
            return [Node(kind, width, name, tuple(each)) for each in children]

        def sums(weights: Any, below: list[list[Node]]) -> list[Node]:
            pairs = zip(below, self._array(weights, name), strict=True)
            return [Node("sum", size, name, tuple(each), weight) for each, weight in pairs]

        def tables(table: Any) -> list[Node]:
            pairs = zip(layer.scope_idx[:, 0].tolist(), self._array(table, name), strict=True)
            return [Node("sum", size, name, (self._states(v, t, name),), t) for v, t in pairs]

        match type(layer).__name__ if own else None:
            case "TorchHadamardLayer":
                return products("hadamard")
            case "TorchKroneckerLayer":
                return products("kronecker")
            case "TorchSumLayer":
                return sums(layer.weight(), children)
            case "TorchCPTLayer":
                return sums(layer.weight(), [[node] for node in products("hadamard")])
            case "TorchTuckerLayer":
                return sums(layer.weight(), [[node] for node in products("kronecker")])
            case "TorchTensorDotLayer":
                return sums(_tensor_dot(layer.weight(), layer.num_input_units), children)
            case "TorchEmbeddingLayer":
                return tables(layer.weight())
            case "TorchCategoricalLayer":
                return tables(layer.probs() if layer.logits is None else _exp(layer.logits()))
            case "TorchBinomialLayer":
                states = layer.scope_idx.new_tensor(range(layer.total_count + 1))
                states = states.expand(layer.num_folds, -1).unsqueeze(2)
                return tables(_exp(layer.log_unnormalized_likelihood(states).transpose(1, 2)))
            case "TorchGaussianLayer" if layer.log_partition is None:
                return self._gaussians(layer, name)
            case "TorchGaussianLayer":
                scales = _exp(layer.log_partition()).diag_embed()
                return sums(scales, [[node] for node in self._gaussians(layer, name)])
        raise InputError(f"{name} is not read; {_TAKEN}")

    def _array(self, tensor: Any, name: str) -> Array:
        if tensor.is_complex() and tensor.imag.any():
            raise InputError(f"{name} has complex weights; cacsym's claims are about real ones")
        tensor = tensor.real
        self._weights += tensor.numel()
        if self._weights > limits.MAX_WEIGHTS:
            raise LimitError(
                f"with {name}, the circuit passes the limit of {limits.MAX_WEIGHTS:,} weights; "
                "use fewer units, or ask about almost all weights of its region graph"
            )
        array: Array = (tensor if tensor.itemsize > 2 else tensor.float()).numpy(force=True)
        if not np.isfinite(array).all():
            raise InputError(f"{name} has a weight that is NaN or infinite")
        return array

    def _states(self, column: int, table: Array, name: str) -> Node:
        """The input that a table of units by states reads."""
        usual, size = np.asarray(table.all(axis=0)), table.shape[1]
        variable = self.variables.setdefault(
            column, Variable(column, Node("input", size, name), usual)
        )
        if variable.usual is None or variable.node.size != size:
            raise _read_twice(variable, name)
        variable.usual = variable.usual & usual
        return variable.node

    def _gaussians(self, layer: Any, name: str) -> list[Node]:
        means, deviations = (self._array(each(), name) for each in (layer.mean, layer.stddev))
        if deviations.min() <= 0:
            raise InputError(f"{name} has a standard deviation that is not positive")
        nodes = []
        for fold, column in enumerate(layer.scope_idx[:, 0].tolist()):
            if column in self.variables:
                raise _read_twice(self.variables[column], name)
            nodes.append(node := Node("input", layer.num_output_units, name))
            self.variables[column] = Variable(column, node, None, means[fold], deviations[fold])
        return nodes


def _tensor_dot(weights: Any, inputs: int) -> Any:
    """The matrices that take an input's entry (j, q) to the output's (q, k), times weight (k, j).

    Two in a row are the Kronecker product of two matrices, without the rounding of its entries.
    """
    folds, rows, columns = weights.shape
    kept = inputs // columns
    matrices = weights.new_zeros(folds, kept, rows, columns, kept)
    for q in range(kept):
        matrices[:, q, :, :, q] = weights
    return matrices.reshape(folds, kept * rows, inputs)


def _read_twice(variable: Variable, name: str) -> InputError:
    return InputError(
        f"{name} reads variable {variable.column}, and so does {variable.node.layer}; "
        "only discrete layers with equally many states may share a variable"
    )


def _exp(logarithms: Any) -> Any:
    """In float32 if the logarithms are no wider and it holds the results, else in float64."""
    if logarithms.is_complex() or (logarithms.itemsize <= 4 and logarithms.abs().max() < 80):
        return logarithms.exp()
    values = logarithms.cpu().double().exp()
    return values.masked_fill(values < _LEAST_PROBABILITY, 0)
