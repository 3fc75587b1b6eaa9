"""The guards of claims about a user's network: on a box, in each norm, and along a segment."""

import pytest

from tests.check.outcomes import verified
from tests.check.samples import SAMPLES
from tests.feedforward.forgery import (
    bends_certificate,
    changed,
    given_error_certificate,
    layer,
    pieces_certificate,
    verdict,
    with_lemmas,
)

ZERO = [layer([[0]], [0], "linear")]
TENT = [layer([[1], [1]], [0, "-1/2"], "relu"), layer([[2, -4]], [0], "linear")]
TEETH = [TENT[0], layer([[2, -4], [2, -4]], [0, "-1/2"], "relu"), TENT[1]]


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
        (error("x", "9", "501/1000", ["1/2"]), "evidence.point: the error there is not shown"),
        (error("x", "9", "2", ["2"]), "evidence.point: the point is outside the domain"),
        (error("x", "9", "1", ["-1"]), "evidence.point: the point is outside the domain"),
        (error("x", "9", "-1", ["1"]), "claim.error_at_least: expected"),
        (error("x^2", "9", "201/100", ["1"], norm="C1"), "evidence.point: the error there is not"),
        (error("x", "9", "1", ["1"], TENT, norm="C1"), "parameters.norm: a network with ReLUs"),
        (error("abs(x - 1/3)", "9", "0", ["1"], norm="C1"), "evidence.covering: on the box"),
        (error("x", "9", "1", ["1"], norm="L1"), 'evidence: unexpected field "point"'),
        (error("x", "9", "1", ["1"], epsilon="2"), "claim.error_at_most: expected 2"),
        (error("x", "0", "0", ["1"]), "claim.error_at_most: expected a positive number"),
        (error("x", "9", norm="L1", box=[["1", "1"]]), "parameters.box: expected 1 to 3 sides"),
        (error("x", "9", norm="L1", box=[["1", "0"]]), "parameters.box: expected 1 to 3 sides"),
        (error("y", "9", norm="L1", box=[["0", "1"]]), "parameters.box: expected 2 to 3 sides"),
        (error("x", "9", norm="L1", box=[["0", "1"]] * 4), "parameters.box: expected 1 to 3 sides"),
    ],
    ids=range(14),
)
def test_rejected(certificate, reason):
    assert verdict(certificate).startswith(f"rejected: {reason}")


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
    assert found.startswith(f"rejected: evidence.bends[{i}]: the middle point is not more")


@pytest.mark.parametrize(
    "chords",
    [[["0", "1/2", "1"]] * 2, [["-1", "1/2", "1"]], [["0", "1/2", "2"]], [["1", "1/2", "0"]]],
)
def test_one_kink_is_not_counted_twice_or_from_outside(chords):
    found = verdict(bends_certificate(TENT, 2, "1/100", chords))
    assert found == "rejected: evidence.bends: the points must lie in [0,1], and must not decrease"


def test_a_segment_has_two_ends_and_epsilon_is_positive():
    assert "must differ" in verdict(bends_certificate(TENT, 1, "1", [], ["1"], ["1"]))
    assert "a list of 1" in verdict(bends_certificate(TENT, 1, "1", [], ["1"], ["1", "2"]))
    assert "a positive number" in verdict(bends_certificate(TENT, 2, "0", []))
    lone = changed(pieces_certificate(TENT, 2), "parameters.to", ["1/4"])
    assert verdict(lone) == 'rejected: parameters: the field "from" is missing'
