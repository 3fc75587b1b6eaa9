"""The arrays of a tensor network, as `--weights` gives them."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from cacsym.errors import InputError, InputWarning
from cacsym.files.arrays import Array, as_array, is_list
from cacsym.files.places import Place, listed
from cacsym.files.tensors.assembly import require_few_weights, tensor_array, with_arrays
from cacsym.files.text import Table
from cacsym.files.weights import cut_flat, read_file
from cacsym.network.tensor_network import TensorNetwork, matrix_shape


def read_tensor_weights(weights: Any, network: TensorNetwork) -> TensorNetwork:
    """The network with the weights in a file, a mapping, a list of arrays or one flat list."""
    require_few_weights(network)
    given, place = read_arrays(weights, network.weight_space_dim, network.array_names)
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
    weights: Any, count: int = 0, names: Sequence[str] = ()
) -> tuple[Array | list[Array], Place]:
    """The arrays in order, or a lone array, which may be one tensor, a stack or a flat list.

    `count` is the number of weights, and `names` are the arrays' names, where they are known.
    """
    place = Place("weights")
    if isinstance(weights, str | os.PathLike):
        place = Place(os.fspath(weights))
        weights = read_file(weights, count)
    if isinstance(weights, Table):
        for doubt in weights.layout.doubts:
            warnings.warn(f"{place}: {doubt}", InputWarning, stacklevel=2)
    if isinstance(weights, Mapping):
        keys = names if set(names) == set(weights) else _in_order(list(weights), place)
        arrays = [tensor_array(weights[key], place / str(key)) for key in keys]
        return arrays[0] if len(arrays) == 1 and arrays[0].shape else arrays, place
    if is_list(weights) and any(is_list(each) or getattr(each, "ndim", 0) for each in weights):
        return [tensor_array(each, place / n) for n, each in enumerate(weights)], place
    return as_array(weights, place), place


def _in_order(keys: list[Any], place: Place) -> list[Any]:
    """Names such as `arr_10` go by their number, after at most one other, such as `core`."""
    numbered = [m for key in keys if (m := re.fullmatch(r"(.*?)([0-9]{1,9})", str(key)))]
    if len(keys) - len(numbered) > 1 or len({match[1] for match in numbered}) > 1:
        warnings.warn(
            f"{place}: the arrays were taken in the order {listed(keys)}; "
            "name them arr_0, arr_1, ... to settle it",
            InputWarning,
            stacklevel=2,
        )
        return keys
    numbers = {match[0]: int(match[2]) for match in numbered}
    return sorted(keys, key=lambda key: numbers.get(str(key), -1))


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
        f"{place}: expected {expected:,} array{'s' * (expected > 1)}, one for each tensor, "
        f"found {len(found):,}; numpy.savez(path, *arrays) writes them in order"
    )
