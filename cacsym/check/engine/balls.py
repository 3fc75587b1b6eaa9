"""Tensors of Arb's balls. Every ball contains the exact value that it stands for.

Call these under `working_precision`. Arb is loaded when it is first used.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import isqrt
from operator import mul
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, ProductAxes, Scalars, Tensor
from cacsym.check.precision import precision, working_precision

if TYPE_CHECKING:
    from flint import arb


Balls: TypeAlias = "Tensor[arb]"
#: A symmetric matrix is held by its blocks (a, b) with a <= b. It has a row of blocks for each
#: network, since their scales may differ by more than the range of floats.
Block: TypeAlias = tuple[int, int]
#: A channel whose squared norm has fewer right bits than this may have cancelled to 0.
KNOWN_BITS = 10
_Result = TypeVar("_Result")


class Enclosures(Scalars["arb"], Protocol):
    """The `Scalars` that are balls: Arb's, or those in float64. Matrices are listed row by row."""

    @property
    def bits(self) -> int:
        """About how many bits of one operation's result are right."""

    def identity(self, first: Axis, second: Axis, size: int) -> Balls:
        return Tensor({first: size, second: size}, self.diagonal(self.ones(size)), self)

    def ones(self, count: int) -> Sequence[arb]: ...

    def diagonal(self, entries: Sequence[arb]) -> Sequence[arb]:
        """The square matrix with this diagonal."""

    def combination(self, *terms: tuple[float, Sequence[arb]]) -> Sequence[arb]:
        """The sum of some lists, each times 1, -1, 2 or -2; or one list times 2^-k, k <= 512."""

    def dominating(self, gram: Mapping[Block, Balls]) -> Mapping[Block, Sequence[arb]]:
        """From balls around a symmetric A, narrow ones around a B with B - A positive semidefinite.

        Let M be the midpoints and r the radii, both mirrored from below the diagonal. B is M plus
        sum_j r_ij s_i / s_j in each diagonal place i. For any positive s, B - A scaled by 1 / s on
        both sides is then diagonally dominant. The roots of the diagonal serve best as s. But a
        channel that cancels to about 0 gets an s so large that it adds little to the others.
        """

    def inverse_scales(self, entries: Sequence[arb]) -> Sequence[arb]:
        """Narrow balls around positive numbers, about in proportion to 1 / sqrt of these."""

    def cholesky(self, entries: Sequence[arb], size: int) -> Sequence[arb]:
        """Narrow balls around any square F. With luck, F F^T is near this matrix."""


class _BallArithmetic(Enclosures):
    """The `Enclosures` that are Arb's balls. Long ones take more room, and cost more."""

    @property
    def bits(self) -> int:
        return precision() - 2

    def room(self, entries: Sequence[arb]) -> int:
        return prices.ball_room(len(entries), precision())

    def require_room(self, count: int) -> None:
        meter.limit(prices.ball_room(count, precision()), limits.MAX_BALLS, "balls in one tensor")

    def pay_to_move(self, count: int) -> None:
        meter.spend(prices.copying(count))

    def sums(self, entries: Sequence[arb], terms: int) -> list[arb]:
        meter.spend(prices.ball_conversion(len(entries), precision()))
        starts = range(0, len(entries), terms)
        return [sum(entries[at + 1 : at + terms], entries[at]) for at in starts]

    def multiply(self, left: Balls, right: Balls, axes: ProductAxes) -> Balls:
        ours, theirs, (count, height, inner, width) = axes.as_matrices(left, right)
        self.require_room(count * height * width)
        meter.spend(prices.ball_contraction(count, height, inner, width, precision()))
        return Tensor(axes.kept, _products(ours, theirs, height, inner, width), self)

    def load(
        self, array: StoredMatrix, axes: Sequence[Axis], shape: Sequence[int], denominator: int
    ) -> Balls:
        return Tensor.of(axes, shape, true_values(array, denominator), self)

    def ones(self, count: int) -> list[arb]:
        from flint import arb

        return [arb(1)] * count

    def diagonal(self, entries: Sequence[arb]) -> list[arb]:
        from flint import arb

        size = len(entries)
        self.require_room(size * size)
        self.pay_to_move(size * size)
        matrix = [arb(0)] * (size * size)
        matrix[:: size + 1] = entries
        return matrix

    def combination(self, *terms: tuple[float, Sequence[arb]]) -> list[arb]:
        from flint import arb, arb_mat

        count = len(terms[0][1])
        meter.spend(prices.ball_conversion(count, precision()))
        first, *others = (arb_mat(1, count, entries) * arb(factor) for factor, entries in terms)
        return sum(others, first).entries()

    def dominating(self, gram: Mapping[Block, Balls]) -> dict[Block, list[arb]]:
        """As `Enclosures` says, for a single block: Arb's numbers need no scale for each."""
        from flint import arb_mat

        [(at, block)] = gram.items()
        entries, n = block.entries, isqrt(len(block.entries))
        meter.spend(3 * prices.ball_conversion(n * n, precision()))
        mirrored = [
            x for i in range(n) for x in (*entries[i * n : i * n + i], *entries[i * n + i :: n])
        ]
        inverses = self.inverse_scales(entries[:: n + 1])
        radii = arb_mat(n, n, [ball.rad() for ball in mirrored])
        bits = [ball.rel_accuracy_bits() if ball != 0 else 0 for ball in entries[:: n + 1]]
        for i, j in product(range(n), [j for j in range(n) if bits[j] >= KNOWN_BITS]):
            if bits[i] < KNOWN_BITS and radii[i, j] > 0:
                own = radii[j, j] + entries[j * n + j].abs_upper() / 2**self.bits
                inverses[i] = inverses[i].min(inverses[j] * own / radii[i, j]).mid()
        sums = (radii * arb_mat(n, 1, inverses)).entries()
        result = [ball.mid() for ball in mirrored]
        for i, (inverse, total) in enumerate(zip(inverses, sums, strict=True)):
            result[i * n + i] = (result[i * n + i] + total / inverse).upper()
        return {at: result}

    def inverse_scales(self, entries: Sequence[arb]) -> list[arb]:
        from flint import arb

        sizes = (ball.abs_upper() for ball in entries)
        return [size.rsqrt().mid() if size > 0 else arb(1) for size in sizes]

    def cholesky(self, entries: Sequence[arb], size: int) -> list[arb]:
        from flint import arb, arb_mat

        meter.spend(3 * prices.ball_contraction(1, size, size, size, precision()))
        factor = arb_mat(size, size)
        for j in range(size):
            known = (factor * arb_mat(size, 1, [factor[j, k] for k in range(size)])).entries()
            if (pivot := (entries[j * size + j] - known[j]).mid()) > arb(0):
                inverse = pivot.rsqrt()
                for i in range(j, size):
                    factor[i, j] = ((entries[i * size + j] - known[i]) * inverse).mid()
        return factor.entries()


BALLS = _BallArithmetic()


def true_values(numerators: StoredMatrix, denominator: int) -> list[arb]:
    """The entries of a given matrix, row by row."""
    from flint import arb

    BALLS.require_room(numerators.entries)
    meter.spend(prices.ball_conversion(numerators.entries, precision()))
    over = arb(denominator)
    return [entry / over for row in numerators.dense() for entry in row]


def enclosed(
    compute: Callable[[], _Result], is_enough: Callable[[_Result], Any], bits: int = 128
) -> _Result:
    """The first result that is enough as the precision doubles, or else the last one."""
    while True:
        with working_precision(bits):
            result = compute()
            if is_enough(result) or 2 * bits > limits.MAX_BALL_BITS:
                return result
        bits *= 2


def _products(
    left: Sequence[arb], right: Sequence[arb], height: int, inner: int, width: int
) -> list[arb]:
    """A stack of height x inner matrices times a stack of inner x width matrices."""
    from flint import arb_mat

    if height == inner == width == 1:
        return list(map(mul, left, right))
    entries: list[arb] = []
    for number in range(len(left) // (height * inner)):
        ours = left[number * height * inner : (number + 1) * height * inner]
        theirs = right[number * inner * width : (number + 1) * inner * width]
        if inner == 1:
            entries += [x * y for x in ours for y in theirs]
        else:
            entries += (arb_mat(height, inner, ours) * arb_mat(inner, width, theirs)).entries()
    return entries
