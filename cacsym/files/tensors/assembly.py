"""Making a `TensorNetwork` from tensors as a user wrote them. Errors name the tensor and index."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import Array, MatrixReader, as_array, is_list
from cacsym.files.places import Place, unexpected
from cacsym.files.tensors.exponentials import require_few_rows
from cacsym.network import circuit
from cacsym.network.exponentials import ExponentialMatrix, exponentials
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import Factor, TensorNetwork, matrix_shape


class Written(NamedTuple):
    """A tensor with the names of its indices. Tensors of one name share their array."""

    indices: Sequence[str]
    values: Any = None  #: anything that holds an array, or an `ExponentialMatrix`
    name: str | None = None


def assemble(
    tensors: Sequence[Written], variables: Sequence[str], sizes: Mapping[str, int], place: Place
) -> TensorNetwork:
    """The network. An index that `sizes` lacks has the size that the values give it."""
    if len(tensors) > circuit.MAX_MATRICES:
        raise LimitError(f"{place}: the limit is {circuit.MAX_MATRICES:,} tensors")
    lacking = [number for number, tensor in enumerate(tensors) if tensor.values is None]
    if 0 < len(lacking) < len(tensors):
        raise InputError(
            f"{place}: {_label(lacking[0], tensors[lacking[0]])} has no values, though other "
            "tensors have; give every tensor's values or none"
        )
    if lacking:
        return generic_network(tensors, variables, sizes, place)
    if any(isinstance(tensor.values, ExponentialMatrix) for tensor in tensors):
        return _exponential_network(tensors, variables, sizes, place)
    arrays = [
        tensor_array(tensor.values, Place(f"{place}: {_label(number, tensor)}"))
        for number, tensor in enumerate(tensors)
    ]
    sizes = sizes_of(tensors, arrays, sizes, place)
    return with_arrays(generic_network(tensors, variables, sizes, place), arrays)


def _exponential_network(
    tensors: Sequence[Written], variables: Sequence[str], sizes: Mapping[str, int], place: Place
) -> TensorNetwork:
    """The network of tensors that hold exponentials, in which every index is a binary unit."""
    arrays = []
    for number, tensor in enumerate(tensors):
        here = Place(f"{place}: {_label(number, tensor)}")
        if not isinstance(tensor.values, ExponentialMatrix):
            raise InputError(
                f"{here} has values, though other tensors have a bias, a coupling or a logistic "
                "table; give all the tensors one way"
            )
        arrays.append(Array((2,) * tensor.values.axes, [], here))
    network = generic_network(tensors, variables, sizes_of(tensors, arrays, sizes, place), place)
    matrices = [tensor.values for tensor in tensors]
    network = _with_equal(network, matrices, "share an array, so their parameters must be equal")
    require_few_rows(sum(len(m) for m in exponentials(network.weights) if m.form == "logistic"))
    return network


def tensor_array(value: Any, place: Place) -> Array:
    """As `as_array`, but a lone number is an array with no axes."""
    if isinstance(value, Array) or is_list(value) or getattr(value, "ndim", 0) > 0:
        return as_array(value, place)
    return Array((), [value], place)


def sizes_of(
    tensors: Sequence[Written], arrays: Sequence[Array], stated: Mapping[str, int], place: Place
) -> dict[str, int]:
    """The size of each index, on which the arrays and the stated sizes must agree."""
    sizes = dict(stated)
    source: dict[str, int] = {}
    for number, (tensor, array) in enumerate(zip(tensors, arrays, strict=True)):
        if len(array.shape) != len(tensor.indices):
            raise InputError(
                f"{array.place}: expected an axis for each index of {_label(number, tensor)}, "
                f"found the shape {array.shape}"
            )
        for index, size in zip(tensor.indices, array.shape, strict=True):
            first = source.setdefault(index, number)
            if sizes.setdefault(index, size) != size:
                other = "as stated" if index in stated else f"in {_label(first, tensors[first])}"
                raise InputError(
                    f"{place}: the sizes of index {index!r} disagree: {sizes[index]} {other}, "
                    f"and {size} in {_label(number, tensor)}"
                )
    return sizes


def generic_network(
    tensors: Sequence[Written], variables: Sequence[str], sizes: Mapping[str, int], place: Place
) -> TensorNetwork:
    """The network without its values."""
    holder = {index: n for n, tensor in enumerate(tensors) for index in tensor.indices}
    seen = set()
    for index in variables:
        if index in seen:
            raise InputError(f"{place}: variable {index!r} is listed twice")
        if index not in holder:
            raise InputError(f"{place}: variable {index!r} is in no tensor")
        seen.add(index)
    for index in sizes:
        if index not in holder:
            raise InputError(f"{place}: index {index!r} has a size, but is in no tensor")
    for index, number in holder.items():
        if not sizes.get(index):
            label = _label(number, tensors[number])
            raise unexpected(f"{place}: index {index!r} of {label}", "a size", sizes.get(index))
    try:
        return TensorNetwork.named([(t.name, t.indices) for t in tensors], sizes, variables)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def with_arrays(network: TensorNetwork, arrays: Sequence[Array]) -> TensorNetwork:
    """The network with one array for each tensor, or one for each set of tensors that share."""
    require_few_weights(network)
    tensors: Sequence[int] = range(len(network.tensors))
    if len(arrays) < len(tensors):
        tensors = first_tensors(network)
    reader, matrices = MatrixReader(), []
    for tensor, array in zip(tensors, arrays, strict=True):
        _require_shape(network, tensor, array)
        matrices.append(reader.read(array, matrix_shape(array.shape)))
    if len(matrices) > len(network.shapes):
        return _with_equal(network, matrices, "share an array, so their values must be equal")
    return replace(network, weights=tuple(matrices))


def require_few_weights(network: TensorNetwork) -> None:
    if network.weight_space_dim > circuit.MAX_WEIGHTS:
        raise LimitError(
            f"given weights are limited to {circuit.MAX_WEIGHTS:,}, and this network has "
            f"{network.weight_space_dim:,}; share them, or ask about almost all weights"
        )


def first_tensors(network: TensorNetwork) -> list[int]:
    """For each array, the first tensor that uses it."""
    first: dict[int, int] = {}
    for number, tensor in enumerate(network.tensors):
        first.setdefault(tensor.array, number)
    return list(first.values())


def shared_by_shape(network: TensorNetwork) -> TensorNetwork:
    """The network in which all tensors of one shape are equal. Given values must be so already."""
    numbers: dict[tuple[int, ...], int] = {}
    tensors = tuple(
        Factor(numbers.setdefault(network.shapes[array], len(numbers)), indices)
        for array, indices in network.tensors
    )
    if tensors == network.tensors:
        return network
    shared = replace(network, tensors=tensors, weights=None, array_names=())
    if network.weights is None:
        return shared
    matrices = [network.weights[tensor.array] for tensor in network.tensors]
    return _with_equal(shared, matrices, "have one shape but differ; leave out --shared")


def _with_equal(
    network: TensorNetwork, matrices: Sequence[RationalMatrix], fault: str
) -> TensorNetwork:
    """The network with one matrix for each tensor, of which those that share must agree."""
    first = first_tensors(network)
    for number, (array, _) in enumerate(network.tensors):
        if matrices[number] != matrices[first[array]]:
            pair = f"{network.describe(first[array])} and {network.describe(number)}"
            raise InputError(f"{pair} {fault}")
    return replace(network, weights=tuple(matrices[number] for number in first))


def _require_shape(network: TensorNetwork, tensor: int, array: Array) -> None:
    number, indices = network.tensors[tensor]
    if array.shape == (shape := network.shapes[number]):
        return
    fault = f"{len(shape)} indices, and the array {len(array.shape)} axes"
    if len(array.shape) == len(shape):
        index = next(i for i, n in zip(indices, array.shape, strict=True) if network.sizes[i] != n)
        fault = f"index {network.index_name(index)!r} of size {network.sizes[index]}"
    raise InputError(
        f"{array.place}: expected the shape {shape}, found {array.shape}; "
        f"{network.describe(tensor)} has {fault}"
    )


def _label(number: int, tensor: Written) -> str:
    return f"tensor {number} ({tensor.name or ''}[{', '.join(tensor.indices)}])"
