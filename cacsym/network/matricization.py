"""Tensors as matrices. Rows and columns are numbered with the first mode fastest."""

from collections.abc import Container, Sequence
from math import prod

from cacsym.errors import InputError
from cacsym.network.matrices import Matrix
from cacsym.network.tensors import Tensor


def digit_encode(dims: Sequence[int], number: int) -> list[int]:
    """The digits of a number in mixed radix, lowest first.

    >>> digit_encode([2, 3], 5)
    [1, 2]
    """
    digits = []
    for dim in dims:
        number, digit = divmod(number, dim)
        digits.append(digit)
    return digits


def weave(modes: Container[int], inside: Sequence[int], outside: Sequence[int]) -> list[int]:
    """One list, with `inside` at the positions in `modes` and `outside` at the others.

    >>> weave({0, 2}, [1, 2], [8, 9])
    [1, 8, 2, 9]
    """
    sources = iter(outside), iter(inside)
    return [next(sources[mode in modes]) for mode in range(len(inside) + len(outside))]


def matricize(row_modes: Container[int], tensor: Tensor) -> Matrix:
    """The matrix whose rows run over `row_modes`, and whose columns run over the other modes."""

    def indices(rows: bool) -> list[list[int]]:
        dims = [dim for mode, dim in enumerate(tensor.dims) if (mode in row_modes) == rows]
        return [digit_encode(dims, number) for number in range(prod(dims))]

    columns = indices(False)
    return [[tensor.lookup(weave(row_modes, i, j)) for j in columns] for i in indices(True)]


def submatrix(matrix: Matrix, rows: Container[int], columns: Container[int]) -> Matrix:
    """The entries in these rows and columns, in their old order."""
    return [
        [entry for j, entry in enumerate(row) if j in columns]
        for i, row in enumerate(matrix)
        if i in rows
    ]


def reduce_order(tensor: Tensor, depth: int) -> Tensor:
    """The paper's map φ against this depth: each block of 2^(depth-1) modes becomes one mode.

    A network of that depth has CP-rank at most `r_{depth-1}` after it.

    >>> reduce_order(Tensor((2, 2, 2, 2), tuple(range(16))), 2).dims
    (4, 4)
    """
    order = len(tensor.dims)
    if not 1 <= depth <= order.bit_length() or order % (block := 2 ** (depth - 1)):
        raise InputError(f"{order} modes do not split into blocks of 2^({depth} - 1)")
    dims = tuple(prod(tensor.dims[i : i + block]) for i in range(0, order, block))
    return Tensor(dims, tensor.vec)
