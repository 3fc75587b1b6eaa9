"""The checker's enclosures hold against mpmath, and agree with the prover's."""

from fractions import Fraction
from itertools import product
from math import tanh

import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym.check.core.fields import Field
from cacsym.check.feedforward.derivatives import partial_derivative
from cacsym.check.feedforward.enclosures import Box, Form
from cacsym.check.feedforward.errors import BoxError, errors_on_box, mean_on_box
from cacsym.check.feedforward.expressions import read_expression
from cacsym.check.feedforward.intervals import Undefined, hull
from cacsym.check.feedforward.layers import read_layers
from cacsym.check.feedforward.networks import prepared
from cacsym.feedforward import FeedForward, Layer, jets
from cacsym.feedforward.domain import compared
from cacsym.feedforward.expression import parse
from cacsym.feedforward.network_jets import NetworkJets
from cacsym.feedforward.spans import DomainError
from tests.support import reference
from tests.support.reference import real

SLACK = reference.mp.mpf(10) ** -60
ACTIVATIONS = ("logistic", "tanh", "relu")
BOXES = [
    [(Fraction(i, 2**k), Fraction(i + 1, 2**k)) for i, k in box]
    for box in (
        [(0, 0), (0, 0), (0, 0)],
        [(0, 2), (3, 2), (1, 2)],
        [(7, 3), (0, 4), (0, 1)],
        [(5, 4), (10, 5), (6, 3)],
        [(200, 8), (37, 7), (11, 6)],
    )
]
RULES = [
    *("x + y - z", "x*y*z", "(x - 2)/(y + z + 1)", "1/(x*x - x + 2)", "pi*x - e*y", "+x - -y"),
    *(f"{name}(2*x*x - x + y + 1.5)" for name in ("sqrt", "log", "exp", "sin", "cos", "tanh")),
    *("abs(x - y)", "abs(x - 1/3)", "min(x, y)", "max(x, y, z*z)", "max(x*x - x, y*y - y)"),
    *("(x - 0.3)^1", "(x - 0.3)^2", "(x - 0.3)**3", "(x + y + 1)^-2", "(x + 1)^0", "(x*x - x)^2"),
    *("x^(1/2)", "(3*x)^(y + 1)", "(x/2)^(y + 1)", "(x + 1)^(y - z)", "sqrt(x) + y"),
    *("sqrt(x - x*x)", "sqrt(y - y*y) + z*z", "1/(x + 1e-30)", "tanh(9*x - 3)", "sin(2^63 + x)"),
    *("max(x, 1)", "min(x, 0)", "max(0, x)", "cos(2^65 + x)", "sin(9*x)"),
    *("step(x - 1/3)", "step(x)*y", "step(-x)", "step(x - 1/4) + step(y - 2)"),
]
SHALLOW = [
    FeedForward(
        [
            Layer([[3, -2, 1], [-40, 1, "1/3"], [1, 0, 0], [0, 0, 0]], [-1, 12, "-1/4", 0], name),
            Layer([[2, "-1/7", 5, 1]], ["1/3"], "linear"),
        ]
    )
    for name in ACTIVATIONS
]


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(128):
        yield


def program(expression):
    return list(read_expression(Field(expression)).program)


def checker_network(network, with_derivatives=True):
    layers = read_layers(Field(network.to_json()), 3, *ACTIVATIONS, "linear")
    return prepared(layers, with_derivatives)


def errors(expression, network, sides, variables=""):
    f = tuple(program(expression))
    programs = [f, *(partial_derivative(f, variable) for variable in variables)]
    return errors_on_box(programs, checker_network(network, bool(variables)), BOXES[0], sides)


def on_cube(expression):
    return parse(expression)._replace(box=tuple(BOXES[0]))


def difference(expression, network, point):
    return reference.value(expression, point) - reference.outputs(network, point)[0]


def points(sides):
    return product(*[(a, (2 * a + b) / 3, b) for a, b in sides])


def assert_enclosed(number, interval):
    slack = SLACK * (1 + abs(number))
    assert real(interval.low) - slack <= number <= real(interval.high) + slack


def assert_sound(expression, network, sides):
    """The bound holds, and the prover finds the same one or fails on the same box."""
    try:
        frame, [jet] = jets.enclose(tuple(sides), on_cube(expression))
    except DomainError:
        with pytest.raises(Undefined):
            errors(expression, network, sides)
        return
    bound = real(errors(expression, network, sides)[0].at_most())
    error = frame.narrowed(frame.subtract(jet, NetworkJets(network).jets(frame)[0])).values
    assert bound == pytest.approx(max(abs(real(end)) for end in error), rel=1e-5, abs=1e-30)
    box = Box(sides, list(frame.anchor))
    form = box.enclose(program(expression))
    ends = [form.range.low, form.range.high, form.centre.low, form.centre.high]
    ends += [end for g in form.slopes for end in (g.lower(), g.upper())]
    others = [*jet.values, *jet.base, *(end for g in jet.slopes for end in (g.lower(), g.upper()))]
    assert [*map(float, ends)] == pytest.approx([*map(float, others)], rel=1e-5, abs=1e-7)
    for point in points(sides):
        value = reference.value(expression, point)
        assert abs(value - reference.outputs(network, point)[0]) <= bound + SLACK
        assert_enclosed(value, form.range)
        assert_enclosed(value, Box([(c, c) for c in point], list(frame.anchor)).reach(*form[1:]))


@pytest.mark.parametrize(("i", "expression"), list(enumerate(RULES)))
def test_each_rule(i, expression):
    for k, sides in enumerate(BOXES):
        assert_sound(expression, SHALLOW[(i + k) % 3], sides)


@settings(max_examples=100)
@given(
    reference.expressions,
    reference.networks(ACTIVATIONS, (*ACTIVATIONS, "linear"), inputs=3, outputs=1),
    st.lists(reference.sides, min_size=3, max_size=3),
)
def test_random_expressions_and_networks(expression, network, sides):
    assert_sound(expression, network, sides)


DEEP = FeedForward(
    [
        SHALLOW[0].layers[0],
        Layer([[1, "1/2", -1, 2], [-2, 0, 1, 1]], [0, "1/3"], "tanh"),
        Layer([[2, -3]], [1], "logistic"),
    ]
)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("expression", ["x", "sqrt(x - x*x)"])
def test_a_deep_network_about_the_middle_and_about_the_boundary(expression, activation):
    gentle = Layer([[3, -2, 1], [1, 1, 0]], [1, "-7/8"], activation)
    network = FeedForward([gentle, Layer([[1, -2]], [0], "tanh")])
    assert_sound(expression, network, BOXES[1])


def test_a_sigmoid_of_a_wide_ball_may_be_anywhere():
    steep = FeedForward([Layer([[10**6, 0, 0]], [-1], "tanh")])
    assert_sound("0", steep, BOXES[0])


@pytest.mark.parametrize("expression", RULES)
def test_derivatives_are_enclosed_or_both_sides_refuse(expression):
    tiny = Fraction(1, 10**25)
    for sides in BOXES[2:]:
        try:
            frame, targets = jets.enclose(tuple(sides), *compared(on_cube(expression), "C1"))
        except DomainError:
            with pytest.raises(Undefined):
                errors(expression, DEEP, sides, "xyz")
            continue
        found = errors(expression, DEEP, sides, "xyz")
        for error, f, N in zip(found, targets, NetworkJets(DEEP).jets(frame), strict=True):
            theirs = max(abs(real(end)) for end in frame.narrowed(frame.subtract(f, N)).values)
            assert real(error.at_most()) == pytest.approx(theirs, rel=1e-5)
        point = [(2 * a + b) / 3 for a, b in sides]
        for i, error in enumerate(found[1:]):
            after, before = (
                difference(expression, DEEP, [c + (k == i) * h for k, c in enumerate(point)])
                for h in (tiny, -tiny)
            )
            slope, slack = (after - before) / real(2 * tiny), 1e-30
            assert (
                real(error.form.range.low) - slack <= slope <= real(error.form.range.high) + slack
            )


@pytest.mark.parametrize(
    "expression", ["abs(x - 1/3)", "max(x, 1/3)", "min(x, y)", "step(x - 1/3)", "sqrt(x)", "x^0.5"]
)
def test_a_kink_a_jump_and_a_vertical_tangent_have_no_derivative(expression):
    with pytest.raises(Undefined):
        errors(expression, DEEP, BOXES[0], "xyz")


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize(
    "expression", ["x*y*z", "x - 1/3", "x + 2*y", "sqrt(x - x*x)", "step(x - 1/3)"]
)
def test_the_mean_on_a_box_is_bounded(expression, p):
    zero = FeedForward([Layer([[0, 0, 0]], [0], "linear")])
    for network, sides in product([zero, DEEP], BOXES[::2]):
        try:
            [error] = errors(expression, network, sides)
        except Undefined:
            continue
        grid = list(product(*([a + (b - a) * k / 8 for k in (1, 3, 5, 7)] for a, b in sides)))
        mean = sum(abs(difference(expression, network, point)) ** p for point in grid) / len(grid)
        assert mean <= real(mean_on_box(error, p).upper()) <= real(error.at_most()) ** p * 1.0001


@pytest.mark.parametrize(
    ("expression", "p", "mean"),
    [("x + 2*y", 1, 3 / 2), ("x + 2*y", 2, 8 / 3), ("x - y", 2, 1 / 6), ("x - y", 1, 6**-0.5)],
)
def test_the_mean_of_a_linear_error(expression, p, mean):
    zero = FeedForward([Layer([[0, 0, 0]], [0], "linear")])
    assert float(mean_on_box(*errors(expression, zero, BOXES[0]), p)) == pytest.approx(mean)


@pytest.mark.parametrize(
    ("expression", "side", "values", "slope"),
    [
        ("step(x)", (0, 1), (1, 1), 0),
        ("tanh(x)", (1, 1), [tanh(1)] * 2, 1 - tanh(1) ** 2),
        ("x^(1 + x)", (0, 2), (0, 8), 0),
        ("x^(1 + x)", (0, Fraction(1, 2)), (0, 1 / 2), 0),
    ],
)
def test_an_enclosure_by_its_rule(expression, side, values, slope):
    form = Box([side], side[:1]).enclose(program(expression))
    assert [*map(float, (form.range.low, form.range.high, *form.slopes))] == pytest.approx(
        [*values, slope]
    )


def test_the_mean_is_taken_about_the_middle_wherever_the_expansion_is():
    form = Form(hull(arb(0, 99)), hull(arb(10)), [arb(3)])
    error = BoxError([(Fraction(4), Fraction(8))], [Fraction(4)], form)
    assert float(mean_on_box(error, 1)) == pytest.approx(10 + 3 * 2)


@pytest.mark.parametrize("m", [5, 7])
def test_the_rest_has_the_radius_of_each_slope_times_its_longer_reach(m):
    form = Form(hull(arb(0, 99)), hull(arb(0, 1)), [arb(0, 2)])
    error = BoxError([(Fraction(4), Fraction(8))], [Fraction(m)], form)
    assert float(mean_on_box(error, 1)) == pytest.approx(1 + 2 * 3)


@pytest.mark.parametrize(
    "expression",
    [
        *("-2^2", "2^-1", "2^3^2", "2**3**2", "-2**-2", "2^-1*3", "2*-3^2", "2^-1^2", "- -+2"),
        *("8/4/2", "8-4-2", "8/4*2", "8-4+2", "1+2*3", "1-6/3", "2*3^2", "2*3**2", "18/3^2"),
        *("2^2*3", "2**2*3", "2^2/4", "2^2+1", "-1+2", "(1+2)*3", "2*3+1", "2*3-1", "6/3+1"),
        *("1.5e2", "1.5e+2", "25e-2", ".5", "2.", "007", "2*e", "pi", " 1 +  2 "),
        *("min(3, 1, 2)", "min(3, 2, 1)", "max(3, 1, 2, 0)", "sqrt(1 + 3)^3", "max(1, 2 + 3)"),
    ],
)
def test_both_parsers_read_as_python_does(expression):
    sides = BOXES[0]
    expected = reference.value(expression.strip(), [])
    ours = Box(sides, [Fraction(0)] * 3).enclose(program(expression)).range
    theirs = jets.enclose(tuple(sides), on_cube(expression))[1][0].values
    for interval in (ours, theirs):
        assert_enclosed(expected, interval)
        assert real(interval.high) - real(interval.low) < 1e-30


@pytest.mark.parametrize("operator", "+-*/")
def test_arithmetic_groups_from_the_left(operator):
    assert program(operator.join("xyz")) == ["x", "y", operator, "z", operator]


def test_a_capital_e_marks_an_exponent():
    assert program("2E3") == [2000] == [parse("2E3").operations[0].number]


@pytest.mark.parametrize("ball", [arb.nan(), arb.pos_inf(), arb(0, "inf")], ids=str)
def test_no_interval_has_an_end_that_compares_as_false(ball):
    for balls in ([ball, arb(1)], [arb(1), ball]):
        with pytest.raises(Undefined):
            hull(*balls)


@pytest.mark.parametrize("network", SHALLOW, ids=ACTIVATIONS)
def test_an_expansion_about_the_boundary_keeps_the_middle_of_an_inner_side(network):
    """A point outside the box would make the slopes, which hold only inside it, unsound."""
    assert_sound("sqrt(x - x*x) + 99*z*(1 - z)", network, BOXES[1])
