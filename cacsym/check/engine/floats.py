"""Tensors of balls in float64. Every ball contains the exact value that it stands for.

This needs NumPy, and assumes two things of it. Each sum and product of two floats is within a
relative 2^-52 of the true one, as in every rounding mode of IEEE 754. And each entry of a product
of matrices is a sum of its terms, in any order. docs/theory.md proves the radii, as `float_balls`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import frexp, isfinite
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import KNOWN_BITS, Balls, Block, Enclosures
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.tensors import Axis, ProductAxes, Strided, Tensor, volume

Array: TypeAlias = NDArray[Any]
#: The relative error of one operation.
UNIT = 2.0**-52
#: No radius, and no midpoint but 0, is below this. So no product of two can underflow.
_TINY = 2.0**-400
#: A radius is itself computed in floats. This factor covers 2^30 roundings.
_SAFETY = 1 + 2.0**-20


@dataclass(frozen=True, eq=False)
class FloatBalls(Strided[arb]):
    """Entry i is within `radii[i]` of `midpoints[i]`, after division by 2^`exponent`."""

    midpoints: Array
    radii: Array
    exponent: int

    @classmethod
    def around(cls, midpoints: Array, radii: Array | float = 0.0, exponent: int = 0) -> FloatBalls:
        """Scaled so that the largest is near 1. The radii may be too small by some roundings."""
        sizes, widths = np.abs(midpoints).ravel(), np.asarray(radii).ravel()
        if not isfinite(largest := float(sizes.max()) / 2 + float(widths.max()) / 2):
            raise ValueError("a float is not finite")
        shift = frexp(largest)[1] + 1
        if abs(shift) < 600:  # the same as ldexp, and several times as fast
            scaled, widened = midpoints.ravel() * 2.0**-shift, widths * 2.0**-shift
        else:
            scaled, widened = np.ldexp(midpoints.ravel(), -shift), np.ldexp(widths, -shift)
        scaled[np.abs(scaled) < _TINY] = 0
        widened += 2 * _TINY
        widened *= _SAFETY
        if len(widened) < len(scaled):
            widened = widened.repeat(len(scaled))
        return cls(scaled, widened, exponent + shift)

    def __len__(self) -> int:
        return len(self.midpoints)

    def __getitem__(self, i: Any) -> Any:
        return arb(float(self.midpoints[i]), float(self.radii[i])) * arb(2) ** self.exponent

    def shaped(self, *shape: int) -> tuple[Array, Array]:
        """The midpoints and the radii."""
        return self.midpoints.reshape(shape), self.radii.reshape(shape)

    def gathered(self, shape: Sequence[int], strides: Sequence[int], start: int) -> FloatBalls:
        """As `Strided` says. NumPy's constructor refuses strides that lead out of the buffer."""
        long = [(size, 8 * stride) for size, stride in zip(shape, strides, strict=True) if size > 1]
        sizes, steps = zip(*long, strict=True) if long else ((1,), (8,))
        midpoints, radii = (
            np.ndarray(sizes, np.float64, np.ascontiguousarray(part), 8 * start, steps).ravel()
            for part in (self.midpoints, self.radii)
        )
        return FloatBalls(midpoints, radii, self.exponent)


def in_floats(entries: Sequence[arb]) -> FloatBalls:
    """Balls of either arithmetic, which must be finite, as balls in float64."""
    if isinstance(entries, FloatBalls):
        return entries
    meter.spend(3 * prices.ball_conversion(len(entries), 0))
    mantissa, exponent = map(int, max(ball.abs_upper() for ball in entries).man_exp())
    exponent += mantissa.bit_length()
    scaled = [ball * unit for unit in [arb(2) ** -exponent] for ball in entries]
    midpoints = np.array([float(ball.mid()) for ball in scaled])
    radii = np.array([float(ball.rad()) for ball in scaled])
    return FloatBalls.around(midpoints, radii + UNIT * np.abs(midpoints), exponent)


def is_dominant(square: Balls) -> bool:
    """True only if no diagonal entry is below the sum of the sizes of the others in its row."""
    meter.spend(prices.float_pass(len(square.entries)))
    midpoints, radii = in_floats(square.entries).shaped(*square.sizes.values())
    rest = np.abs(midpoints - np.diag(midpoints.diagonal())) + radii
    return bool((midpoints.diagonal() >= rest.sum(1) * _SAFETY).all())


class _FloatArithmetic(Enclosures):
    """The `Enclosures` that are balls in float64."""

    @property
    def bits(self) -> int:
        return 52

    def room(self, entries: Sequence[arb]) -> int:
        return prices.float_room(len(entries))

    def require_room(self, count: int) -> None:
        meter.limit(count, limits.MAX_FLOATS, "floats in one tensor")

    def pay_to_move(self, count: int) -> None:
        meter.spend(prices.float_pass(count))

    def sums(self, entries: Sequence[arb], terms: int) -> FloatBalls:
        ones = FloatBalls.around(np.ones(terms))
        return _products(in_floats(entries), ones, 1, len(entries) // terms, terms, 1)

    def multiply(self, left: Balls, right: Balls, axes: ProductAxes) -> Balls:
        self.require_room(volume(axes.kept))
        ours, theirs, shape = axes.as_matrices(left, right)
        return Tensor(axes.kept, _products(in_floats(ours), in_floats(theirs), *shape), self)

    def load(
        self, array: StoredMatrix, axes: Sequence[Axis], shape: Sequence[int], denominator: int
    ) -> Balls:
        self.require_room(array.entries)
        self.pay_to_move(array.entries)
        return Tensor.of(axes, shape, _true_values(array, denominator), self)

    def ones(self, count: int) -> FloatBalls:
        return FloatBalls.around(np.ones(count))

    def diagonal(self, entries: Sequence[arb]) -> FloatBalls:
        self.require_room(len(entries) ** 2)
        self.pay_to_move(len(entries) ** 2)
        balls = in_floats(entries)
        return FloatBalls.around(np.diag(balls.midpoints), np.diag(balls.radii), balls.exponent)

    def combination(self, *terms: tuple[float, Sequence[arb]]) -> FloatBalls:
        meter.spend(len(terms) * prices.float_pass(len(terms[0][1])))
        parts = [(factor, in_floats(entries)) for factor, entries in terms]
        top = max(balls.exponent for _, balls in parts)
        midpoints: Any = 0.0
        radii: Any = 0.0
        for factor, balls in parts:
            if balls.exponent - top < -402:  # all of it is below the least radius
                radii = radii + abs(factor) * _TINY
                continue
            scale = factor * 2.0 ** (balls.exponent - top)
            midpoints = midpoints + scale * balls.midpoints
            rounding = (len(parts) + 1) * UNIT * np.abs(balls.midpoints)
            radii = radii + abs(scale) * (balls.radii + rounding)
        return FloatBalls.around(midpoints, radii, top)

    def dominating(self, gram: Mapping[Block, Balls]) -> dict[Block, Sequence[arb]]:
        """As `Enclosures` says. The scales are powers of two, so that scaling rounds nothing."""
        meter.spend(sum(3 * prices.float_pass(len(block.entries)) for block in gram.values()))
        balls = {at: in_floats(block.entries) for at, block in gram.items()}
        arrays = {at: x.shaped(*gram[at].sizes.values()) for at, x in balls.items()}
        powers = {a: _scales(*x) for (a, b), x in arrays.items() if a == b}
        margins: dict[int, list[FloatBalls]] = {a: [] for a in powers}
        result: dict[Block, Sequence[arb]] = {}
        for (a, b), (centre, radii) in arrays.items():
            exponent = balls[a, b].exponent
            if a == b:  # what holds below the diagonal holds above it too
                below = np.tri(len(centre), dtype=bool)
                centre, radii = np.where(below, centre, centre.T), np.where(below, radii, radii.T)
            result[a, b] = FloatBalls.around(centre, 0.0, exponent)
            for ours, theirs, errors in [(a, b, radii), (b, a, radii.T)][: 1 + (a < b)]:
                sums = np.ldexp(errors @ np.ldexp(1.0, -powers[theirs]), powers[ours]) * _SAFETY
                shift = balls[ours, ours].exponent // 2 - balls[theirs, theirs].exponent // 2
                margins[ours].append(FloatBalls.around(np.diag(sums), 0.0, exponent + shift))
        for a, parts in margins.items():
            result[a, a] = self.combination((1, result[a, a]), *((1, part) for part in parts))
        return result

    def inverse_scales(self, entries: Sequence[arb]) -> FloatBalls:
        self.pay_to_move(len(entries))
        balls = in_floats(entries)
        return FloatBalls.around(np.ldexp(1.0, -_half_exponents(balls.midpoints, balls.radii)))

    def cholesky(self, entries: Sequence[arb], size: int) -> FloatBalls:
        meter.spend(prices.float_contraction(1, size, size, size))
        balls = in_floats(entries)
        half, odd = divmod(balls.exponent, 2)
        matrix = np.ldexp(balls.midpoints.reshape(size, size), odd)
        try:
            factor = np.linalg.cholesky(matrix)
        except np.linalg.LinAlgError:
            factor = np.zeros_like(matrix)
        return FloatBalls.around(np.nan_to_num(factor, posinf=0, neginf=0), 0.0, half)


FLOATS = _FloatArithmetic()


def _true_values(numerators: StoredMatrix, denominator: int) -> FloatBalls:
    """The entries of a given matrix, row by row."""
    if numerators.binary is not None:
        code, data, scale = numerators.binary()
        if scale == denominator:
            return FloatBalls.around(np.frombuffer(data, code).astype(np.float64))
    entries = [x for row in numerators.dense() for x in row]
    exponent = max(map(abs, entries)).bit_length() - denominator.bit_length()
    up, over = max(0, -exponent), denominator << max(0, exponent)
    midpoints = np.array([(x << up) / over for x in entries])  # Python rounds these correctly
    return FloatBalls.around(midpoints, UNIT * np.abs(midpoints), exponent)


def _half_exponents(midpoints: Array, radii: Array) -> Array:
    """About log2 of each ball's square root: from -200 to 1."""
    exponents: Array = np.frexp(np.abs(midpoints) + radii)[1] // 2
    return exponents


def _scales(midpoints: Array, radii: Array) -> Array:
    """log2 of the scales with which to round a Gram matrix: from -200 to 200."""
    squares, own = np.abs(midpoints.diagonal()), radii.diagonal()
    powers, is_known = _half_exponents(squares, own), own * 2**KNOWN_BITS < squares
    if is_known.any() and not is_known.all():
        shares = np.ldexp(1 / (own + UNIT * squares), powers) * is_known
        needed = np.frexp((radii * shares).max(1))[1].clip(max=200)
        powers = np.where(is_known, powers, np.maximum(powers, needed))
    return powers


def _products(
    left: FloatBalls, right: FloatBalls, count: int, height: int, inner: int, width: int
) -> FloatBalls:
    """A stack of height x inner matrices times a stack of inner x width matrices."""
    meter.spend(prices.float_contraction(count, height, inner, width))
    (a, r), (b, s) = left.shaped(count, height, inner), right.shaped(count, inner, width)
    times = np.multiply if inner == 1 else np.matmul
    sizes = np.abs(b)
    radii = times(np.abs(a), s + inner * UNIT * sizes) + times(r, sizes + s)
    return FloatBalls.around(times(a, b), radii, left.exponent + right.exponent)
