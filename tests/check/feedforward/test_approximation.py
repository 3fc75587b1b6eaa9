import json
import sys
from fractions import Fraction

import pytest

from cacsym.check import check_text, limits
from tests.support.forgery import approximation_certificate as certificate
from tests.support.forgery import changed, grid, layer, malformed_copies, verdict
from tests.support.outcomes import assert_limit

#: 1 - (2x - 1)^2 - tent(x) peaks at 1/4.
TENT = [layer([[1], [1]], [0, "-1/2"], "relu"), layer([[2, -4]], [0], "linear")]
ARCH = certificate("4*x*(1 - x)", "0.26", TENT, grid("x" * 6))


def test_a_true_claim_is_verified_and_stated():
    assert check_text(json.dumps(ARCH)).statement == (
        "The certificate's network, with one hidden layer of 2 relu units and a linear top, is "
        "within 13/50 of the function 4*x*(1 - x) on all of [0,1]."
    )
    assert verdict(certificate("y", 2, n=2)).endswith(
        "1 relu unit and a linear top, is within 2 of the function y on all of [0,1]^2."
    )


@pytest.mark.parametrize("depth", [0, 3, 8])
def test_a_bound_just_below_the_true_error_is_rejected(depth):
    false = certificate("4*x*(1 - x)", "0.2499999", TENT, grid("x" * depth))
    assert verdict(false).startswith("rejected: evidence.covering: on the box")


def test_the_bound_itself_is_allowed_but_only_if_certain():
    assert verdict(certificate("x", 1)).startswith("verified")
    assert verdict(certificate("-x", 1)).startswith("verified")
    for expression in ("x", "-x"):
        assert verdict(certificate(expression, 1 - Fraction(1, 10**60))) == (
            "rejected: evidence.covering: on the box [0, 1], the error is only bounded by 1"
        )


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_each_activation_is_the_one_named(activation):
    formulas = {"logistic": "1/(1 + exp(1 - 3*x))", "tanh": "tanh(3*x - 1)", "relu": "max(3*x-1,0)"}
    network = [layer([[3]], [-1], activation), layer([[2]], [5], "linear")]
    for name, formula in formulas.items():
        found = verdict(certificate(f"2*{formula} + 5", "1/10", network, grid("x" * 6)))
        assert found.startswith("verified" if name == activation else "rejected")


@pytest.mark.parametrize(
    ("place", "box"),
    [("0", "[0, 0.125]"), ("0.4137", "[0.375, 0.5]"), ("1", "[0.875, 1]")],
)
def test_a_narrow_spike_is_seen_in_any_box(place, box):
    spike = certificate(f"exp(-1e60*(x - {place})^2)", "1/2", covering=grid("xxx"))
    assert verdict(spike).startswith(f"rejected: evidence.covering: on the box {box}, the error")


def test_boxes_are_cut_along_the_named_axis():
    bump = "max(0, 1 - 1e9*(abs(x - 0.7) + abs(y - 0.3) + abs(z - 0.9)))"
    found = verdict(certificate(bump, "1/2", covering=grid("xyyzzz"), n=3))
    assert "on the box [0.5, 1] x [0.25, 0.5] x [0.875, 1], " in found


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        *((f, "a divisor may be 0") for f in ("1/x", "x/x", "0/(1 - x)", "1/(x - 1/3)", "1/0")),
        *((f, "not positive") for f in ("0^0", "x^0", "x^-1", "(x - 1/3)^-2", "(x - 1)^0")),
        *((f, "undefined or unbounded") for f in ("log(x)", "0*log(x)", "x*log(x)", "log(-1)")),
        *((f, "undefined or unbounded") for f in ("x^x", "0^x", "x^(-1/2)", "x^(x - 1)")),
        *((f, "undefined or unbounded") for f in ("sqrt(x - 1e-99)", "sqrt(-x)", "(-1)^x")),
        *((f, "undefined or unbounded") for f in ("(x - 1e-99)^(1/2)", "(x - 2)^(1/3)")),
        *((f, "undefined or unbounded") for f in ("(-1)^(2^32 + 1)", "(x - 2)^(2 + x)")),
        ("(-1)^-(2^32 + 1)", "undefined or unbounded"),
        *((f, "undefined or unbounded") for f in ("min(1, log(x))", "sin(log(x))", "1^log(x)")),
        *((f, "undefined or unbounded") for f in ("tanh(exp(exp(999)))", "(-1)^(2 + 1e-99)")),
    ],
)
def test_a_function_that_is_undefined_somewhere_is_rejected(expression, reason):
    for covering in (".", grid("xxx")):
        found = verdict(certificate(expression, 10**30, covering=covering))
        assert found.startswith("rejected: evidence.covering: on the box")
        assert found.endswith(reason)


@pytest.mark.parametrize(
    "expression",
    [
        *("sqrt(x)", "x^(1/2)", "sqrt(1 - x^2)", "sqrt(x - x^2)", "x^(x + 1)", "0^(x + 1)"),
        *("(x - 1)^(6/3)", "(x - 2)^-3", "(x + 1)^0", "(-1)^(2^32)", "sqrt(abs(x - 1/3))"),
        *("sqrt(sin(x))", "sqrt(1 - cos(x))", "sqrt((x - 1/3)^2)", "sin(exp(9999*x))"),
    ],
)
def test_the_edge_of_a_domain_is_inside_it(expression):
    assert verdict(certificate(expression, "11/10", covering=grid("xxx"))).startswith("verified")


def test_a_huge_error_is_reported_without_writing_it_out():
    assert verdict(certificate("exp(exp(50))", 1)).endswith("only bounded by inf")


@pytest.mark.parametrize(
    ("covering", "n", "reason"),
    [
        *((text, 1, "it ends before the domain is covered") for text in ("", "x", "x.", "xx..")),
        *((text, 1, "it goes on after the domain is covered") for text in ("..", "x...", ".x")),
        *(
            (text, 1, "expected a string of this domain's")
            for text in ("y..", "x. .", "X..", ".\n")
        ),
        ("z..", 2, "expected a string of this domain's"),
    ],
)
def test_the_covering_must_be_a_whole_tree(covering, n, reason):
    found = verdict(certificate("xy"[n - 1], 2, covering=covering, n=n))
    assert found.startswith(f"rejected: evidence.covering: {reason}")


SHAPE = "evidence.network: expected one relu layer, then one linear unit"


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("claim.error_at_most", "1/4", "claim.error_at_most: expected 13/50"),
        ("claim.units", "1", "claim.units: expected 2"),
        ("claim.for", "grid", "claim.for"),
        ("parameters.epsilon", "0", "parameters.epsilon: expected a positive number"),
        ("parameters.epsilon", "-1", "parameters.epsilon: expected a positive number"),
        ("parameters.activation", "linear", "parameters.activation"),
        ("parameters.activation", "tanh", "evidence.network.layers[0].activation"),
        ("parameters.expression", "4*x*(1 - y)", "evidence.network.layers[0].weights[0]"),
        ("evidence.network.layers", TENT[:1], SHAPE),
        ("evidence.network.layers", [*TENT, layer([[9]], [0], "linear")], SHAPE),
        ("evidence.network.layers.0.activation", "linear", SHAPE),
        ("evidence.network.layers.1.activation", "relu", SHAPE),
        ("evidence.network.layers.1", layer([[2, -4]] * 2, [0, 0], "linear"), SHAPE),
        ("evidence.network.layers.0.weights.0.0", "9/10", "evidence.covering: on the box"),
        ("evidence.network.layers.0.biases.1", "-2/5", "evidence.covering: on the box"),
        ("evidence.network.layers.1.weights.0.1", "-5", "evidence.covering: on the box"),
        ("evidence.network.layers.1.biases.0", "-1/50", "evidence.covering: on the box"),
        ("evidence.covering", grid("x" * 7), "lemmas[0].statement"),
    ],
)
def test_a_changed_field_is_rejected_with_its_place(path, value, reason):
    assert verdict(changed(ARCH, path, value)).startswith(f"rejected: {reason}")


def test_every_field_is_checked():
    for copy in malformed_copies(certificate("x", 2)):
        assert verdict(copy).startswith("rejected"), copy


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        *((text, "expected an operand, found the end") for text in ("", "x +", "-", "min(x,")),
        *((text, "expected an operand") for text in ("w", "X", "tan(x)", "()", "x * * 2", "٣")),
        *((text, "expected an operand") for text in ("\tx", "xy", ".", "neg(x)", "max(x, 1,)")),
        *((text, "expected the end") for text in ("2x", "x)", "x\n", "1e", "1.2.3", "1_0", "x(1)")),
        *((text, 'expected ")"') for text in ("(x", "sin(x", "sin(x, x)", "(x, x)", "min(x, 1")),
        ("sin x", 'expected "(", found "x"'),
        ("min(x)", 'expected ",", found ")"'),
    ],
)
def test_a_malformed_expression_is_rejected(expression, reason):
    found = verdict(certificate(expression, 9))
    assert found.startswith(f"rejected: parameters.expression: {reason}")


@pytest.mark.parametrize(
    ("inside", "outside", "reason"),
    [
        (("-" * 499 + "x", 2), ("-" * 500 + "x", 2), "500 characters"),
        (("1e-999", 1), ("1e-1000", 1), "3 digits in an exponent"),
        (
            ("0", 1, None, "x" * 300 + "." * 301),
            ("0", 1, None, "x" * 301 + "." * 302),
            "300 halvings of one box",
        ),
    ],
)
def test_each_limit_just_inside_and_outside(inside, outside, reason):
    assert verdict(certificate(*inside)).startswith("verified")
    assert verdict(certificate(*outside)).startswith("over-limit")
    assert verdict(certificate(*outside)).endswith(reason)


def test_the_steps_are_counted_before_any_is_taken(monkeypatch):
    assert verdict(certificate("1/x", 1, covering=grid("x" * 18))).endswith("10,000,000 steps")
    needed = 64 * (40 + 2 + 10 * 7)
    monkeypatch.setattr(limits, "MAX_APPROXIMATION_STEPS", needed)
    assert verdict(ARCH).startswith("verified")
    monkeypatch.setattr(limits, "MAX_APPROXIMATION_STEPS", needed - 1)
    assert verdict(ARCH).startswith("over-limit: evidence.covering")


def test_a_power_costs_four_operations(monkeypatch):
    needed = 40 + 1 + 10 * (3 + 2 * 4)
    powers = certificate("(x^2)**3", 2)
    assert_limit(
        monkeypatch, "MAX_APPROXIMATION_STEPS", needed, powers, "evidence.covering", "steps"
    )


def test_the_deepest_nesting_does_not_overflow_the_stack():
    assert verdict(certificate("(" * 500, 1)).endswith("expected an operand, found the end")


def test_without_arb_there_is_no_verdict_on_the_claim(monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    for name in "feedforward.error_rules", "feedforward.errors":
        monkeypatch.delitem(sys.modules, f"cacsym.check.{name}", raising=False)
    assert verdict(ARCH) == (
        "unreadable: evidence: this is checked with Arb; install python-flint to verify it"
    )
