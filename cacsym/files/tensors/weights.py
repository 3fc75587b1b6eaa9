"""The arrays of a tensor network, as `--weights` gives them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import Array, as_array, is_list
from cacsym.files.blocks import tensor_blocks
from cacsym.files.names import match_names
from cacsym.files.places import Place
from cacsym.files.tensors.assembly import require_few_weights, tensor_array, with_arrays
from cacsym.files.text import WeightTable
from cacsym.files.weights import cut_flat, opened
from cacsym.network.tensor_network import TensorNetwork, matrix_shape
from cacsym.words import counted


def read_tensor_weights(weights: Any, network: TensorNetwork) -> TensorNetwork:
    """The network with the weights in a file, a mapping, a list of arrays or one flat list."""
    require_few_weights(network)
    axes = [len(tensor.indices) for tensor in network.tensors], list(map(len, network.shapes))
    given, place = read_arrays(weights, axes, network.weight_space_dim, network.array_names)
    if isinstance(given, WeightTable) and len(given.entries) == network.weight_space_dim:
        given = tensor_blocks(given, network)
    if isinstance(given, Array):
        if len(given.shape) == 1:
            return replace(
                network, weights=cut_flat(given, list(map(matrix_shape, network.shapes)))
            )
        given = unstack(given, len(network.shapes[0]))
    if len(given) not in (len(network.shapes), len(network.tensors)):
        raise wrong_count(place, len(network.shapes), given)
    return with_arrays(network, given)


def read_arrays(
    weights: Any, axes: Sequence[Sequence[int]], count: int = 0, names: Sequence[str] = ()
) -> tuple[Array | list[Array], Place]:
    """The arrays in order, or a lone array, which may be one tensor, a stack or a flat list.

    `axes` has the number of axes of each array: if every tensor gets one, and if those that share
    get one together. `count` is the number of weights, and `names` the arrays' names, where known.
    """
    weights, place = opened(weights, "weights", count)
    if isinstance(weights, Mapping):
        arrays = [tensor_array(value, place / str(key)) for key, value in weights.items()]
        if len(arrays) == 1 and arrays[0].shape:
            return arrays[0], place
        wanted = next((each for each in axes if len(each) == len(arrays)), None)
        if wanted is None and not any(names):
            return arrays, place  # too many or too few, in whatever order
        found = [len(array.shape) for array in arrays]
        order = match_names(list(map(str, weights)), names, place, (found, wanted or ()))
        return [arrays[position] for position in order], place
    if is_list(weights) and any(is_list(each) or getattr(each, "ndim", 0) for each in weights):
        return [tensor_array(each, place / n) for n, each in enumerate(weights)], place
    return as_array(weights, place), place


def unstack(array: Array, axes: int) -> list[Array]:
    """A lone array as the tensors that it holds, if the first of them has this many axes."""
    if len(array.shape) != axes + 1:
        return [array]
    size = prod(shape := array.shape[1:])
    return [
        Array(shape, array.entries[n * size : (n + 1) * size], array.place / n)
        for n in range(array.shape[0])
    ]


def wrong_count(place: Place, expected: int, found: Sequence[Array]) -> InputError:
    return InputError(
        f"{place}: expected {counted(expected, 'array')}, one for each tensor, "
        f"found {len(found):,}; numpy.savez(path, *arrays) writes them in order"
    )
