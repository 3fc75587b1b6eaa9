"""Why given weights fall short of the generic rank, read off the product form of p."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import mul

from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import fold, preorder
from cacsym.network.matrices import Matrix, RationalMatrix
from cacsym.network.matricization import digit_encode
from cacsym.prove.ranks import rank_modulo

_MAX_PRODUCTS = 2**23
_SHOWN = 5


def diagnose(network: Network) -> list[str]:
    """Sentences that name the singular lowest matrices, and the entries of B that vanish.

    This applies to given weights where every input has a convolution with no more rows than
    columns, and two of those meet in each lowest pool. Otherwise, and where nothing is found,
    the list is empty. It is computed exactly, but it is no part of a certificate.

    >>> from cacsym import load_network
    >>> diagnose(load_network([1, 2, 2], weights=[1, 0, 1, 2, 2, 4, 1, 0, 0, 1]))[0]
    'The layer-0 matrix of variable 0 is singular: its 2 rows have rank 1.'
    """
    if network.weights is None or network.inputs == 1 or not fold(network.shape, _paired):
        return []
    net = network.convnet()
    return [*_singular(net, network), *_vanishing(net, network.y)]


def _paired(node: Convnet, below: Sequence[bool]) -> bool:
    """Whether the product form applies to this subnetwork."""
    if node.inputs == 1:
        return not isinstance(node, Conv) or (
            not node.of.children and node.shape.rows <= node.shape.columns
        )
    if isinstance(node, Conv):
        return below[0]
    if node.inputs == 2:
        return all(below) and all(isinstance(child, Conv) for child in node.children)
    return all(below) and all(
        (isinstance(c, Conv) and c.inputs > 1) or c.inputs > 2 for c in node.children
    )


def _numerators(matrix: Matrix | None) -> tuple[tuple[int, ...], ...]:
    return RationalMatrix.of(matrix or ()).numerators


def _singular(net: Convnet, network: Network) -> list[str]:
    from flint import fmpz_mat

    lowest = (node for node in preorder(net) if isinstance(node, Conv) and node.inputs == 1)
    found = []
    for place, conv in enumerate(islice(lowest, 1 if network.shared else None)):
        rows = _numerators(conv.matrix)
        if rank_modulo(rows) < len(rows) and (rank := fmpz_mat(list(map(list, rows))).rank()) < len(
            rows
        ):
            variable = network.variables[place] if network.variables else place
            which = (
                "shared layer-0 matrix"
                if network.shared
                else f"layer-0 matrix of variable {variable}"
            )
            found.append(f"The {which} is singular: its {len(rows)} rows have rank {rank}.")
    more = [f"So are {len(found) - _SHOWN} more."] if len(found) > _SHOWN else []
    return found[:_SHOWN] + more


class _TooLarge(Exception):
    pass


def _vanishing(net: Convnet, y: int) -> list[str]:
    """Count the zeros of B. Where B is too large, name the zero weights that make some."""
    spent = 0

    def tensors(
        node: Convnet, below: Sequence[tuple[list[int], list[list[int]]]]
    ) -> tuple[list[int], list[list[int]]]:
        """The sizes of B's modes, and one vector of entries for each channel."""
        nonlocal spent
        k = node.output_size
        if node.inputs == 1:
            return [], []
        if node.inputs == 2 and not isinstance(node, Conv):
            return [k], [[int(a == c) for a in range(k)] for c in range(k)]
        (dims, left), (more, right) = below[0], below[-1]
        longest = 1 + max(x.bit_length() for channel in left for x in channel) // 256
        spent += longest * k * len(left[0]) * (len(left) if len(below) == 1 else len(right[0]))
        if spent > _MAX_PRODUCTS:
            raise _TooLarge
        if isinstance(node, Conv):
            fibres = list(zip(*left, strict=True))
            return dims, [
                [sum(map(mul, row, f)) for f in fibres] for row in _numerators(node.matrix)
            ]
        return dims + more, [
            [a * b for b in v for a in u] for u, v in zip(left, right, strict=True)
        ]

    try:
        dims, channels = fold(net, tensors)
    except _TooLarge:
        return list(islice(_zero_columns(net), _SHOWN))
    zeros = [i for i, entry in enumerate(channels[y]) if entry == 0]
    if not zeros:
        return []
    shown = ", ".join(f"B{digit_encode(dims, i)}" for i in zeros[:_SHOWN])
    return [
        f"{len(zeros)} of the {len(channels[y])} entries of B, the tensor above the lowest pools, "
        f"vanish{'es' * (len(zeros) == 1)}: {shown}{', ...' * (len(zeros) > _SHOWN)}."
    ]


def _zero_columns(net: Convnet) -> Iterator[str]:
    seen: set[int] = set()
    stack = [(net, 0)]
    while stack:
        node, start = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, Conv) and node.inputs == 2 and not isinstance(node.of, Conv):
            for c, column in enumerate(zip(*_numerators(node.matrix), strict=True)):
                if not any(column):
                    yield (
                        f"The entries of B with index {c} at lowest pool {start // 2} vanish: "
                        f"column {c} of the matrix above that pool is zero."
                    )
        if len(node.children) == 2:
            stack.append((node.children[1], start + node.children[0].inputs))
        stack += [(child, start) for child in node.children[:1]]
