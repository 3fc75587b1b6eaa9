"""Whether a shallow network computes exactly the same function as another network.

Both are evaluated as FLINT polynomials, in symbols that stand for linear forms in the inputs.
Equal polynomials stay equal when the forms are put back, so a yes is a proof, whichever symbols
were chosen. Nothing here uses the code or the arithmetic that builds the shallow network.

A term has one symbol from each leaf, so it is a number in mixed radix with one digit for each
leaf, and that number serves as the exponent of a single variable.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import add, mul
from typing import Any, TypeAlias

from cacsym.compute.symbols import Symbols
from cacsym.network.circuit import Network
from cacsym.network.convnet import Conv, Convnet, Input, Pool, factors, input_sizes
from cacsym.network.matrices import RationalMatrix
from cacsym.network.weights import matrix_of

#: The digit of each of a leaf's symbols.
Digits: TypeAlias = dict[tuple[Any, ...], int]


def same_function(network: Network, shallow: Network, symbols: Symbols) -> bool:
    """True only if `shallow`, a convolution of a pool of leaves, has the outputs of `network`."""
    from flint import fmpq_mpoly_ctx

    if shallow.weights is None or not _is_shallow(shallow) or shallow.inputs != network.inputs:
        return False
    top, *by_variable = shallow.weights
    leaves = [by_variable[v] for v in network.variables or range(network.inputs)]
    if [leaf.shape.columns for leaf in leaves] != input_sizes(network.shape):
        return False
    ring = fmpq_mpoly_ctx.get(["t"])
    outputs, digits = _deep_outputs(network.convnet(), symbols.coordinates, ring)
    free = symbols.free if symbols.free in symbols.coordinates else None
    return outputs == _shallow_outputs(top, leaves, digits, free, ring)


def _is_shallow(network: Network) -> bool:
    top = network.shape
    if network.shared or network.variables or not isinstance(top, Conv):
        return False
    return all(isinstance(leaf, Conv) and isinstance(leaf.of, Input) for leaf in factors(top.of))


def _deep_outputs(
    net: Convnet, coordinates: frozenset[int], ring: Any
) -> tuple[list[Any], list[Digits]]:
    """The outputs as polynomials, and each leaf's symbols."""
    digits: list[Digits] = []
    stack: list[list[Any]] = []
    stride = 1
    for node in _children_first(net):
        if node.inputs == 1:
            forms, by_coordinates = _forms(node), len(digits) in coordinates
            basis = _units(len(forms[0])) if by_coordinates else filter(any, dict.fromkeys(forms))
            digits.append(digit := {form: i for i, form in enumerate(basis)})
            powers = [ring.from_dict({(i * stride,): 1}) for i in digit.values()]
            if by_coordinates:
                stack.append([_dot(form, powers, ring) for form in forms])
            else:
                stack.append([powers[digit[f]] if any(f) else ring.constant(0) for f in forms])
            stride *= max(len(digit), 1)
        elif isinstance(node, Pool):
            stack.append(list(map(mul, stack.pop(), stack.pop())))
        elif isinstance(node, Conv):
            matrix, below = RationalMatrix.of(matrix_of(node)), stack.pop()
            rows = matrix.integer_rows()
            stack.append([_dot(row, below, ring) / matrix.denominator for row in rows])
    return stack[0], digits


def _shallow_outputs(
    top: RationalMatrix,
    leaves: Sequence[RationalMatrix],
    digits: Sequence[Digits],
    free: int | None,
    ring: Any,
) -> list[Any] | None:
    """The outputs as polynomials, or None if a channel that counts is not made of symbols."""
    exponents: list[int | None] = [0] * top.shape.columns
    combinations, spacing = RationalMatrix(((1,),) * len(exponents)), 0
    stride = 1
    for position, (leaf, digit) in enumerate(zip(leaves, digits, strict=True)):
        if position == free:
            combinations, spacing = leaf, stride
        else:
            exponents = _with_digits(exponents, leaf, digit, stride)
        stride *= max(len(digit), 1)
    outputs, forms = [], list(combinations.integer_rows())
    for row in top.integer_rows():
        terms: dict[tuple[int], int] = defaultdict(int)
        for weight, exponent, form in zip(row, exponents, forms, strict=True):
            if weight and exponent is None:
                return None
            if weight and exponent is not None:
                for j, x in enumerate(form):
                    terms[(exponent + j * spacing,)] += weight * x
        outputs.append(ring.from_dict(terms) / (top.denominator * combinations.denominator))
    return outputs


def _children_first(net: Convnet) -> Iterable[Convnet]:
    """The leaves from left to right, and each node above them after its children."""
    order, stack = [], [net]
    while stack:
        order.append(stack.pop())
        if order[-1].inputs > 1:
            stack += order[-1].children
    return reversed(order)


def _units(size: int) -> list[tuple[int, ...]]:
    return [tuple(int(i == j) for j in range(size)) for i in range(size)]


def _forms(leaf: Convnet) -> Sequence[tuple[Any, ...]]:
    """Each channel of a leaf, as coefficients of its input's coordinates."""
    from flint import fmpq_mat

    product = None
    while isinstance(leaf, Conv):
        matrix = RationalMatrix.of(matrix_of(leaf))
        factor = fmpq_mat(matrix.to_flint()) / matrix.denominator
        product, leaf = factor if product is None else product * factor, leaf.of
    return _units(leaf.output_size) if product is None else list(map(tuple, product.tolist()))


def _with_digits(
    exponents: list[int | None], leaf: RationalMatrix, digit: Digits, stride: int
) -> list[int | None]:
    """Multiply each term by the symbol that is its row of `leaf`."""
    from flint import fmpq

    shift: dict[tuple[int, ...], int] = {}
    for row in set(leaf.integer_rows()):
        if (form := tuple(fmpq(x, leaf.denominator) for x in row)) in digit:
            shift[row] = digit[form] * stride
    return [
        exponent + shift[row] if exponent is not None and row in shift else None
        for exponent, row in zip(exponents, leaf.integer_rows(), strict=True)
    ]


def _dot(row: Sequence[Any], polynomials: Sequence[Any], ring: Any) -> Any:
    """Added in pairs, so that a long sum is not copied once for each part."""
    parts = [p * x for x, p in zip(row, polynomials, strict=True) if x] or [ring.constant(0)]
    while len(parts) > 1:
        parts = [*map(add, parts[::2], parts[1::2]), *parts[len(parts) // 2 * 2 :]]
    return parts[0]
