"""The prover's first-order enclosures of an expression on a box.

docs/rules.md gives the rules. The checker has its own code for them, so a covering that
is good enough here, with a small margin, is good enough there.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb

from cacsym.feedforward import spans
from cacsym.feedforward.arguments import Box, Point
from cacsym.feedforward.expression import VARIABLES, Expression, Operation
from cacsym.feedforward.spans import JUMP, DomainError, Span

_LARGEST_WHOLE_EXPONENT = 2**32
_BASE_OF_ZERO = "a base of 0 needs a positive exponent"
_sine, _cosine = spans.periodic(arb.sin), spans.periodic(arb.cos)
_tanh = spans.monotone(arb.tanh)

#: Each function's image of a span, and its derivative there.
_SMOOTH: dict[str, tuple[Callable[[Span], Span], Callable[[Span], arb]]] = {
    "sqrt": (spans.monotone(arb.sqrt), lambda a: a.ball.rsqrt() / 2),
    "log": (spans.monotone(arb.log), lambda a: 1 / a.ball),
    "exp": (spans.monotone(arb.exp), lambda a: a.ball.exp()),
    "tanh": (_tanh, lambda a: 1 - spans.raised(_tanh(a), 2).ball),
    "sin": (_sine, lambda a: _cosine(a).ball),
    "cos": (_cosine, lambda a: -_sine(a).ball),
}


class Jet(NamedTuple):
    """On the box, a function lies in `values`, and in `base` + `slopes` · (x - anchor)."""

    values: Span
    base: Span
    slopes: Sequence[arb]

    def __neg__(self) -> "Jet":
        return Jet(spans.minus(self.values), spans.minus(self.base), [-s for s in self.slopes])


class Frame:
    """A box with an anchor in it. The methods for two operands bear the operations' names."""

    def __init__(self, box: Box, anchor: Point) -> None:
        self.anchor = anchor
        self.jump: DomainError | None = None  #: a step that may happen within the box
        self.sides = [spans.exactly(*side) for side in box]
        self.reach = [spans.exactly(a - m, b - m) for (a, b), m in zip(box, anchor, strict=True)]

    def apply(self, operation: Operation, operands: list[Jet]) -> Jet:
        try:
            if operation.arity == 2:
                result: Jet = getattr(self, operation.name)(*operands)
                return result
            if operation.name == "step":
                return self._step(operation, *operands)
            return self._function(operation.name, *operands) if operands else self._leaf(operation)
        except DomainError as error:
            error.term = operation.text
            raise

    def spread(self, base: Span, slopes: Sequence[arb]) -> Span:
        """All values of base + slopes · (x - anchor) on the box."""
        moves = map(spans.times, (spans.around([slope]) for slope in slopes), self.reach)
        return reduce(spans.plus, moves, base)

    def narrowed(self, u: Jet) -> Jet:
        """Each of the jet's two enclosures, cut down by the other."""
        values = spans.common(u.values, self.spread(u.base, u.slopes))
        return u._replace(values=values, base=spans.common(u.base, values))

    def add(self, u: Jet, v: Jet) -> Jet:
        return self._combine(spans.plus, u, v, lambda s, t: s + t)

    def subtract(self, u: Jet, v: Jet) -> Jet:
        return self.add(u, -v)

    def multiply(self, u: Jet, v: Jet) -> Jet:
        left, right = u.base.ball, v.values.ball
        return self._combine(spans.times, u, v, lambda s, t: s * right + left * t)

    def divide(self, u: Jet, v: Jet) -> Jet:
        v = self.narrowed(v)
        if not v.values.signed:
            raise DomainError("the divisor must not be 0", v.values.low == v.values.high)
        ratio, divisor = spans.over(u.base, v.base).ball, v.values.ball
        return self._combine(spans.over, u, v, lambda s, t: (s - ratio * t) / divisor)

    def max(self, u: Jet, v: Jet) -> Jet:
        return self._larger(self.narrowed(u), self.narrowed(v))

    def min(self, u: Jet, v: Jet) -> Jet:
        return -self.max(-u, -v)

    def power(self, u: Jet, v: Jet) -> Jet:
        u, (least, most) = self.narrowed(u), v.values
        fixed = least == most
        if fixed and least.is_integer() and abs(least) <= _LARGEST_WHOLE_EXPONENT:
            return self._whole_power(u, int(least.fmpz()))
        low, high = u.values
        if low < 0:
            rule = "a negative base needs a constant whole exponent"
            raise DomainError(rule, high < 0 and not v.values.ball.contains_integer())
        if low > 0:
            return self._function("exp", self.multiply(v, self._function("log", u)))
        if least <= 0:
            raise DomainError(_BASE_OF_ZERO, high == 0 and most <= 0)
        return self._slopeless(spans.around([low, high**least, high**most]))

    def _whole_power(self, u: Jet, k: int) -> Jet:
        if k > 0:
            rate = k * spans.raised(u.values, k - 1).ball
            return self._compose(u, lambda a: spans.raised(a, k), rate)
        if not u.values.signed:
            raise DomainError(_BASE_OF_ZERO, u.values.low == u.values.high)
        one = self._slopeless(spans.exactly(1))
        return self.divide(one, self._whole_power(u, -k)) if k < 0 else one

    def _leaf(self, operation: Operation) -> Jet:
        if operation.name in VARIABLES:
            axis = VARIABLES.index(operation.name)
            slopes = [arb(int(i == axis)) for i in range(len(self.sides))]
            return Jet(self.sides[axis], spans.exactly(self.anchor[axis]), slopes)
        if operation.name == "number":
            return self._slopeless(spans.exactly(operation.number))
        constant = arb.pi() if operation.name == "pi" else arb.const_e()
        return self._slopeless(spans.around([constant]))

    def _function(self, name: str, u: Jet) -> Jet:
        if name == "negate":
            return -u
        u = self.narrowed(u)
        if name == "abs":
            return self._larger(self._larger(u, -u), self._slopeless(spans.exactly(0)))
        if name == "sqrt" and u.values.low < 0:
            raise DomainError("the argument must not be negative", u.values.high < 0)
        if name == "log" and u.values.low <= 0:
            raise DomainError("the argument must be positive", u.values.high <= 0)
        image, derivative = _SMOOTH[name]
        return self._compose(u, image, derivative(u.values))

    def _step(self, operation: Operation, u: Jet) -> Jet:
        first, last = (int(end >= 0) for end in self.narrowed(u).values)
        if first != last:
            self.jump = DomainError(JUMP)
            self.jump.term = operation.text
        return self._slopeless(spans.exactly(first, last))

    def _larger(self, u: Jet, v: Jet) -> Jet:
        for top, other in (u, v), (v, u):
            if top.values.low >= other.values.high:
                return top
        return self._combine(spans.larger, u, v, arb.union)

    def _compose(self, u: Jet, image: Callable[[Span], Span], rate: arb) -> Jet:
        return self._jet(image(u.values), image(u.base), [rate * slope for slope in u.slopes])

    def _combine(
        self, rule: Callable[[Span, Span], Span], u: Jet, v: Jet, slope: Callable[[arb, arb], arb]
    ) -> Jet:
        slopes = list(map(slope, u.slopes, v.slopes))
        return self._jet(rule(u.values, v.values), rule(u.base, v.base), slopes)

    def _jet(self, values: Span, base: Span, slopes: Sequence[arb]) -> Jet:
        steep = any(not slope.is_finite() for slope in slopes)
        return self._slopeless(values) if steep else Jet(values, base, slopes)

    def _slopeless(self, values: Span) -> Jet:
        return Jet(values, values, [arb(0)] * len(self.sides))


def enclose(box: Box, *expressions: Expression) -> tuple[Frame, list[Jet]]:
    """Each expression's jet on the box, with the frame that they share.

    The anchor is the box's middle or, if that fails, on the domain's faces, as sqrt(x - x^2) needs.
    """

    def about(anchor: Point) -> tuple[Frame, list[Jet]]:
        frame = Frame(box, anchor)
        return frame, [expression.fold(frame.apply) for expression in expressions]

    middle = tuple((a + b) / 2 for a, b in box)
    try:
        return about(middle)
    except DomainError:
        sides = zip(box, expressions[0].domain, middle, strict=True)
        return about(tuple(next((e for e in side if e in ends), m) for side, ends, m in sides))
