"""Why given weights fall short of the generic rank, read off the product form of p."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import mul

from cacsym.engine.linear import dense_rank
from cacsym.engine.step_prices import words_of
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Convnet, Input, Network, Pool
from cacsym.network.convnet import fold, is_pair, preorder
from cacsym.network.matrices import RationalMatrix
from cacsym.network.matricization import digit_encode
from cacsym.network.tensor_network import TensorNetwork, as_circuit
from cacsym.network.weights import matrix_of

_MAX_PRODUCTS = 2**23
_SHOWN = 3

#: The sizes of B's modes, and for each channel its entries, with the first mode fastest.
_Tensors = tuple[list[int], list[list[int]]]


def diagnose(network: Network | TensorNetwork | Sequence[int]) -> list[str]:
    """Sentences that name the singular lowest matrices, and the entries of B that vanish.

    This applies to given weights where every input has a convolution with no more rows than
    columns, and two of those meet in each lowest pool. Otherwise, and where nothing is found within
    a fixed amount of work, the list is empty. It is exact, but it is no part of a certificate.

    >>> from cacsym import load_network
    >>> diagnose(load_network([1, 2, 2], weights=[1, 0, 1, 2, 2, 4, 1, 0, 0, 1]))[0]
    'The layer-0 matrix of variable 0 is singular: its 2 rows have rank 1.'
    """
    network = as_circuit(network, "diagnose looks at the lowest matrices of a circuit")
    if network.weights is None or network.inputs == 1 or not fold(network.shape, _paired):
        return []
    net = network.convnet()
    singular = list(_singular(net, network))
    if len(singular) > _SHOWN:
        singular[_SHOWN:] = [f"So are {len(singular) - _SHOWN} more."]
    try:
        return singular + _vanishing(net, network.y)
    except TooCostly:
        return singular + list(islice(_zero_columns(net), _SHOWN))


def _paired(node: Convnet, below: Sequence[bool]) -> bool:
    """Whether the product form applies to this subnetwork."""
    if isinstance(node, Conv):
        wide = isinstance(node.of, Input) and node.shape.rows <= node.shape.columns
        return wide if node.inputs == 1 else below[0]
    if is_pair(node):
        return all(below)
    return (
        bool(below) and all(below) and not any(c.inputs == 1 or is_pair(c) for c in node.children)
    )


def _matrix(conv: Conv) -> RationalMatrix:
    return RationalMatrix.of(matrix_of(conv))


def _singular(net: Convnet, network: Network) -> Iterator[str]:
    meter = Meter(16 * _MAX_PRODUCTS)
    lowest = (node for node in preorder(net) if isinstance(node, Conv) and node.inputs == 1)
    for place, conv in enumerate(islice(lowest, 1 if network.shared else None)):
        variable = network.variables[place] if network.variables else place
        which = (
            "shared layer-0 matrix" if network.shared else f"layer-0 matrix of variable {variable}"
        )
        with suppress(TooCostly):
            meter.pay(conv.shape.entries)
            if (rank := dense_rank(_matrix(conv), None, meter)) < conv.shape.rows:
                yield f"The {which} is singular: its {conv.shape.rows} rows have rank {rank}."


def _vanishing(net: Convnet, y: int) -> list[str]:
    meter = Meter(_MAX_PRODUCTS)

    def tensors(node: Convnet, below: Sequence[_Tensors]) -> _Tensors:
        k = node.output_size
        if node.inputs == 1:
            return [], []
        if is_pair(node):
            meter.pay(k * k)
            return [k], [[int(a == c) for a in range(k)] for c in range(k)]
        (dims, left), (more, right) = below[0], below[-1]
        longest = words_of(max(abs(x) for row in (*left, *right) for x in row))
        meter.pay(longest**2 * k * len(left[0]) * len(left if isinstance(node, Conv) else right[0]))
        meter.pay(len(dims))
        if isinstance(node, Conv):
            fibres = list(zip(*left, strict=True))
            rows = _matrix(node).integer_rows()
            return dims, [[sum(map(mul, row, f)) for f in fibres] for row in rows]
        pairs = zip(left, right, strict=True)
        return dims + more, [[a * b for b in v for a in u] for u, v in pairs]

    dims, channels = fold(net, tensors)
    zeros = [i for i, entry in enumerate(channels[y]) if entry == 0]
    if not zeros:
        return []
    shown = ", ".join(f"B{digit_encode(dims, i)}" for i in zeros[:_SHOWN])
    return [
        f"{len(zeros)} of the {len(channels[y])} entries of B, the tensor above the lowest pools, "
        f"vanish{'es' * (len(zeros) == 1)}: {shown}{' and more' * (len(zeros) > _SHOWN)}."
    ]


def _zero_columns(net: Convnet) -> Iterator[str]:
    """Where B is too large to count, the zeros that can be seen in one matrix."""
    seen: set[int] = set()
    stack = [(net, 0)]
    while stack:
        node, start = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, Conv) and is_pair(node.of):
            for c, column in enumerate(_matrix(node).transposed().sparse_rows()):
                if not column:
                    yield (
                        f"The entries of B with index {c} at lowest pool {start // 2} vanish: "
                        f"column {c} of the matrix above that pool is zero."
                    )
        if isinstance(node, Pool):
            stack.append((node.right, start + node.left.inputs))
        stack += [(child, start) for child in node.children[:1]]
