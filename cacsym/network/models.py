"""The deep and shallow models, and the AFP's witness.

`rs = [Y, r_{d-1}, ..., r_0, M]` runs from the output to the input.
"""

from collections.abc import Callable, Sequence
from numbers import Integral

from cacsym.errors import InputError, LimitError
from cacsym.network.convnet import Conv, Convnet, Input, Pool, pool
from cacsym.network.matrices import Matrix, RepeatedRows, all1_matrix, copy_first_matrix, id_matrix

MAX_DEPTH = 128
_MAX_ROWS_LISTED = 2**24
RS_ORDER = "rs runs from output to input: Y, r_{d-1}, ..., r_0, M"


def check_rs(rs: Sequence[int], inputs: int | None = None) -> int:
    """Refuse parameters that name no network. Returns the number of inputs."""
    if len(rs) < 3:
        raise InputError(f"rs needs at least three entries, found {len(rs)}; {RS_ORDER}")
    for place, width in enumerate(rs):
        if isinstance(width, bool) or not isinstance(width, Integral) or width < 1:
            raise InputError(f"rs[{place}] must be a positive integer, found {width!r}; {RS_ORDER}")
    fewest: int = 2 ** (len(rs) - 2)
    inputs = fewest if inputs is None else inputs
    if isinstance(inputs, bool) or inputs < 2 or inputs & (inputs - 1):
        raise InputError(f"the number of inputs must be a power of two, at least 2, found {inputs}")
    if max(inputs, fewest) > 2**MAX_DEPTH:
        raise LimitError(f"the limit is 2^{MAX_DEPTH} inputs; use a shorter rs or fewer inputs")
    if inputs < fewest:
        raise InputError(
            f"{len(rs)} entries in rs make depth {len(rs) - 2}, which needs at least {fewest} "
            f"inputs, found {inputs}; {RS_ORDER}"
        )
    return inputs


def _layers(
    rs: Sequence[int],
    inputs: int | None,
    matrix: Callable[[int, int, int], tuple[int, int] | Matrix],
) -> Convnet:
    inputs = check_rs(rs, inputs)
    net: Convnet = Input(rs[-1])
    for layer, width in enumerate(reversed(rs[1:-1])):
        net = Conv(matrix(layer, width, net.output_size), net)
        net = Pool(net, net)
    while net.inputs < inputs:
        net = Pool(net, net)
    return Conv(matrix(len(rs) - 2, rs[0], rs[1]), net)


def deep_model(rs: Sequence[int], inputs: int | None = None) -> Convnet:
    """The AFP's `deep_model_l rs`. With more `inputs` than that has, the last pool is wider.

    The wide pool is nested by halves, so that it stays small at any arity. That changes neither
    the function nor the order of the weights.

    >>> deep_model([2, 3, 2, 2])
    <Conv: 4 inputs, output size 2>
    """
    return _layers(rs, inputs, lambda _, rows, columns: (rows, columns))


def shallow_model(Y: int, Z: int, M: int, N: int) -> Convnet:
    """Y outputs, width Z and inputs of size M. As in the AFP, there are N + 1 inputs."""
    return Conv((Y, Z), pool(*[Conv((Z, M), Input(M))] * (N + 1)))


def witness_matrix(layer: int, rows: int, columns: int, against_depth: int = 1) -> RepeatedRows:
    """The paper's witness in one layer, counted from the inputs."""
    if layer < against_depth:
        return id_matrix(rows, columns)
    return (all1_matrix if layer == against_depth else copy_first_matrix)(rows, columns)


def witness(rs: Sequence[int]) -> Convnet:
    """The AFP's `witness_l rs`: the deep model with weights at which p is 1."""
    return _layers(rs, None, witness_matrix)


def r(rs: Sequence[int]) -> int:
    """min(r_0, M)."""
    check_rs(rs)
    return min(rs[-2:])


def N_half(rs: Sequence[int]) -> int:
    """Half the number of inputs."""
    return check_rs(rs) // 2


def rows_with_1(rs: Sequence[int]) -> list[int]:
    """The rows of the matricization whose digits are all below r_0.

    >>> rows_with_1([2, 2, 2, 3])
    [0, 1, 3, 4]
    """
    digits, modes = range(r(rs)), N_half(rs)
    if len(digits) == 1:
        return [0]
    if len(digits) ** min(modes, 64) > _MAX_ROWS_LISTED:
        raise LimitError(
            f"rows_with_1 lists at most {_MAX_ROWS_LISTED:,} rows; there are r^N_half of them"
        )
    rows = [0]
    for _ in range(modes):
        rows = [row * rs[-1] + digit for row in rows for digit in digits]
    return rows
