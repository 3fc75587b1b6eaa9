"""`Network`: a convnet with everything else that a claim about it depends on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cacsym import notebook
from cacsym.errors import InputError, LimitError
from cacsym.network.convnet import Conv, Convnet, Input, fold, pool, preorder, remove_weights
from cacsym.network.features import Gaussians
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.models import deep_model
from cacsym.network.weights import count_matrices, count_weights, insert_matrices

MAX_WEIGHTS = 2**26
MAX_MATRICES = 2**19


class Layer(NamedTuple):
    """The convolutions at one height of a layered network."""

    shape: Shape
    positions: int


@dataclass(frozen=True, repr=False)
class Network:
    """A network's shape, the output in question, and its weights if they are given.

    `variables[i]` is the variable that the i-th input from the left reads; None is that order.
    `weights` holds the matrices in the AFP's order, and `features` any Gaussian inputs.
    `cacsym.load_network` makes a Network from anything that the command line takes.

    >>> Network(deep_model([2, 3, 2, 2]), shared=True)
    <Network: rs = 2,3,2,2, 4 inputs, shared weights, output 0>
    """

    shape: Convnet
    shared: bool = False
    y: int = 0
    variables: tuple[int, ...] | None = None
    weights: tuple[RationalMatrix, ...] | None = None
    features: Gaussians | None = None

    def __post_init__(self) -> None:
        if fold(self.shape, _has_matrix):
            raise InputError("Network takes shapes only; load_network takes a net with matrices")
        object.__setattr__(self, "shape", remove_weights(self.shape))
        self._settle_variables()
        outputs = self.shape.output_size
        if type(self.y) is not int or not 0 <= self.y < outputs:
            raise InputError(
                f"y must be from 0 to {outputs - 1}, found {self.y!r}: the network's output has "
                f"size {outputs}" + (", the first entry of rs" if self.rs else "")
            )
        if self.shared and self.layers is None:
            raise InputError(
                "shared weights need a layered network, in which a pool's children have one shape"
            )
        if self.rs is not None:  # one nesting of the last pool, whichever a file used
            object.__setattr__(self, "shape", deep_model(self.rs, self.inputs))
        if self.weights is not None:
            found = [matrix.shape for matrix in self.weights]
            if found != self.matrix_shapes(self.stored_weights):
                raise InputError("the matrices do not have the shapes of the convolutions")
        if self.features is not None:
            self.features.require_sizes(self.inputs, self._sizes_of_variables())

    def _sizes_of_variables(self) -> Iterator[int]:
        sizes = (node.size for node in preorder(self.shape) if isinstance(node, Input))
        for _, size in sorted(zip(self.variables or range(self.inputs), sizes, strict=True)):
            yield size

    def _settle_variables(self) -> None:
        if self.variables is None:
            return
        order = tuple(self.variables)
        if len(order) != self.inputs or sorted(order) != list(range(len(order))):
            raise InputError(f"the variables must be 0 to {self.inputs - 1}, each once")
        object.__setattr__(self, "variables", None if list(order) == sorted(order) else order)

    @property
    def inputs(self) -> int:
        """The number of input vectors."""
        return self.shape.inputs

    @property
    def weight_space_dim(self) -> int:
        """The number of weights: every entry of every matrix."""
        return count_weights(self.shared, self.shape)

    @cached_property
    def stored_weights(self) -> int:
        """What the given weights count for in limits and allowances. It is 0 without any."""
        return sum(matrix.stored for matrix in self.weights or ())

    @cached_property
    def layers(self) -> tuple[Layer, ...] | None:
        """The layers from the inputs upwards, or None if the network is not layered."""

        def unit(node: Convnet, below: Sequence[Convnet | None]) -> Convnet | None:
            """The one subnetwork that a pool, with those nested in it, repeats."""
            if any(child is None or child is not below[0] for child in below):
                return None
            return node if isinstance(node, Input | Conv) else below[0]

        if fold(self.shape, unit) is None:
            return None
        found, node = [], self.shape
        while node.children:
            if isinstance(node, Conv):
                found.append(Layer(node.shape, self.inputs // node.inputs))
            node = node.children[0]
        return tuple(reversed(found))

    @cached_property
    def rs(self) -> tuple[int, ...] | None:
        """The list `rs`, if this is one of the paper's models with its variables in order."""
        if self.variables is not None or not self.layers or len(self.layers) < 2:
            return None
        *lower, top = self.layers
        halving = all(layer.positions << l == self.inputs for l, layer in enumerate(lower))
        if not halving or top.positions != 1 or lower[-1].positions == 1:
            return None
        if self.inputs & (self.inputs - 1):
            return None
        return (*(layer.shape.rows for layer in reversed(self.layers)), lower[0].shape.columns)

    def matrix_shapes(self, stored: int | None = None) -> list[Shape]:
        """The shapes of the matrices that `weights` holds, in order.

        The limit applies to `stored` weights, which by default are all the entries.
        """
        stored = self.weight_space_dim if stored is None else stored
        require_few_stored(stored, count_matrices(self.shared, self.shape))
        if self.shared and self.layers is not None:
            return [layer.shape for layer in reversed(self.layers)]
        return [node.shape for node in preorder(self.shape) if isinstance(node, Conv)]

    def convnet(self) -> Convnet:
        """The convnet, with the given weights in it if there are any."""
        if self.weights is None:
            return self.shape
        return insert_matrices(self.shared, self.shape, self.weights)

    def __repr__(self) -> str:
        rs = f"rs = {','.join(map(str, self.rs))}, " if self.rs else ""
        weights = ("given " if self.weights else "") + ("shared" if self.shared else "unshared")
        return f"<Network: {rs}{self.inputs} inputs, {weights} weights, output {self.y}>"

    def _repr_svg_(self) -> str:
        return notebook.VIEWS["network"](self)


def require_few_stored(weights: int, matrices: int) -> None:
    """The limits on given weights."""
    if matrices > MAX_MATRICES or weights > MAX_WEIGHTS:
        raise LimitError(
            f"given weights are limited to {MAX_WEIGHTS:,} in {MAX_MATRICES:,} matrices, and "
            f"this network has {weights:,} in {matrices:,}; "
            "share them, or ask about almost all weights"
        )


def _has_matrix(node: Convnet, below: Sequence[bool]) -> bool:
    return any(below) or (isinstance(node, Conv) and node.matrix is not None)


def as_network(network: Network | Sequence[int]) -> Network:
    """A Network as it is; a list `rs` as the unshared deep model."""
    if isinstance(network, Network):
        return network
    rs = network.tolist() if hasattr(network, "tolist") else network
    if not isinstance(rs, list | tuple):
        raise InputError(
            f"expected a Network or a list rs, found {type(network).__name__}; see load_network"
        )
    return Network(deep_model(rs))


def without_weights(network: Network) -> Network:
    """The shape alone. Making a Network walks all its nodes, so one without weights is kept."""
    return network if network.weights is None else replace(network, weights=None)


def shallow_network(top: RationalMatrix, *by_variable: RationalMatrix) -> Network:
    """The unshared shallow network with this matrix on top, and one for each variable below."""
    width, sizes = top.shape.columns, [leaf.shape.columns for leaf in by_variable]
    convs = {size: Conv((width, size), Input(size)) for size in set(sizes)}
    shape = Conv((len(top), width), pool(*(convs[size] for size in sizes)))
    return Network(shape, weights=(top, *by_variable))
