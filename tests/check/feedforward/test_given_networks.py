"""The guards of claims about a user's network: on a box, in each norm, and along a segment."""

import pytest

from tests.support.forgery import (
    bends_certificate,
    changed,
    given_error_certificate,
    layer,
    pieces_certificate,
    verdict,
    with_lemmas,
)
from tests.support.outcomes import assert_limit, ends_with, verified
from tests.support.samples import SAMPLES

ZERO = [layer([[0]], [0], "linear")]
TENT = [layer([[1], [1]], [0, "-1/2"], "relu"), layer([[2, -4]], [0], "linear")]
TEETH = [TENT[0], layer([[2, -4], [2, -4]], [0, "-1/2"], "relu"), TENT[1]]
UNREACHED = "evidence.point: the error there is not shown to reach"
ON_A_BOX = "evidence.covering: on the box"
SIDES = "to 3 sides, each from low to high"


def error(expression, most, least=None, point=None, layers=ZERO, **more):
    return given_error_certificate(expression, layers, most, least, point, **more)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        (
            "approximation-given",
            "Output 0 of the given network is within 3 of the function 2*x on all of [0,1]. "
            "At x = 1, the error is at least 2.",
        ),
        (
            "approximation-L2",
            "Output 0 of the given network is within 1 of the function step(x - 1/3) in "
            "root-mean-square error over [0,1].",
        ),
        (
            "approximation-C1",
            "Output 0 of the given network is within 1.5 of the function x^2 on all of [0,1], and "
            "each of its first partial derivatives is as close to that function's. At x = 1, one "
            "of these errors is at least 1.",
        ),
        (
            "pieces-within",
            "Output 0 of this network has exactly 2 linear pieces on the segment from (0.25) to "
            "(1). One hidden ReLU layer with a linear top needs width at least 1 to be within 1/10 "
            "of it at every point there.",
        ),
    ],
)
def test_the_statements(name, sentence):
    assert verdict(SAMPLES[name]) == f"verified: {sentence}"


@pytest.mark.parametrize(
    ("expression", "options", "true", "false"),
    [
        ("x", {"norm": "L1"}, "501/1000", "499/1000"),
        ("x", {"norm": "L2"}, "578/1000", "577/1000"),
        ("x", {"norm": "L1", "box": [["-3", "1"]]}, "1251/1000", "1249/1000"),
        ("step(x - 1/3)", {"norm": "L1", "axes": "x" * 7}, "68/100", "66/100"),
        ("x", {"box": [["-3", "1"]], "least": "0", "point": ["0"]}, "3001/1000", "2999/1000"),
        (
            "x^3",
            {"norm": "C1", "axes": "x" * 7, "least": "0", "point": ["0"]},
            "301/100",
            "299/100",
        ),
    ],
)
def test_a_bound_just_above_the_norm_holds_and_one_below_does_not(expression, options, true, false):
    assert verified(error(expression, true, **options))
    assert verdict(error(expression, false, **options)).startswith("rejected: evidence.covering: ")


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (error("x", "9", "501/1000", ["1/2"]), f"{UNREACHED} 501/1000"),
        (error("x", "9", "2", ["2"]), "evidence.point: the point is outside the domain"),
        (error("x", "9", "1", ["-1"]), "evidence.point: the point is outside the domain"),
        (
            error("x", "9", "-1", ["1"]),
            'claim.error_at_least: expected a number such as "3/8" or "100^32768"',
        ),
        (error("x^2", "9", "201/100", ["1"], norm="C1"), f"{UNREACHED} 201/100"),
        (
            error("x", "9", "1", ["1"], TENT, norm="C1"),
            "parameters.norm: a network with ReLUs may have no derivative",
        ),
        (
            error("abs(x - 1/3)", "9", "0", ["1"], norm="C1"),
            f"{ON_A_BOX} [0.25, 0.5], a divisor may be 0",
        ),
        (
            error("log(x)", "9", norm="L2"),
            f"{ON_A_BOX} [0, 0.25], a value may be undefined or unbounded",
        ),
        (
            error("3", "2", norm="L2"),
            "evidence.covering: the error in the norm L2 is only bounded by 3",
        ),
        (error("x", "9", "0", ["0", "0"]), "evidence.point: expected a list of 1"),
        (error("x", "9", norm="L1", box=[["0"]]), "parameters.box[0]: expected a list of 2"),
        (error("x", "9", "1", ["1"], norm="L1"), 'evidence: unexpected field "point"'),
        (error("x", "9", "1", ["1"], epsilon="2"), "claim.error_at_most: expected 2"),
        (error("x", "0", "0", ["1"]), "claim.error_at_most: expected a positive number"),
        (error("x", "9", norm="L1", box=[["1", "1"]]), f"parameters.box: expected 1 {SIDES}"),
        (error("x", "9", norm="L1", box=[["1", "0"]]), f"parameters.box: expected 1 {SIDES}"),
        (error("y", "9", norm="L1", box=[["0", "1"]]), f"parameters.box: expected 2 {SIDES}"),
        (error("x", "9", norm="L1", box=[["0", "1"]] * 4), f"parameters.box: expected 1 {SIDES}"),
    ],
    ids=range(18),
)
def test_rejected(certificate, reason):
    assert ends_with(verdict(certificate), f"rejected: {reason}")


def test_a_bound_may_be_met_where_the_balls_are_exact():
    assert verified(error("1/2", "1/2", "1/2", ["0"]))
    assert verified(error("1/2", "1/2", norm="L1"))


@pytest.mark.parametrize("options", [{"norm": "L1"}, {"least": "0", "point": ["0"]}])
def test_a_function_that_ends_with_the_box_is_expanded_about_its_end(options):
    assert verified(error("sqrt(x - x*x)", "1", **options))


def test_the_first_power_has_a_derivative_at_zero():
    assert verified(error("x^1", "2", "1", ["0"], norm="C1"))


def test_each_variable_has_its_side_its_derivative_and_its_name():
    zero, box = [layer([[0, 0, 0]], [0], "linear")], [["0", "1"], ["-1", "1/2"], ["0", "1/4"]]
    options = {"layers": zero, "point": ["0", "-1/4", "1/7"], "norm": "C1", "box": box}
    found = verdict(error("3*z", "3", "3", **options))
    assert "on all of [0,1] x [-1,1/2] x [0,1/4], and" in found
    assert found.endswith("At x = 0, y = -0.25, z = 1/7, one of these errors is at least 3.")
    assert not verified(error("3*z", "299/100", "0", **options))


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_a_given_network_may_have_any_activation(activation):
    assert verified(error("0", "1", norm="L1", layers=[layer([[1]], [0], activation)]))


@pytest.mark.parametrize(
    ("number", "shown"),
    [("1/20", "0.05"), (f"1/{10**12}", "0.000000000001"), (f"1/{10**13}", f"1/{10**13}")],
)
def test_a_short_decimal_is_shown_as_one(number, shown):
    assert f" is within {shown} of " in verdict(error("0", number, norm="L1"))


def test_a_long_point_is_named_by_its_field():
    def sentence(start, end):
        return verdict(bends_certificate([layer([[1, 1]], [0], "linear")], 1, "1", [], start, end))

    long = "1" * 75
    assert f"from (0, {long}) to the point parameters.to." in sentence(["0", long], ["10", long])
    assert "from the point parameters.from to (0, 1)." in sentence(["10", long], ["0", "1"])


def test_a_coordinate_is_short(monkeypatch):
    sample = SAMPLES["pieces-within"]
    assert_limit(
        monkeypatch, "MAX_COORDINATE", 3, sample, "parameters.from", "characters in a coordinate"
    )


def test_the_claim_is_about_output_y():
    two = [layer([[0], [1]], [0, 0], "linear")]
    assert verified(error("x", "1/1000", "0", ["0"], two, y=1))
    assert not verified(error("x", "1/1000", "0", ["0"], two, y=0))


def test_version_1_has_no_box_and_no_segment():
    boxed = with_lemmas(changed(SAMPLES["approximation"], "parameters.box", [["0", "1/2"]]))
    assert verified(boxed)
    assert verdict(boxed | {"version": 1}) == 'rejected: parameters: unexpected field "box"'


CHORDS = [["1/8", "1/4", "3/8"], ["3/8", "1/2", "5/8"], ["5/8", "3/4", "7/8"]]


def test_chords_may_touch_and_must_stray_by_more_than_twice_epsilon():
    assert verified(bends_certificate(TEETH, 4, "2499/10000", CHORDS))
    assert verdict(bends_certificate(TEETH, 4, "1/4", CHORDS)).startswith(
        "rejected: evidence.bends[0]"
    )


@pytest.mark.parametrize("i", range(3))
def test_every_chord_is_tested(i):
    flat = [*CHORDS[:i], [CHORDS[i][0], CHORDS[i][0], CHORDS[i][2]], *CHORDS[i + 1 :]]
    found = verdict(bends_certificate(TEETH, 4, "1/10", flat))
    assert found == (
        f"rejected: evidence.bends[{i}]: the middle point is not more than twice epsilon from the "
        "chord"
    )


@pytest.mark.parametrize(
    "chords",
    [[["0", "1/2", "1"]] * 2, [["-1", "1/2", "1"]], [["0", "1/2", "2"]], [["1", "1/2", "0"]]],
)
def test_one_kink_is_not_counted_twice_or_from_outside(chords):
    found = verdict(bends_certificate(TENT, 2, "1/100", chords))
    assert found == "rejected: evidence.bends: the points must lie in [0,1], and must not decrease"


def test_a_segment_has_two_ends_and_epsilon_is_positive():
    assert ends_with(verdict(bends_certificate(TENT, 1, "1", [], ["1"], ["1"])), "must differ")
    assert "a list of 1" in verdict(bends_certificate(TENT, 1, "1", [], ["1"], ["1", "2"]))
    assert ends_with(verdict(bends_certificate(TENT, 2, "0", [])), "a positive number")
    assert ends_with(verdict(bends_certificate(TENT, 2, "1", [["0", "1"]])), "a list of 3")
    lone = changed(pieces_certificate(TENT, 2), "parameters.to", ["1/4"])
    assert verdict(lone) == 'rejected: parameters: the field "from" is missing'
    lone = changed(pieces_certificate(TENT, 2), "parameters.from", ["1/4"])
    assert verdict(lone) == 'rejected: parameters: the field "to" is missing'


def test_a_segment_runs_from_its_start_to_its_end():
    """The tent's kink is at 1/2, and its weights need a common denominator."""
    tent = [
        layer([["1/3"], ["1/5"]], [0, "-1/10"], "relu"),
        layer([["6/7", "-20/7"]], [0], "linear"),
    ]

    def bends(epsilon):
        return bends_certificate(tent, 2, epsilon, [["0", "1/2", "1"]], ["1/4"], ["3/4"])

    assert verified(bends("1/29"))
    assert not verified(bends("1/28"))
    assert verified(bends_certificate(tent, 1, "1", [], ["1/4"], ["1/2"]))


def test_one_hidden_layer_has_derivatives_too():
    layers = [layer([[3]], [0], "tanh"), layer([[1]], [0], "linear")]
    assert verified(error("0", "9", "3", ["0"], layers, norm="C1"))
    assert not verified(error("0", "9", "301/100", ["0"], layers, norm="C1"))


def test_a_box_is_named_by_its_sides():
    found = error("x*y", "1/2", "0", ["0", "0"], [layer([[0, 0]], [0], "linear")], axes="")
    assert "on the box [0, 1] x [0, 1], the error" in verdict(found)


def test_a_unit_is_scaled_by_all_its_denominators():
    """Its root is 2/3."""
    kink = [layer([["1/2"]], ["-1/3"], "relu")]
    assert verified(bends_certificate(kink, 2, "1/100", [["1/2", "2/3", "5/6"]]))
    assert not verified(bends_certificate(kink, 2, "1/48", [["1/2", "2/3", "5/6"]]))
