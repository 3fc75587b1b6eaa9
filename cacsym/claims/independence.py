"""Points at which some functions of a real number are seen to be linearly independent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from cacsym.check.precision import working_precision
from cacsym.errors import CacsymError, InputError, NoProofError

if TYPE_CHECKING:
    from flint import arb

    from cacsym.feedforward.expression import Expression


#: Fewer than the checker's bits, so that it sees all that is seen here.
_BITS = 384
#: A pivot must be known to this many bits.
_PIVOT_BITS = 64


def parse_feature(text: str, number: int) -> Expression:
    from cacsym.feedforward.expression import parse

    try:
        expression = parse(text)
    except CacsymError as error:
        raise type(error)(str(error).replace("expression", f"feature {number}", 1)) from None
    if expression.dimension > 1:
        raise InputError(f"feature {number}: expected a function of x alone, found {text!r}")
    return expression


@lru_cache(16)
def independent_points(functions: tuple[str, ...]) -> tuple[Fraction, ...]:
    """As many points as functions, at which their values make a nonsingular matrix.

    This is Gaussian elimination in balls, which takes each point whose row leaves a pivot.

    >>> print(*independent_points(("1", "x", "abs(x)")))
    -1 0 1
    """
    expressions = [parse_feature(text, number) for number, text in enumerate(functions, 1)]
    pivots: dict[int, list[arb]] = {}  # by its column, a row that is 1 there
    points, defined = [], 0
    with working_precision(_BITS):
        for point in dict.fromkeys(_candidates(expressions)):
            if (row := _values(expressions, point)) is None:
                continue
            defined += 1
            for column, pivot in pivots.items():
                row = [x - row[column] * y for x, y in zip(row, pivot, strict=True)]
            usable = (
                column
                for column, x in enumerate(row)
                if column not in pivots and x != 0 and x.rel_accuracy_bits() >= _PIVOT_BITS
            )
            if (found := next(usable, None)) is not None:
                pivots[found] = [x / row[found] for x in row]
                points.append(point)
            if len(points) == len(functions):
                return tuple(sorted(points))
    if not defined:
        raise InputError("features: found no real number at which all of them are defined")
    first = min(set(range(len(functions))) - set(pivots))
    raise NoProofError(
        f"features: found no proof that they are linearly independent. At all {defined} points "
        f"tried, {functions[first]} is {'a combination of those before it' if first else '0'}, or "
        f"too close to that for {_BITS} bits to tell; scale up what sets it apart, or leave it out "
        "and make the inputs smaller"
    )


def _candidates(expressions: Sequence[Expression]) -> Iterator[Fraction]:
    """Plain points of [0,1] first, then ever wider ranges, then some by each number that occurs."""
    count = 2 * len(expressions) + 8
    halvings = [Fraction(0), Fraction(1)]
    halvings += (Fraction(k, 2**n) for n in range(1, count.bit_length()) for k in range(1, 2**n, 2))
    yield from halvings
    uneven = [Fraction(k * 619 % 1009, 1009) for k in range(1, count)]  # no period fits these
    for scale in (1, -1, 4, -4, 16, -16, 256, -256):
        yield from (scale * point for point in (Fraction(1), *uneven))
    operations = (operation for each in expressions for operation in each.operations)
    numbers = sorted({operation.number for operation in operations if operation.name == "number"})
    for number in numbers[: 2 * count]:
        for sign in (1, -1):
            yield from (sign * number * Fraction(k, 1024) for k in (512, 1023, 1025, 1536, 2048))


def _values(expressions: Sequence[Expression], point: Fraction) -> list[arb] | None:
    """None where one may be undefined."""
    from cacsym.feedforward.jets import Frame
    from cacsym.feedforward.spans import DomainError

    frame = Frame(((point, point),), (point,))
    try:
        return [expression.fold(frame.apply).values.ball for expression in expressions]
    except DomainError:
        return None
