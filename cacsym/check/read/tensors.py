"""Reading a tensor network, and the subject of a claim whichever form it has."""

from collections.abc import Sequence
from math import prod

from cacsym.check import limits
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.read.circuits import read_circuit, read_given
from cacsym.check.read.fields import Field, brief
from cacsym.check.read.weights import read_weights
from cacsym.check.refusals import Place
from cacsym.check.values.tensors import Subject, Tensor, TensorNetwork


def read_subject(certificate: Field, *more: str) -> Subject:
    """`more` names the parameters that the certificate's kind adds."""
    read = read_tensor_network if "tensor_network" in certificate["parameters"] else read_circuit
    return read(certificate, *more)


def read_tensor_network(certificate: Field, *more: str) -> TensorNetwork:
    parameters = certificate["parameters"].only("tensor_network", "weights_sha256", *more)
    field = parameters["tensor_network"].only("sizes", "tensors", "arrays", "variables")
    sizes = tuple(map(_size, field["sizes"].items()))
    tensors, variables = _tensors(field, len(sizes)), _indices(field["variables"], len(sizes))
    if not variables:
        field["variables"].expected("at least one index")
    idle = set(range(len(sizes))).difference(*(tensor.indices for tensor in tensors))
    if idle:
        field["tensors"].reject(f"index {min(idle)} is in no tensor")
    network = TensorNetwork(sizes, variables, tensors, read_given(certificate))
    shapes = shapes_of_arrays(field / "tensors", sizes, tensors)
    if network.weights is not None:
        given = certificate["evidence"]["weights"].items(len(shapes))
        for entry, matrix, shape in zip(given, network.weights.matrices, shapes, strict=True):
            if not _has_shape(matrix, shape):
                entry.reject(f"this matrix does not hold an array of shape {brief(list(shape))}")
    return network


def read_shallow(field: Field, like: TensorNetwork) -> TensorNetwork:
    """A top row, then a matrix for each variable of `like`. Index 0 is the hidden layer."""
    weights = read_weights(field)
    width = weights.matrices[0].shape[1] if weights.matrices else 0
    sizes = (width, *(like.sizes[index] for index in like.variables))
    if [m.shape for m in weights.matrices] != [(1, width), *((width, m) for m in sizes[1:])]:
        field.reject("expected one row, then a matrix with as many rows for each variable")
    variables = tuple(range(1, len(sizes)))
    tensors = Tensor(0, (0,)), *(Tensor(index, (0, index)) for index in variables)
    return TensorNetwork(sizes, variables, tensors, weights)


def _size(field: Field) -> int:
    size = field.integer(1)
    field.limit(size, limits.MAX_WIDTH, "values of an index")
    return size


def _indices(field: Field, count: int) -> tuple[int, ...]:
    return tuple(index.integer(0, count - 1) for index in field.items())


def _tensors(field: Field, indices: int) -> tuple[Tensor, ...]:
    """Without `arrays`, each tensor has its own."""
    listed = [_indices(tensor, indices) for tensor in field["tensors"].items()]
    field["tensors"].limit(len(listed), limits.MAX_TENSORS, "tensors")
    if "arrays" not in field:
        return tuple(map(Tensor, range(len(listed)), listed))
    arrays, used = [], 0
    for entry in field["arrays"].items(len(listed)):
        arrays.append(entry.integer(0, used))
        used += arrays[-1] == used
    if used == len(listed):
        field["arrays"].reject("no array is shared, so this field must be absent")
    return tuple(map(Tensor, arrays, listed))


def shapes_of_arrays(
    place: Place, sizes: Sequence[int], tensors: Sequence[Tensor]
) -> list[tuple[int, ...]]:
    """Tensors that share an array must have one shape."""
    shapes: dict[int, tuple[int, ...]] = {}
    for number, (array, indices) in enumerate(tensors):
        shape = tuple(sizes[index] for index in indices)
        if shapes.setdefault(array, shape) != shape:
            place.reject(f"tensor {number} does not have the shape of array {array}")
    return list(shapes.values())


def _has_shape(matrix: Matrix, shape: tuple[int, ...]) -> bool:
    """Its columns are the last axis. Rows are divided out, as a long product is slow to take."""
    rows, columns = matrix.shape
    for size in shape[:-1]:
        rows, rest = divmod(rows, size)
        if rest:
            return False
    return rows == 1 and columns == prod(shape[-1:])
