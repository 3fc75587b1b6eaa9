"""First-order enclosures of an expression on a box: the rules of `mean_value_enclosure`."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from cacsym.check.feedforward.expressions import Program
from cacsym.check.feedforward.intervals import ONE, ZERO, ArbInterval, Undefined, hull

MAX_WHOLE_POWER = 2**32


class Form(NamedTuple):
    """Encloses u on a box, about a point m of it. At each x of the box, u(x) is in `range`, and
    u(x) = c + g · (x - m) for some c in both `centre` and `range`, and some g in `slopes`.
    """

    range: ArbInterval
    centre: ArbInterval
    slopes: list[arb]


def ball(number: Fraction) -> arb:
    return arb(number.numerator) / number.denominator


class Box:
    """A box, the point m, and the rules for the forms about it."""

    def __init__(self, sides: list[tuple[Fraction, Fraction]], point: list[Fraction]) -> None:
        self.sides = [hull(*map(ball, side)) for side in sides]
        self.point = [hull(ball(m)) for m in point]
        self.offsets = [side + -m for side, m in zip(self.sides, self.point, strict=True)]

    def enclose(self, program: Program) -> Form:
        stack: list[Form] = []
        for step in program:
            match step:
                case Fraction():
                    form = self.flat(hull(ball(step)))
                case "pi" | "e":
                    form = self.flat(hull(arb.pi() if step == "pi" else arb.const_e()))
                case "x" | "y" | "z":
                    i = "xyz".index(step)
                    unit = [ONE if k == i else ZERO for k in range(len(self.sides))]
                    form = Form(self.sides[i], self.point[i], unit)
                case "+" | "-" | "*" | "/" | "^" | "min" | "max":
                    right = stack.pop()
                    form = self.binary(step, stack.pop(), right)
                case _:
                    form = self.unary(step, stack.pop())
            stack.append(form)
        return stack.pop()

    def flat(self, values: ArbInterval) -> Form:
        return Form(values, values, [ZERO] * len(self.sides))

    def bounded(self, form: Form) -> Form:
        """Where a slope is unbounded, as that of sqrt at 0, keep only the range."""
        return form if all(map(arb.is_finite, form.slopes)) else self.flat(form.range)

    def reach(self, centre: ArbInterval, slopes: list[arb]) -> ArbInterval:
        """Every c + g · (x - m)."""
        return sum((hull(g) * d for g, d in zip(slopes, self.offsets, strict=True)), centre)

    def tight(self, u: Form) -> Form:
        """Narrow the range by the slopes, and the centre by the range."""
        values = u.range.meet(self.reach(u.centre, u.slopes))
        return Form(values, u.centre.meet(values), u.slopes)

    def chain(self, u: Form, image: Callable[[ArbInterval], ArbInterval], derivative: arb) -> Form:
        slopes = [derivative * g for g in u.slopes]
        return self.bounded(Form(image(u.range), image(u.centre), slopes))

    def unary(self, name: str, u: Form) -> Form:
        if name == "neg":
            return negative(u)
        u = self.tight(u)
        t = u.range.ball()
        match name:
            case "abs":
                return maximum(maximum(u, negative(u)), self.flat(hull(ZERO)))
            case "step":  # 1 from 0 on, and 0 below
                ends = (ONE if end >= ZERO else ZERO for end in (u.range.low, u.range.high))
                return self.flat(hull(*ends))
            case "sqrt":
                return self.chain(u, lambda i: i.image(arb.sqrt), t.rsqrt() / 2)
            case "log":
                return self.chain(u, lambda i: i.image(arb.log), 1 / t)
            case "exp":
                return self.chain(u, lambda i: i.image(arb.exp), t.exp())
            case "tanh":
                square = (u.range.image(arb.tanh) ** 2).ball()
                return self.chain(u, lambda i: i.image(arb.tanh), 1 - square)
            case "sin":
                return self.chain(u, lambda i: i.wave(arb.sin), u.range.wave(arb.cos).ball())
            case _:
                return self.chain(u, lambda i: i.wave(arb.cos), -u.range.wave(arb.sin).ball())

    def binary(self, name: str, u: Form, v: Form) -> Form:
        match name:
            case "+":
                return add(u, v)
            case "-":
                return add(u, negative(v))
            case "*":
                return multiply(u, v)
            case "/":
                return self.divide(u, self.tight(v))
            case "^":
                return self.power(self.tight(u), v)
            case "max":
                return maximum(self.tight(u), self.tight(v))
            case _:
                return negative(self.binary("max", negative(u), negative(v)))

    def divide(self, u: Form, v: Form) -> Form:
        values, centre = u.range / v.range, u.centre / v.centre
        q, t = centre.ball(), v.range.ball()
        slopes = [(g - q * h) / t for g, h in zip(u.slopes, v.slopes, strict=True)]
        return self.bounded(Form(values, centre, slopes))

    def power(self, u: Form, v: Form) -> Form:
        """A negative base needs a constant whole exponent, and a zero base a positive one."""
        low, high = v.range.low, v.range.high
        if low == high and low.is_integer() and abs(low) <= MAX_WHOLE_POWER:
            return self.whole_power(u, int(low.fmpz()))
        if u.range.low == ZERO and low > ZERO:
            return self.flat(hull(ZERO, u.range.high**low, u.range.high**high))
        return self.unary("exp", multiply(v, self.unary("log", u)))

    def whole_power(self, u: Form, k: int) -> Form:
        if k > 0:
            derivative = k * (u.range ** (k - 1)).ball() if k > 1 else ONE
            return self.chain(u, lambda i: i**k, derivative)
        if u.range.has_zero():
            raise Undefined("0 may be raised to a power that is not positive")
        one = self.flat(hull(ONE))
        return self.divide(one, self.whole_power(u, -k)) if k else one


def negative(u: Form) -> Form:
    return Form(-u.range, -u.centre, [-g for g in u.slopes])


def add(u: Form, v: Form) -> Form:
    slopes = [g + h for g, h in zip(u.slopes, v.slopes, strict=True)]
    return Form(u.range + v.range, u.centre + v.centre, slopes)


def multiply(u: Form, v: Form) -> Form:
    c, t = u.centre.ball(), v.range.ball()
    slopes = [g * t + c * h for g, h in zip(u.slopes, v.slopes, strict=True)]
    return Form(u.range * v.range, u.centre * v.centre, slopes)


def maximum(u: Form, v: Form) -> Form:
    if u.range.low >= v.range.high:
        return u
    if v.range.low >= u.range.high:
        return v
    slopes = [g.union(h) for g, h in zip(u.slopes, v.slopes, strict=True)]
    return Form(u.range.maximum(v.range), u.centre.maximum(v.centre), slopes)
