"""Weights, as a flat list in the AFP's order or as one named array for each layer."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import prod
from typing import Any

from cacsym.atomic import FilePath
from cacsym.errors import InputError
from cacsym.files.arrays import Array, MatrixReader, as_array
from cacsym.files.binary import read_binary
from cacsym.files.blocks import circuit_blocks, shaped
from cacsym.files.cirkit import refuse_checkpoint
from cacsym.files.disk import decode, read_bytes
from cacsym.files.jsonfile import parse_json
from cacsym.files.names import match_names
from cacsym.files.places import Place, listed
from cacsym.files.text import WeightTable, read_table
from cacsym.network.circuit import Layer, Network
from cacsym.network.convnet import Conv, distinct_nodes, preorder
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.weights import count_weights


def read_weights(weights: Any, network: Network) -> tuple[RationalMatrix, ...]:
    """The network's matrices, from a file, a flat sequence or a mapping of named arrays."""
    shapes = network.matrix_shapes()
    if not shapes:
        raise InputError("this network has no convolution, so it takes no weights")
    weights, place = opened(weights, "weights", sum(map(prod, shapes)))
    if isinstance(weights, Mapping) and len(weights) == 1:
        [(key, lone)] = weights.items()  # a lone array is the flat list, unless it is a layer's
        array = as_array(lone, place / str(key))
        if len(array.shape) == 1 or not re.fullmatch("W[0-9]+", str(key)):
            weights = array
    if isinstance(weights, WeightTable) and len(weights.entries) == sum(map(prod, shapes)):
        weights = circuit_blocks(weights, network)
    if isinstance(weights, Mapping):
        return _from_named(weights, network, place)
    return _from_flat(as_array(weights, place), network, shapes)


def opened(source: Any, name: str, count: int = 0) -> tuple[Any, Place]:
    """A file's arrays or numbers if `source` is a path, or else `source`; and its place for errors.

    `name` is that of the argument, and `count` the number of weights, where it is known.
    """
    if isinstance(source, str | os.PathLike):
        return _read_file(source, count), Place(os.fspath(source))
    return source, Place(name)


def _read_file(path: FilePath, count: int) -> object:
    """Its content, not its name, decides the format, so that pipes and misnamed files work too."""
    name, data = os.fspath(path), read_bytes(path)
    refuse_checkpoint(data, name)
    arrays = read_binary(data, name)
    if arrays is not None:
        return arrays
    text = decode(data, name)
    if name.lower().endswith(".json") or text.lstrip().startswith(("[", "{")):
        return parse_json(text, name)
    return read_table(text, name, count)


def _from_flat(
    array: Array, network: Network, shapes: Sequence[Shape]
) -> tuple[RationalMatrix, ...]:
    count, found = sum(map(prod, shapes)), prod(array.shape)
    if max(array.shape) != found != 0:
        raise InputError(
            f"{array.place}: expected a flat list of {count:,} weights, or arrays named W0, W1, "
            f"..., found one array of shape {array.shape}"
        )
    if network.layers and count != found == count_weights(not network.shared, network.shape):
        hint = f"that is the number {'without' if network.shared else 'with'} --shared"
        return cut_flat(array, shapes, hint)
    return cut_flat(array, shapes)


def cut_flat(array: Array, shapes: Sequence[Shape], *hints: str) -> tuple[RationalMatrix, ...]:
    """Matrices of these shapes, one after another. `hints` may explain a wrong count."""
    *starts, count = accumulate(map(prod, shapes), initial=0)
    if (found := prod(array.shape)) != count:
        notes = array.layout.notes if isinstance(array, WeightTable) else []
        fault = f"{array.place}: expected {count:,} weights, found {found:,}"
        raise InputError("; ".join([fault, *notes, *hints]))
    reader = MatrixReader()
    return tuple(reader.read(array, *where) for where in zip(shapes, starts, strict=True))


def _from_named(
    arrays: Mapping[Any, Any], network: Network, place: Place
) -> tuple[RationalMatrix, ...]:
    layers = network.layers
    if layers is None:
        raise InputError(
            f"{place}: named arrays need a layered network, in which a pool's children have one "
            "shape; give a flat list of weights"
        )
    names, values = list(map(str, arrays)), list(arrays.values())
    first = int({name.upper() for name in names} == {f"W{l + 1}" for l in range(len(layers))})
    order = match_names(names, [f"W{first + l}" for l in range(len(layers))], place)
    if len(names) != len(layers):
        raise InputError(
            f"{place}: expected the arrays W0 to W{len(layers) - 1}, from the input upwards, "
            f"found {listed(names) or 'none'}"
        )
    reader, stacks = MatrixReader(), []
    for position, layer in zip(order, layers, strict=True):
        array = as_array(values[position], place / names[position])
        if isinstance(array, WeightTable):
            shape = (1 if network.shared else layer.positions, *layer.shape)
            array = shaped(array, names[position], shape)
        stacks.append(_layer(array, layer, network.shared, reader))
    if network.shared:
        return tuple(stack[0] for stack in reversed(stacks))
    unread = [iter(stack) for stack in stacks]
    return tuple(next(unread[layer]) for layer in layer_numbers(network))


def _layer(array: Array, layer: Layer, shared: bool, reader: MatrixReader) -> list[RationalMatrix]:
    """A layer's matrices, from left to right."""
    (rows, columns), positions = layer.shape, 1 if shared else layer.positions
    expected = (rows, columns) if shared else (positions, rows, columns)
    found = (1, *array.shape) if len(array.shape) == 2 else array.shape
    if found != (positions, rows, columns):
        hint = ""
        if found[1:] == (columns, rows) and rows != columns:
            hint = "; the matrix is transposed"
        elif found[1:] == (rows, columns) and found[0] in (1, layer.positions):
            hint = f"; that is the shape {'without' if shared else 'with'} --shared"
        axes = "(rows, columns)" if shared else "(positions, rows, columns)"
        raise InputError(
            f"{array.place}: expected the shape {axes} = {expected}, found {array.shape}{hint}"
        )
    return [reader.read(array, layer.shape, i * rows * columns) for i in range(positions)]


def layer_numbers(network: Network) -> list[int]:
    """The layer of each convolution of a layered network, in pre-order."""
    convs = (node for node in distinct_nodes(network.shape) if isinstance(node, Conv))
    layer = {id(conv): l for l, conv in enumerate(convs)}
    return [layer[id(node)] for node in preorder(network.shape) if isinstance(node, Conv)]


def share(matrices: Sequence[RationalMatrix], network: Network) -> tuple[RationalMatrix, ...]:
    """One matrix for each layer, from one for each convolution. They must agree."""
    first: dict[int, RationalMatrix] = {}
    for layer, matrix in zip(layer_numbers(network), matrices, strict=True):
        if first.setdefault(layer, matrix) != matrix:
            raise InputError(
                f"--shared needs equal matrices in each layer, but those of layer {layer} "
                "(counted from 0 at the inputs) differ; leave out --shared"
            )
    return tuple(first.values())
