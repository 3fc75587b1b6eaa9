"""Tensor networks: the general form of what a claim is about. A circuit is a special case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import prod
from typing import ClassVar, NamedTuple, Self, TypeAlias

from cacsym.check import limits, prices
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field, brief
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import TENSORS
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, Sizes
from cacsym.check.network.circuits import Circuit, counted, read_circuit, sharing
from cacsym.check.network.partitions import Partition
from cacsym.check.network.weights import Weights, read_given, read_weights


class PlacedArray(NamedTuple):
    """One tensor of a network: an array of the weights, by its number, at some indices."""

    array: int
    indices: tuple[int, ...]  #: one for each axis; one that occurs twice takes a diagonal


class Ends(NamedTuple):
    """A partition, as the index that each row variable and each column variable reads."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]


@dataclass(frozen=True)
class TensorNetwork:
    """The product of the tensors, summed over every index that no variable reads.

    Each index occurs in at least one tensor. Where two variables read one index, an entry is 0
    unless they agree. A given array's matrix, row by row, has its numerators, last axis fastest.
    """

    form: ClassVar[str] = TENSORS
    rs: ClassVar[None] = None  #: it is none of the paper's models

    sizes: tuple[int, ...]  #: of the indices
    variables: tuple[int, ...]  #: the index that each reads
    tensors: tuple[PlacedArray, ...]
    weights: Weights | None

    @property
    def inputs(self) -> int:
        return len(self.variables)

    @property
    def shared(self) -> bool:
        return len({tensor.array for tensor in self.tensors}) < len(self.tensors)

    @property
    def valid(self) -> Fact:
        """Reading makes no network whose shapes do not fit together."""
        return Fact("tensor_network_is_valid", N=self.inputs)

    @property
    def given(self) -> Weights:
        """The weights, for a rule whose reader has required them."""
        if self.weights is None:
            raise ValueError("the network has no given weights")
        return self.weights

    def denominators(self) -> list[int]:
        """One for each tensor. The network's tensor is that of the numerators, over them all."""
        denominators = self.given.denominators
        return [denominators[tensor.array] for tensor in self.tensors]

    def variable_sizes(self) -> list[int]:
        return [self.sizes[index] for index in self.variables]

    def distinct_sizes(self) -> set[int]:
        return set(self.variable_sizes())

    def holders(self) -> list[list[int]]:
        """For each index, the numbers of the tensors that have it."""
        holders: list[list[int]] = [[] for _ in self.sizes]
        for number, tensor in enumerate(self.tensors):
            for index in set(tensor.indices):
                holders[index].append(number)
        return holders

    def shape(self, tensor: PlacedArray) -> tuple[int, ...]:
        return tuple(self.sizes[index] for index in tensor.indices)

    def axes(self, tensor: PlacedArray, axis: Callable[[int], Axis] = int) -> Sizes:
        """The tensor's distinct axes, with their sizes. `axis` names the axis of each index."""
        return {axis(index): self.sizes[index] for index in tensor.indices}

    def ends(self, partition: Partition) -> Ends:
        """The indices that each side reads. The partition must count variables, not inputs."""
        sides: dict[object, list[int]] = {"row": [], "column": []}
        for variable, index in enumerate(self.variables):
            sides[partition.pattern(variable, 1)].append(index)
        return Ends(tuple(sides["row"]), tuple(sides["column"]))

    def modulo(self, prime: int | None) -> Self:
        """The network for a rule that computes modulo this prime: exponentials become residues."""
        return replace(self, weights=self.weights and self.weights.modulo(prime))

    def __str__(self) -> str:
        counts = f"{counted(len(self.tensors), 'tensor')}, {counted(self.inputs, 'variable')}"
        weights = f"{sharing(self.shared)} weights"
        if self.weights and self.weights.exponentials:
            weights += ", exact exponentials"
        if self.weights and self.weights.is_rounded:
            weights += ", exponentials rounded to 53 bits"
        return f"the tensor network ({counts}, {weights})"


Subject: TypeAlias = Circuit | TensorNetwork


def read_subject(certificate: Field, *more: str) -> Subject:
    """`more` names the parameters that the certificate's kind adds."""
    if "tensor_network" in certificate["parameters"]:
        return _read_tensor_network(certificate, *more)
    return read_circuit(certificate, *more)


def read_rounded_subject(certificate: Field, *more: str) -> Subject:
    """The subject with any exponentials rounded. Its name says so, and the sentence needs it."""
    subject = read_subject(certificate, *more)
    if isinstance(subject, TensorNetwork) and subject.weights:
        return replace(subject, weights=subject.weights.rounded())
    return subject


def _read_tensor_network(certificate: Field, *more: str) -> TensorNetwork:
    parameters = certificate["parameters"].only("tensor_network", "weights_sha256", *more)
    field = parameters["tensor_network"].only("sizes", "tensors", "arrays", "variables")
    sizes = tuple(map(_size, field["sizes"].items()))
    tensors, variables = _tensors(field, len(sizes)), _indices(field["variables"], len(sizes))
    if not variables:
        field["variables"].expected("at least one index")
    idle = set(range(len(sizes))).difference(*(tensor.indices for tensor in tensors))
    if idle:
        field["tensors"].reject(f"index {min(idle)} is in no tensor")
    network = TensorNetwork(sizes, variables, tensors, read_given(certificate, exponentials=True))
    shapes = shapes_of_arrays(field / "tensors", sizes, tensors)
    if network.weights is not None:
        given = certificate["evidence"]["weights"].items(len(shapes))
        for entry, matrix, shape in zip(given, network.weights.matrices, shapes, strict=True):
            is_binary = not network.weights.exponentials or set(shape) == {2}
            if not (is_binary and _has_shape(matrix, shape)):
                entry.reject(f"this matrix does not hold an array of shape {brief(list(shape))}")
    return network


def _size(field: Field) -> int:
    size = field.integer(1)
    field.limit(size, limits.MAX_WIDTH, "values of an index")
    return size


def _indices(field: Field, count: int) -> tuple[int, ...]:
    return tuple(index.integer(0, count - 1) for index in field.items())


def _tensors(field: Field, indices: int) -> tuple[PlacedArray, ...]:
    """Without `arrays`, each tensor has its own."""
    listed = [_indices(tensor, indices) for tensor in field["tensors"].items()]
    field["tensors"].limit(len(listed), limits.MAX_TENSORS, "tensors")
    if "arrays" not in field:
        return tuple(map(PlacedArray, range(len(listed)), listed))
    arrays, used = [], 0
    for entry in field["arrays"].items(len(listed)):
        arrays.append(entry.integer(0, used))
        used += arrays[-1] == used
    if used == len(listed):
        field["arrays"].reject("no array is shared, so this field must be absent")
    return tuple(map(PlacedArray, arrays, listed))


def shapes_of_arrays(
    place: Place, sizes: Sequence[int], tensors: Sequence[PlacedArray]
) -> list[tuple[int, ...]]:
    """The shape of each array. Tensors that share an array must have one shape."""
    shapes: dict[int, tuple[int, ...]] = {}
    for number, (array, indices) in enumerate(tensors):
        shape = tuple(sizes[index] for index in indices)
        if shapes.setdefault(array, shape) != shape:
            place.reject(f"tensor {number} does not have the shape of array {array}")
    return list(shapes.values())


def _has_shape(matrix: StoredMatrix, shape: tuple[int, ...]) -> bool:
    """Whether the matrix holds an array of this shape, with the last axis as its columns.

    The rows are divided out, as a long product is slow to take.
    """
    rows, columns = matrix.shape
    for size in shape[:-1]:
        rows, rest = divmod(rows, size)
        if rest:
            return False
    return rows == 1 and columns == prod(shape[-1:])


def read_shallow(field: Field, like: TensorNetwork) -> TensorNetwork:
    """A top row, then a matrix for each variable of `like`. Index 0 is the hidden layer."""
    weights = read_weights(field)
    width = weights.matrices[0].shape[1] if weights.matrices else 0
    sizes = (width, *like.variable_sizes())
    if [m.shape for m in weights.matrices] != [(1, width), *((width, m) for m in sizes[1:])]:
        field.reject("expected one row, then a matrix with as many rows for each variable")
    variables = tuple(range(1, len(sizes)))
    tensors = PlacedArray(0, (0,)), *(PlacedArray(index, (0, index)) for index in variables)
    return TensorNetwork(sizes, variables, tensors, weights)


def as_tensors(subject: Subject, place: Place) -> TensorNetwork:
    """The subject in the general form. `place` is the part of the certificate that needs it.

    The tensors are the convolutions in pre-order, and each has a new index for its columns: that of
    the pools and inputs which it reads. The topmost convolutions keep only row y, as vectors.
    """
    if isinstance(subject, TensorNetwork):
        return subject
    nodes = subject.nodes
    place.limit(max(nodes[-1].inputs, nodes[-1].convolutions), limits.MAX_TENSORS, "tensors")
    sizes: list[int] = []
    tensors: list[PlacedArray] = []
    inputs: list[int] = []
    shapes: dict[int, tuple[int, int]] = {}
    # A node, the index of its output (none at the top), and the number of convolutions above it.
    pending: list[tuple[int, tuple[int, ...], int]] = [(len(nodes) - 1, (), 0)]
    while pending:
        number, output, above = pending.pop()
        node = nodes[number]
        if node.kind == "pool":
            pending += [(child, output, above) for child in reversed(node.children)]
        elif node.kind == "conv":
            array, child = above if subject.shared else len(tensors), node.children[0]
            shapes[array] = node.width, nodes[child].width
            tensors.append(PlacedArray(array, (*output, len(sizes))))
            pending.append((child, (len(sizes),), above + 1))
            sizes.append(nodes[child].width)
        elif output:
            inputs += output
        else:
            place.reject("an input reaches the output through no convolution")
    order = sorted(zip(subject.variables or range(len(inputs)), inputs, strict=True))
    weights = subject.weights
    if weights is not None:
        if [matrix.shape for matrix in weights.matrices] != list(shapes.values()):
            place.reject("the given matrices do not have the shapes of the convolutions")
        top = {tensor.array for tensor in tensors if len(tensor.indices) == 1}
        kept = (_row(m, subject.y) if k in top else m for k, m in enumerate(weights.matrices))
        weights = weights._replace(matrices=tuple(kept))
    return TensorNetwork(tuple(sizes), tuple(index for _, index in order), tuple(tensors), weights)


def _row(given: StoredMatrix, y: int) -> StoredMatrix:
    """Row y, as a matrix. Each use of it makes the y rows before it too, and pays for them."""
    columns = given.shape[1]
    nonzeros = None if given.nonzeros is None else min(given.nonzeros, columns)
    return StoredMatrix(
        (1, columns),
        lambda: islice(given.make_rows(), y, y + 1),
        range(1),
        given.price + prices.skipping(y, columns if nonzeros is None else 0),
        nonzeros=nonzeros,
    )
