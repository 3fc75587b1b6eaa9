"""`TensorNetwork`: tensors with indices on any graph. A circuit is a special case."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

from cacsym import notebook
from cacsym.errors import InputError, LimitError
from cacsym.network import circuit
from cacsym.network.circuit import MAX_MATRICES, Network, as_network
from cacsym.network.convnet import Conv, Convnet, Input
from cacsym.network.exponentials import ExponentialMatrix, is_exponential
from cacsym.network.features import Gaussians
from cacsym.network.matrices import RationalMatrix, Scalar, Shape, flatten_matrix
from cacsym.network.tensors import MAX_TENSOR_ENTRIES, Tensor
from cacsym.network.weights import count_matrices


class Factor(NamedTuple):
    """One tensor of a network: the number of its array, and the index on each of its axes."""

    array: int
    indices: tuple[int, ...]


def matrix_shape(shape: Sequence[int]) -> Shape:
    """An array is held as a matrix: its last axis as the columns, and the others as the rows.

    >>> [tuple(matrix_shape(shape)) for shape in [(2, 3, 4), (5,), ()]]
    [(6, 4), (1, 5), (1, 1)]
    """
    return Shape(prod(shape[:-1]), prod(shape[-1:]))


@dataclass(frozen=True, repr=False)
class TensorNetwork:
    """The sum, over the indices that are no variables, of the product of the tensors.

    Indices are numbered from 0, and `sizes` has the size of each. `variables[v]` is the index that
    variable v reads; if two variables read one index, the entry is 0 unless they agree. An index
    may stand on any number of axes, even of one tensor. Arrays are numbered in the order in which
    `tensors` first uses them, and tensors with one number share their array. `weights` holds the
    arrays if they are given, each laid out as `matrix_shape` says. The names serve messages,
    files and pictures, and to match arrays and variables. `cacsym.load_network` makes one from an
    einsum string or a file.

    >>> TensorNetwork.named([("A", "ai"), ("A", "bi")], {"a": 2, "b": 2, "i": 3}, "ab")
    <TensorNetwork: 2 tensors, 2 variables, shared weights>
    """

    sizes: tuple[int, ...]
    variables: tuple[int, ...]
    tensors: tuple[Factor, ...]
    weights: tuple[RationalMatrix, ...] | None = None
    index_names: tuple[str, ...] = field(default=(), compare=False)
    array_names: tuple[str, ...] = field(default=(), compare=False)
    features: Gaussians | None = None  #: the densities of Gaussian inputs
    #: The names of the indices are an einsum string's letters, which mean nothing outside it.
    lettered: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        self._check_indices()
        wanted = list(map(matrix_shape, self.shapes))
        if self.weights is not None and [array.shape for array in self.weights] != wanted:
            raise InputError("the arrays do not have the shapes of the tensors")
        if len({isinstance(array, ExponentialMatrix) for array in self.weights or ()}) > 1:
            raise InputError("some arrays are exponentials and some are not; give all one way")
        if self.features is not None:
            self.features.require_sizes(self.inputs, self.input_sizes)

    def _check_indices(self) -> None:
        used = {index for tensor in self.tensors for index in tensor.indices}
        if not used.union(self.variables) <= set(range(len(self.sizes))):
            raise InputError(f"the indices must be numbers from 0 to {len(self.sizes) - 1}")
        for index, size in enumerate(self.sizes):
            if index not in used:
                what = "variable" if index in self.variables else "index"
                raise InputError(f"{what} {self.index_name(index)!r} is in no tensor")
            if type(size) is not int or size < 1:
                raise InputError(
                    f"index {self.index_name(index)!r}: expected a positive size, found {size!r}"
                )
        if not self.variables:
            raise InputError("the network has no variables, so it is only a number")

    @classmethod
    def named(
        cls,
        tensors: Iterable[tuple[Hashable | None, Iterable[Hashable]]],
        sizes: Mapping[Any, int],
        variables: Iterable[Hashable],
        weights: Iterable[RationalMatrix] | None = None,
    ) -> TensorNetwork:
        """From each tensor's name and the names of its indices.

        Equal names share an array, and a tensor named None has its own. `weights` has the arrays
        in the order of their first use. The variables get the first numbers.
        """
        indices: dict[Hashable, int] = {}
        arrays: dict[tuple[Hashable | None, int], int] = {}

        def numbered(names: Iterable[Hashable]) -> tuple[int, ...]:
            return tuple(indices.setdefault(name, len(indices)) for name in names)

        order, factors = numbered(variables), []
        for place, (name, axes) in enumerate(tensors):
            array = arrays.setdefault((name, place if name is None else 0), len(arrays))
            factors.append(Factor(array, numbered(axes)))
        return cls(
            tuple(sizes.get(name, 0) for name in indices),
            order,
            tuple(factors),
            None if weights is None else tuple(weights),
            tuple(map(str, indices)),
            tuple("" if name is None else str(name) for name, _ in arrays),
        )

    @property
    def inputs(self) -> int:
        """The number of variables."""
        return len(self.variables)

    @property
    def input_sizes(self) -> tuple[int, ...]:
        """The size of each variable."""
        return tuple(self.sizes[index] for index in self.variables)

    @cached_property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each array."""
        shapes: list[tuple[int, ...]] = []
        for number, (array, indices) in enumerate(self.tensors):
            shape = tuple(self.sizes[index] for index in indices)
            if array == len(shapes):
                shapes.append(shape)
            elif not 0 <= array < len(shapes):
                raise InputError("the arrays must be numbered in the order of their first use")
            elif shape != shapes[array]:
                first = [tensor.array for tensor in self.tensors].index(array)
                raise InputError(
                    f"{self.describe(first)} has shape {shapes[array]} and {self.describe(number)} "
                    f"has shape {shape}, so they cannot share an array"
                )
        return tuple(shapes)

    @cached_property
    def holders(self) -> tuple[tuple[int, ...], ...]:
        """For each index, the tensors that have it."""
        holders: list[list[int]] = [[] for _ in self.sizes]
        for number, tensor in enumerate(self.tensors):
            for index in set(tensor.indices):
                holders[index].append(number)
        return tuple(map(tuple, holders))

    @cached_property
    def tensor_weights(self) -> tuple[RationalMatrix, ...]:
        """The given array of each tensor, so a shared one repeats. Empty without weights."""
        return tuple(self.weights[array] for array, _ in self.tensors) if self.weights else ()

    @property
    def denominator(self) -> int:
        """What a contraction of the given arrays' numerators must be divided by."""
        return prod(matrix.denominator for matrix in self.tensor_weights)

    @property
    def is_exponential(self) -> bool:
        """Whether the weights are those of a Boltzmann machine or a belief network."""
        return is_exponential(self.weights)

    @property
    def shared(self) -> bool:
        """Whether some tensors share an array."""
        return len(self.shapes) < len(self.tensors)

    @property
    def weight_space_dim(self) -> int:
        """The number of weights: every entry of every array."""
        return sum(map(prod, self.shapes))

    @cached_property
    def stored_weights(self) -> int:
        """What the given weights count for in limits and allowances. It is 0 without any."""
        return sum(matrix.stored for matrix in self.weights or ())

    def index_name(self, index: int) -> str:
        """The user's name for an index. Otherwise `v3` for variable 3, and `i7` for index 7."""
        if self.index_names:
            return self.index_names[index]
        variable = self._first_variables.get(index)
        return f"i{index}" if variable is None else f"v{variable}"

    @cached_property
    def _first_variables(self) -> dict[int, int]:
        return {index: variable for variable, index in reversed(list(enumerate(self.variables)))}

    def array_name(self, array: int) -> str:
        """The user's name for an array, or "" if it has none."""
        return self.array_names[array] if self.array_names else ""

    def describe(self, tensor: int) -> str:
        """A tensor as messages name it, such as `tensor 2 (A[j, c])`."""
        array, indices = self.tensors[tensor]
        axes = ", ".join(map(self.index_name, indices))
        return f"tensor {tensor} ({self.array_name(array)}[{axes}])"

    def __repr__(self) -> str:
        weights = ("given " if self.weights else "") + ("shared" if self.shared else "unshared")
        counts = f"{len(self.tensors)} tensors, {self.inputs} variables"
        return f"<TensorNetwork: {counts}, {weights} weights>"

    def _repr_svg_(self) -> str:
        return notebook.VIEWS["network"](self)


def one_tensor(shape: tuple[int, ...], array: RationalMatrix) -> TensorNetwork:
    """The network that is just this array, with a variable on each axis."""
    axes = tuple(range(len(shape)))
    return TensorNetwork(shape, axes, (Factor(0, axes),), (array,))


def weight_count(network: Network | TensorNetwork) -> int:
    """The number of weights, for people. If a given matrix is mostly zero, no zero counts."""
    if any(matrix.is_mostly_zero for matrix in network.weights or ()):
        return sum(matrix.nonzero_count for matrix in network.weights or ())
    return network.weight_space_dim


def require_room_for_zeros(network: Network | TensorNetwork, job: str, way_round: str) -> None:
    """Call this before a job makes every entry of the given weights, which may be sparse."""
    entries = sum(matrix.shape.entries for matrix in network.weights or ())
    if entries > circuit.MAX_WEIGHTS:
        raise LimitError(
            f"{job} needs the matrices in full, where this network's {weight_count(network):,} "
            f"weights and their zeros pass the limit of {circuit.MAX_WEIGHTS:,}; {way_round}"
        )


def with_variables_of(
    network: Network | TensorNetwork, other: Network | TensorNetwork
) -> Network | TensorNetwork:
    """`other`, with its variables in the order of `network` if both give them the same names.

    Otherwise variables go by position, and a name that stands at two positions is refused.
    Neither network may have features.

    >>> ab, ba = (TensorNetwork.named([("A", "ab")], {"a": 2, "b": 3}, v) for v in ("ab", "ba"))
    >>> with_variables_of(ab, ba).input_sizes
    (2, 3)
    """
    ours, theirs = _variable_names(network), _variable_names(other)
    if isinstance(other, TensorNetwork) and theirs and sorted(ours) == sorted(theirs):
        indices = dict(zip(theirs, other.variables, strict=True))
        return replace(other, variables=tuple(indices[name] for name in ours))
    positions = {name: position for position, name in enumerate(theirs)}
    for position, name in enumerate(ours):
        if positions.get(name, position) != position:
            raise InputError(
                f"{name!r} is variable {position} of the first network and {positions[name]} of "
                f"the second, but {min({*ours} ^ {*theirs}, default=name)!r} is a variable of only "
                "one; give the variables the same names in both"
            )
    return other


def _variable_names(network: Network | TensorNetwork) -> list[str]:
    if isinstance(network, Network) or network.lettered or not network.index_names:
        return []
    return [network.index_names[index] for index in network.variables]


def as_circuit(network: Network | TensorNetwork | Sequence[int], reason: str) -> Network:
    """For a job that takes only circuits. `reason` says why it cannot take a tensor network."""
    if isinstance(network, TensorNetwork):
        raise InputError(f"{reason}; certify, rank and evaluate take a tensor network")
    return as_network(network)


def as_tensor_network(network: Network | TensorNetwork) -> TensorNetwork:
    """A circuit's output y in the general form: a convolution is a matrix, and a pool one index.

    The tensors are the convolutions in pre-order, and array k is the circuit's matrix k. The
    topmost convolutions keep only row y, as vectors. Indices are numbered in pre-order too.

    >>> from cacsym.network import deep_model
    >>> [tuple(tensor) for tensor in as_tensor_network(Network(deep_model([1, 3, 2]))).tensors]
    [(0, (0,)), (1, (0, 1)), (2, (0, 2))]
    """
    if isinstance(network, TensorNetwork):
        return network
    if (count := count_matrices(False, network.shape)) > MAX_MATRICES:
        raise LimitError(
            f"a tensor network is limited to {MAX_MATRICES:,} tensors, and this circuit has "
            f"{count:,} convolutions; use fewer inputs"
        )
    sizes: list[int] = []
    tensors: list[Factor] = []
    leaves: list[int] = []
    arrays: dict[int, RationalMatrix] = {}
    # A node, the index of its output (none at the top), and the convolutions above it.
    stack: list[tuple[Convnet, tuple[int, ...], int]] = [(network.shape, (), 0)]
    while stack:
        node, output, above = stack.pop()
        if isinstance(node, Conv):
            array = above if network.shared else len(tensors)
            if network.weights is not None:
                matrix = network.weights[array]
                arrays[array] = matrix if output else matrix.select([network.y])
            tensors.append(Factor(array, (*output, len(sizes))))
            stack.append((node.of, (len(sizes),), above + 1))
            sizes.append(node.shape.columns)
        elif not isinstance(node, Input):
            stack += [(child, output, above) for child in reversed(node.children)]
        elif output:
            leaves += output
        else:
            raise InputError(
                "an input reaches the output through no convolution, so this circuit has no "
                "tensor network; put a convolution on top"
            )
    order = sorted(zip(network.variables or range(len(leaves)), leaves, strict=True))
    variables = tuple(index for _, index in order)
    weights = tuple(arrays.values()) or None
    return TensorNetwork(
        tuple(sizes), variables, tuple(tensors), weights, features=network.features
    )


def dense_tensor(
    network: TensorNetwork, arrays: Sequence[Sequence[Scalar]] | None = None
) -> Tensor:
    """The network's tensor, literally: one product for each assignment of all the indices.

    `arrays` replaces the given weights. Each is flat, with the last axis fastest, over any ring.
    Without it, exponentials are rounded.

    >>> dense_tensor(TensorNetwork.named([("A", "aa")], {"a": 2}, "a"), [[1, 2, 3, 4]])
    Tensor(dims=(2,), vec=(1, 4))
    """
    if arrays is None:
        if network.weights is None:
            raise InputError("this network has shapes but no weights")
        require_room_for_zeros(network, "dense_tensor", "evaluate the circuit instead")
        over = network.denominator
        whole = dense_tensor(network, [flatten_matrix(m.integer_rows()) for m in network.weights])
        return Tensor(whole.dims, tuple(Fraction(entry, over) for entry in whole.vec))
    if max(prod(network.sizes), prod(network.input_sizes)) > MAX_TENSOR_ENTRIES:
        raise LimitError(
            f"the sum would pass the limit of {MAX_TENSOR_ENTRIES:,} terms; "
            "certify, rank and evaluate work without it"
        )

    def position(indices: Sequence[int], values: Sequence[int]) -> int:
        at = 0
        for index in indices:
            at = at * network.sizes[index] + values[index]
        return at

    def factors(values: Sequence[int]) -> Iterator[Scalar]:
        return (arrays[array][position(indices, values)] for array, indices in network.tensors)

    entries: list[Scalar] = [0] * prod(network.input_sizes)
    for values in product(*map(range, network.sizes)):
        entries[position(network.variables, values)] += prod(factors(values))
    return Tensor(network.input_sizes, tuple(entries))
