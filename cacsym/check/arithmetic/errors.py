"""The enclosure of f - N on a box, for an expression f and a network N with one hidden layer."""

from collections.abc import Iterable, Iterator
from operator import mul

from flint import arb, arb_mat

from cacsym.check import prices
from cacsym.check.arithmetic import meter
from cacsym.check.arithmetic.enclosures import Box, Form, add, ball, negative
from cacsym.check.arithmetic.feedforward import Layer, Program, Sides
from cacsym.check.arithmetic.intervals import ONE, ZERO, Undefined, hull


def error_bounds(
    program: Program, hidden: Layer, top: Layer, boxes: Iterable[Sides], count: int
) -> Iterator[tuple[Sides, arb | Undefined]]:
    """For each of `count` boxes, a bound on |f - N| there, or why there is none."""
    meter.spend(count * prices.box(len(hidden.units), len(program), program.count("^")))
    network = Network(hidden, top)
    for sides in boxes:
        try:
            yield sides, error_bound(program, network, sides)
        except Undefined as reason:
            yield sides, reason


def error_bound(program: Program, network: "Network", sides: Sides) -> arb:
    """Expand about the middle. If f then seems undefined, expand about the cube's boundary."""
    try:
        box = Box(sides, [(a + b) / 2 for a, b in sides])
        target = box.enclose(program)
    except Undefined:
        box = Box(sides, [a if a == 0 else b if b == 1 else (a + b) / 2 for a, b in sides])
        target = box.enclose(program)
    error = box.tight(add(target, negative(network.enclose(box)))).range
    return max(error.low.abs_upper(), error.high.abs_upper())


class Network:
    """N(x) = bias + sum of v s(w · x + b) over the units, with s either relu or tanh."""

    def __init__(self, hidden: Layer, top: Layer) -> None:
        [(outer, bias)] = top.units
        self.relu, self.bias = hidden.activation == "relu", ball(bias)
        v = [ball(weight) for weight in outer]
        rows = [[*map(ball, w), ball(b)] for w, b in hidden.units]
        if hidden.activation == "logistic":  # logistic(z) = 1/2 + tanh(z/2)/2
            v, rows = [c / 2 for c in v], [[c / 2 for c in row] for row in rows]
            self.bias += sum(v)
        terms = [(c, row[:-1]) for c, row in zip(v, rows, strict=True)]
        self.inner = arb_mat(rows)
        # A row with each unit's s, s' or s'', times these, gives N, its gradient or its Hessian.
        self.value = arb_mat([[c] for c in v])
        self.gradient = arb_mat([[c * a for a in w] for c, w in terms])
        self.hessian = arb_mat([[c * a * b for a in w for b in w] for c, w in terms])

    def enclose(self, box: Box) -> Form:
        at_point = self._arguments([m.ball() for m in box.point])
        on_box = self._arguments([side.ball() for side in box.sides])
        if self.relu:
            either = ZERO.union(ONE)
            values = [z.max(ZERO) for z in at_point]
            steps = [ONE if z >= ZERO else ZERO if z <= ZERO else either for z in on_box]
            slopes = _times(steps, self.gradient)
        else:  # Taylor's theorem: the gradient at m, plus half of a Hessian times x - m
            values = [_tanh(z) for z in at_point]
            gradient = _times([ONE - t * t for t in values], self.gradient)
            half = _times([t * (t * t - ONE) for t in map(_tanh, on_box)], self.hessian)
            n, d = len(gradient), [offset.ball() for offset in box.offsets]
            slopes = [sum(map(mul, half[i * n :], d), g) for i, g in enumerate(gradient)]
        centre = hull(self.bias + _times(values, self.value)[0])
        return Form(box.reach(centre, slopes), centre, slopes)

    def _arguments(self, x: list[arb]) -> list[arb]:
        return list((self.inner * arb_mat([[c] for c in [*x, ONE]])).entries())


def _times(row: list[arb], matrix: arb_mat) -> list[arb]:
    return list((arb_mat([row]) * matrix).entries())


def _tanh(z: arb) -> arb:
    """On a wide ball, Arb's own result can be huge or NaN."""
    t = z.tanh()
    return t if t.rad() < ONE else ONE.union(-ONE)
