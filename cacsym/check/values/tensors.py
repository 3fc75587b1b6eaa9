"""Tensor networks: the general form of what a claim is about. A circuit is a special case."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeAlias

from cacsym.check import limits, prices
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.refusals import Place
from cacsym.check.values.circuits import Circuit, Partition, Weights


class Tensor(NamedTuple):
    """`array` numbers its entries among the weights. Tensors with one number are equal."""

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

    sizes: tuple[int, ...]  #: of the indices
    variables: tuple[int, ...]  #: the index that each reads
    tensors: tuple[Tensor, ...]
    weights: Weights | None

    @property
    def inputs(self) -> int:
        return len(self.variables)

    @property
    def shared(self) -> bool:
        return len({tensor.array for tensor in self.tensors}) < len(self.tensors)

    def shape(self, tensor: Tensor) -> tuple[int, ...]:
        return tuple(self.sizes[index] for index in tensor.indices)

    def ends(self, partition: Partition) -> Ends:
        """The partition must have been read for this network, not for a circuit that it was."""
        sides: dict[object, list[int]] = {"row": [], "column": []}
        for variable, index in enumerate(self.variables):
            sides[partition.pattern(variable, 1)].append(index)
        return Ends(tuple(sides["row"]), tuple(sides["column"]))


Subject: TypeAlias = Circuit | TensorNetwork


def count_given(subject: Subject) -> int:
    """The number of its given weights, on which a certificate's allowance depends."""
    return sum(matrix.stored for matrix in subject.weights.matrices) if subject.weights else 0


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
    tensors: list[Tensor] = []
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
            tensors.append(Tensor(array, (*output, len(sizes))))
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


def _row(given: Matrix, y: int) -> Matrix:
    """Each use of it makes the y rows before it too, and pays for them."""
    columns = given.shape[1]
    nonzeros = None if given.nonzeros is None else min(given.nonzeros, columns)
    return Matrix(
        (1, columns),
        lambda: islice(given.make_rows(), y, y + 1),
        range(1),
        given.price + prices.skipping(y, columns if nonzeros is None else 0),
        nonzeros=nonzeros,
    )
