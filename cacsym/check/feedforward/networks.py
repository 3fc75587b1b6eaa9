"""Enclosures of a network with one output on a box, and of its first derivatives.

Each layer carries rows of balls, with one ball for each unit: the values at the box's point m, and
each partial derivative on the box. A smooth network also carries the derivatives at m and the
second derivatives on the box, so that the curvatures of its units can cancel.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from operator import mul

from flint import arb, arb_mat

from cacsym.check.feedforward.enclosures import Box, Form, ball
from cacsym.check.feedforward.intervals import ONE, ZERO, hull
from cacsym.check.feedforward.layers import Layer

_Vector = list[arb]

_HALF = ONE / 2
#: Each sigmoid as offset + scale * tanh(scale * z).
_SIGMOIDS = {"tanh": (ZERO, ONE), "logistic": (_HALF, _HALF)}


class DeepNetwork:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.n = n = len(layers[0].units[0].weights)
        self.smooth = all(layer.activation != "relu" for layer in layers)
        self.pairs = list(combinations_with_replacement(range(n), 2))
        self.layers = [
            (
                arb_mat([list(map(ball, unit.weights)) for unit in units]).transpose(),
                [ball(unit.bias) for unit in units],
                activation,
            )
            for units, activation in layers
        ]
        units = [[ONE if i == j else ZERO for j in range(n)] for i in range(n)]
        self.first = [*units, *units, *[[ZERO] * n] * len(self.pairs)] if self.smooth else units

    def enclose(self, box: Box) -> list[Form]:
        """The network, then its partial derivatives if it is smooth."""
        n, d = self.n, [offset.ball() for offset in box.offsets]
        values, rows = [m.ball() for m in box.point], self.first
        for weights, biases, activation in self.layers:
            sums, *rows = (arb_mat([values, *rows]) * weights).tolist()
            values = [z + bias for z, bias in zip(sums, biases, strict=True)]
            if activation != "linear":
                on_box = [sum(map(mul, g, d), z) for z, *g in zip(values, *rows[:n], strict=True)]
                values, rows = self._activated(activation, values, on_box, rows)
        [value], entries = values, [entry for [entry] in rows]
        if not self.smooth:
            return [_form(box, value, entries)]
        gradient, seconds = entries[n : 2 * n], dict(zip(self.pairs, entries[2 * n :], strict=True))
        hessian = [[seconds[min(i, j), max(i, j)] for j in range(n)] for i in range(n)]
        partials = list(zip(gradient, hessian, strict=True))
        taylor = [g + sum(map(mul, row, d), ZERO) / 2 for g, row in partials]
        return [_form(box, value, taylor), *(_form(box, g, row) for g, row in partials)]

    def _activated(
        self, activation: str, at_point: _Vector, on_box: _Vector, rows: list[_Vector]
    ) -> tuple[_Vector, list[_Vector]]:
        """The chain rule."""
        n = self.n
        if activation == "relu":
            gates = _gates(on_box)
            return [z.max(ZERO) for z in at_point], [_times(gates, row) for row in rows]
        offset, scale = _SIGMOIDS[activation]
        here, there = ([_tanh(scale * z) for z in balls] for balls in (at_point, on_box))
        rate_here, rate = ([scale * scale * (ONE - t * t) for t in ts] for ts in (here, there))
        new = [_times(rate, row) for row in rows[:n]]
        if self.smooth:
            bend = [-2 * scale * t * r for t, r in zip(there, rate, strict=True)]
            new += (_times(rate_here, row) for row in rows[n : 2 * n])
            for (i, j), second in zip(self.pairs, rows[2 * n :], strict=True):
                terms = zip(bend, rows[i], rows[j], rate, second, strict=True)
                new.append([b * g * h + r * s for b, g, h, r, s in terms])
        return [offset + scale * t for t in here], new


class ShallowNetwork:
    """The same enclosure of the value, for one hidden layer under a linear top.

    It multiplies the two layers' weights first, which rounds a little less. A version 1 file may
    state a bound that is tight to the last bit, so the order of these operations must not change.
    """

    def __init__(self, hidden: Layer, top: Layer) -> None:
        [(outer, bias)] = top.units
        self.smooth, self.bias = hidden.activation != "relu", ball(bias)
        outer_balls = [ball(weight) for weight in outer]
        rows = [[*map(ball, unit.weights), ball(unit.bias)] for unit in hidden.units]
        if hidden.activation == "logistic":  # logistic(z) = 1/2 + tanh(z/2)/2
            outer_balls, rows = [v / 2 for v in outer_balls], [[w / 2 for w in row] for row in rows]
            self.bias += sum(outer_balls)
        terms = [(v, row[:-1]) for v, row in zip(outer_balls, rows, strict=True)]
        self.inner = arb_mat(rows)
        # The units' values, rates or second rates, times these, give N, its gradient or Hessian.
        self.value = arb_mat([[v] for v in outer_balls])
        self.gradient = arb_mat([[v * a for a in w] for v, w in terms])
        self.hessian = arb_mat([[v * a * b for a in w for b in w] for v, w in terms])

    def enclose(self, box: Box) -> list[Form]:
        at_point, on_box = (
            (self.inner * arb_mat([[x.ball()] for x in inputs] + [[ONE]])).entries()
            for inputs in (box.point, box.sides)
        )
        if self.smooth:
            values = [_tanh(z) for z in at_point]
            gradient = _combined([ONE - t * t for t in values], self.gradient)
            half = _combined([t * (t * t - ONE) for t in map(_tanh, on_box)], self.hessian)
            n, d = len(gradient), [offset.ball() for offset in box.offsets]
            slopes = [sum(map(mul, half[i * n :], d), g) for i, g in enumerate(gradient)]
        else:
            values = [z.max(ZERO) for z in at_point]
            slopes = _combined(_gates(on_box), self.gradient)
        return [_form(box, self.bias + _combined(values, self.value)[0], slopes)]


def prepared(layers: Sequence[Layer], with_derivatives: bool) -> DeepNetwork | ShallowNetwork:
    if not with_derivatives and [layer.activation == "linear" for layer in layers] == [False, True]:
        return ShallowNetwork(*layers)
    return DeepNetwork(layers)


def _gates(arguments: _Vector) -> _Vector:
    """The slopes that ReLUs may have on these balls."""
    either = ZERO.union(ONE)
    return [ONE if z >= ZERO else ZERO if z <= ZERO else either for z in arguments]


def _combined(factors: _Vector, rows: arb_mat) -> _Vector:
    return list((arb_mat([factors]) * rows).entries())


def _form(box: Box, value: arb, slopes: _Vector) -> Form:
    centre = hull(value)
    return Form(box.reach(centre, slopes), centre, slopes)


def _times(factors: _Vector, row: _Vector) -> _Vector:
    return list(map(mul, factors, row))


def _tanh(z: arb) -> arb:
    """On a wide ball, Arb's own result can be huge or NaN."""
    t = z.tanh()
    return t if t.rad() < ONE else ONE.union(-ONE)
