"""Holding what was read against the circuit's own outputs, on seeded inputs.

Values are carried as complex logarithms: a probability of 784 pixels is far below any float, and
weights may be negative. Floats only guard the reading here. They decide no claim.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from math import pi, sqrt
from typing import Any

import numpy as np

from cacsym.engine.floats import Array
from cacsym.errors import InputError
from cacsym.files.cirkit.blocks import BlockTree, IndexedArray
from cacsym.files.cirkit.layers import Variable

_SAMPLES = 16
#: Roundings allowed for each unit of a logarithm's size; and how many more if terms may cancel.
_ROUNDINGS, _CANCELLATION = 16, 64


def compare(circuit: Any, blocks: BlockTree, variables: Sequence[Variable], y: int) -> None:
    """Raise unless the blocks give the circuit's output y, up to the circuit's own rounding."""
    random = np.random.default_rng(0)
    data = np.zeros((_SAMPLES, variables[-1].column + 1))
    for variable in variables:
        data[:, variable.column] = _samples(variable, random)
    with np.errstate(all="ignore"):
        theirs, epsilon = _their_logarithms(circuit, data, y)
        inputs = [_input_logarithms(variable, data[:, variable.column]) for variable in variables]
        ours = _our_logarithms(blocks, inputs)[:, y]
        zero = np.isneginf(ours.real) & ~np.isfinite(theirs)  # cirkit's log(0) may be NaN
        errors = abs(np.exp(ours - theirs) - 1) / (sqrt(len(blocks.sizes)) + abs(ours.real))
    errors = np.where(zero, 0, np.nan_to_num(errors, nan=np.inf)) / (_ROUNDINGS * epsilon)
    pieces = (piece for block in blocks.blocks for branch in block.branches for piece in branch)
    signed = any(array.min() < 0 for array, _ in pieces)
    if (np.median(errors) / _CANCELLATION if signed else errors.max()) > 1:
        worst = errors.argmax()
        raise InputError(
            "the circuit computes something other than its layers say: on a seeded input, the "
            f"logarithm of its output is {theirs[worst].real:.6g}, and they give "
            f"{ours[worst].real:.6g}; does a hook or a subclass change its forward pass?"
        )


def _samples(variable: Variable, random: np.random.Generator) -> Array:
    """Values at which the variable's units do not vanish."""
    if variable.means is not None and variable.deviations is not None:
        units = random.integers(variable.node.size, size=_SAMPLES)
        return random.normal(variable.means[units], variable.deviations[units]).astype(np.float32)
    usual = np.flatnonzero(np.asarray(variable.usual))
    return random.choice(usual if len(usual) > 1 else np.arange(variable.node.size), _SAMPLES)


def _input_logarithms(variable: Variable, values: Array) -> Array:
    if variable.means is None or variable.deviations is None:
        return np.where(values[:, None] == np.arange(variable.node.size), 0, -np.inf)
    distances = (values[:, None] - variable.means) / variable.deviations
    densities: Array = -(distances**2) / 2 - np.log(variable.deviations * sqrt(2 * pi))
    return densities


def _our_logarithms(blocks: BlockTree, inputs: Sequence[Array]) -> Array:
    """For each sample and each output."""
    vectors: dict[int, Array] = {}

    def multiply(into: dict[int, Array], index: int, vector: Array) -> None:
        into[index] = into[index] + vector if index in into else vector

    for index, vector in zip(blocks.variables, inputs, strict=True):
        multiply(vectors, index, vector)
    for block in reversed(blocks.blocks):
        read, terms = {index: vectors.pop(index) for index in block.inputs}, []
        for branch in block.branches:
            own = dict(read)
            for piece in reversed(branch):
                multiply(own, piece[1][0], _apply(piece, own))
            terms.append(own[block.output])
        values, scale = _exponentials(np.array(terms), axis=0)
        multiply(vectors, block.output, np.log(values.sum(axis=0, dtype=complex)) + scale[0])
    return vectors[0]


def _apply(piece: IndexedArray, vectors: dict[int, Array]) -> Array:
    array, (_, *inputs) = piece
    (last, scale), *others = (_exponentials(vectors[index], axis=1) for index in reversed(inputs))
    total = np.tensordot(last, array, (1, -1))
    for values, more in others:
        total, scale = np.einsum("s...i,si->s...", total, values), scale + more
    logarithms: Array = np.log(total.astype(complex)) + scale
    return logarithms


def _exponentials(logarithms: Array, axis: int) -> tuple[Array, Array]:
    """The values over the largest along the axis, and the logarithm of that."""
    scale = np.nan_to_num(logarithms.real.max(axis, keepdims=True), neginf=0)
    return np.exp(logarithms - scale).real, scale


def _their_logarithms(circuit: Any, data: Array, y: int) -> tuple[Array, float]:
    """The circuit's outputs, and the relative error of one of its roundings."""
    torch = import_module("torch")
    like = next(circuit.parameters())
    inputs = torch.tensor(data, dtype=torch.promote_types(like.real.dtype, torch.float32))
    with torch.no_grad(), _in_logarithms(circuit):
        outputs = circuit(inputs.to(like.device))[:, 0, y].cpu().to(torch.complex128)
    return outputs.numpy(), torch.finfo(like.dtype).eps


@contextmanager
def _in_logarithms(circuit: Any) -> Iterator[None]:
    """Lend the circuit a semiring in which the probability of a whole image can be told.

    Plain probabilities underflow, and cirkit's logarithms of products stop at -708.
    """
    own = {layer: layer.semiring for layer in circuit.layers}
    try:
        for layer, semiring in own.items():
            layer.semiring = _without_floor(semiring)
        yield
    finally:
        for layer, semiring in own.items():
            layer.semiring = semiring


@cache
def _without_floor(semiring: Any) -> type:
    is_plain = semiring.__name__ == "SumProductSemiring"
    base = semiring.from_name("complex-lse-sum") if is_plain else semiring
    methods = {
        "prod": lambda logarithms, dim, keepdim=False: logarithms.sum(dim, keepdim=keepdim),
        "mul": lambda *logarithms: sum(logarithms),
        "map_from": base.map_from,
    }
    return type(base.__name__, (base,), {name: staticmethod(f) for name, f in methods.items()})
