"""Which matrix entry each variable is: a list of the matrices, or a rule for each layer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from cacsym.errors import LimitError
from cacsym.network import Conv, Network, extract_matrix
from cacsym.network.circuit import MAX_MATRICES
from cacsym.network.matrices import Shape
from cacsym.network.weights import count_matrices, counts
from cacsym.poly import pairs

_FEW_MATRICES = 64
_FEW_ENTRIES = 16


class PlacedConv(NamedTuple):
    """One convolution, with where its weights and its inputs start."""

    node: Conv
    offset: int  #: of its first weight
    first_input: int


class Stage(NamedTuple):
    """One layer. The weights of its position j start `skip + (j mod fan_in) * stride` after
    those of position j // fan_in in the layer above.
    """

    shape: Shape
    positions: int
    fan_in: int  #: positions here for each one in the layer above
    skip: int
    stride: int


def stages(network: Network) -> list[Stage] | None:
    """The layers from the inputs upwards, if one rule serves all the positions in each."""
    swaps = (pairs.is_swapped(network, j) for j in range(len(network.variables or ()) // 2))
    if network.layers is None or any(swaps):
        return None
    found, weights = [], 0
    above = [*network.layers[1:], None]
    for (shape, positions), parent in zip(network.layers, above, strict=True):
        weights += shape.rows * shape.columns
        fan_in = positions // (parent.positions if parent else 1)
        skip = parent.shape.rows * parent.shape.columns if parent else 0
        found.append(Stage(shape, positions, fan_in, skip, 0 if network.shared else weights))
        weights *= fan_in
    return found


def convolutions(network: Network) -> list[PlacedConv]:
    """Every convolution, in pre-order."""
    if count_matrices(False, network.shape) > MAX_MATRICES:
        raise LimitError(
            f"the closed form lists at most {MAX_MATRICES:,} convolutions of a network that "
            "is not layered; `cacsym rank` works without it"
        )
    weights = counts(network.shared, network.shape)
    found, stack = [], [(network.shape, 0, 0)]
    while stack:
        node, offset, first = stack.pop()
        if isinstance(node, Conv):
            found.append(PlacedConv(node, offset, first))
            stack.append((node.of, offset + node.shape.rows * node.shape.columns, first))
        elif node.children:
            left, right = node.children
            after = offset + (0 if network.shared else weights[id(left)])
            stack += [(right, after, first + left.inputs), (left, offset, first)]
    return found


def table(network: Network) -> dict[str, Any]:
    """For JSON: `layers` if there is a rule, and `matrices` if they are few or there is none."""
    found: dict[str, Any] = {}
    layers = stages(network)
    if layers is not None:
        found["layers"] = [
            {"name": f"W{l}", **stage.shape._asdict()}
            | {key: str(n) for key, n in stage._asdict().items() if key != "shape"}
            for l, stage in enumerate(layers)
        ]
    if matrices := _matrices(network, layers):
        found["matrices"] = [
            {"name": name, **shape._asdict(), "offset": str(offset)}
            for name, shape, offset in matrices
        ]
    return found


def legend(network: Network) -> Iterator[str]:
    """Lines of plain text."""
    layers = stages(network)
    matrices = _matrices(network, layers)
    for name, (rows, columns), offset in matrices:
        if rows * columns <= _FEW_ENTRIES:
            names = [f"w{offset + i}" for i in range(rows * columns)]
            written = (f"[{', '.join(row)}]" for row in extract_matrix(names, rows, columns))
            yield f"{name} = [{', '.join(written)}]"
        else:
            yield f"{name}[row, col] = w[{offset} + {columns}*row + col], {rows}x{columns}"
    if layers is None or matrices:
        return
    top = len(layers) - 1
    for l, ((rows, columns), _, fan_in, skip, stride) in reversed(list(enumerate(layers))):
        parent = [f"o{l + 1}(j // {fan_in}) + {skip}"] if l < top else []
        sibling = [f"{stride}*(j % {fan_in})"] if fan_in > 1 and stride else []
        yield (
            f"W{l}[j][row, col] = w[o{l}(j) + {columns}*row + col], {rows}x{columns}; "
            f"o{l}(j) = {' + '.join(parent + sibling) or 0}"
        )


def _matrices(network: Network, layers: list[Stage] | None) -> list[tuple[str, Shape, int]]:
    """Each matrix's name, shape and offset; none if a rule is shorter."""
    if layers is None:
        return [(f"A[{k}]", p.node.shape, p.offset) for k, p in enumerate(convolutions(network))]
    if not network.shared and sum(stage.positions for stage in layers) > _FEW_MATRICES:
        return []
    found, offsets = [], [0]
    for l, (shape, _, fan_in, skip, stride) in reversed(list(enumerate(layers))):
        siblings = range(1 if network.shared else fan_in)
        offsets = [parent + skip + i * stride for parent in offsets for i in siblings]
        for j, offset in enumerate(offsets):
            found.append((f"W{l}" if network.shared else f"W{l}[{j}]", shape, offset))
    return sorted(found, key=lambda matrix: matrix[2])
