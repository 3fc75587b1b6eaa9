import json
import re
from fractions import Fraction
from itertools import product

import pytest

from cacsym.errors import InputError, LimitError, NoProofError
from cacsym.feedforward import approximate, fit_cube, fit_line, load_feedforward
from cacsym.feedforward.provers import plan_approximation
from tests.support import reference
from tests.support.forgery import changed, verdict


def error_at(certificate, points):
    network, expression = (
        load_feedforward(certificate),
        certificate.data["parameters"]["expression"],
    )
    return max(
        abs(reference.value(expression, p) - reference.outputs(network, p)[0]) for p in points
    )


def best_error(failure):
    return float(re.search(r"best error proved is (\S+),", str(failure.value))[1])


@pytest.mark.parametrize(
    ("expression", "epsilon", "activation"),
    [
        ("sin(2*pi*x)", "1e-4", "logistic"),
        ("sin(2*pi*x)", "1e-2", "relu"),
        *product(["abs(x - 1/2)", "sqrt(x)"], ["1e-2"], ["logistic", "tanh", "relu"]),
        ("x*y", "1e-2", "logistic"),
        ("exp(-x^2 - y^2)", "1e-2", "tanh"),
        ("min(x, y)", "1e-1", "relu"),
        ("x*y + z", "1e-1", "tanh"),
        *product(["sqrt(1 - x^2)", "sqrt(x - x**2)", "x^(1/2)", "2^x", "-3"], ["1e-2"], ["tanh"]),
        ("log(1 + x)/cos(x) - max(tanh(x), e/9, 0)", "1e-2", "relu"),
        ("log(exp(1000*x))/1000", "1e-2", "relu"),
        ("0*y", "1e-30", "relu"),
    ],
)
def test_the_network_is_as_close_as_claimed(expression, epsilon, activation):
    certificate = approximate(expression, epsilon, activation=activation)
    network = load_feedforward(certificate)
    assert [layer.activation for layer in network.layers] == [activation, "linear"]
    assert int(certificate.claim["units"]) == len(network.layers[0].biases) <= 64
    assert Fraction(certificate.claim["error_at_most"]) == Fraction(epsilon)
    assert (
        certificate.document.parameters
        == plan_approximation(expression, epsilon, activation).parameters
    )
    steps = {1: 37, 2: 7, 3: 3}[network.inputs]
    axis = [Fraction(i, steps) ** 2 for i in range(steps + 1)]
    assert error_at(certificate, product(axis, repeat=network.inputs)) <= float(epsilon)


@pytest.mark.parametrize(
    ("expression", "activation"),
    [("exp(-1e10*(x - 0.3137)^2)", "tanh"), ("max(0, 1 - 1e12*abs(x - 0.3137))", "relu")],
)
def test_a_spike_between_the_samples_is_found_and_fitted(expression, activation):
    certificate = approximate(expression, "0.1", activation=activation)
    assert error_at(certificate, [[Fraction("0.3137")], [Fraction("0.31")]]) <= 0.1


@pytest.mark.parametrize(
    "expression", ["exp(-1e50*(x - 1/3)^2)", "exp(-1e99*((x - 1/3)^2 + (y - 0.7)^2))"]
)
def test_a_spike_too_narrow_to_fit_shows_in_the_best_error(expression):
    with pytest.raises(NoProofError) as failure:
        approximate(expression, "0.1", activation="relu", budget=200_000)
    assert 0.5 <= best_error(failure) < 2


def test_when_the_budget_runs_out_the_best_error_is_reported():
    with pytest.raises(NoProofError, match="the budget of 20,000 steps ran out") as failure:
        approximate("sin(2*pi*x)", "1e-6", budget=20_000)
    assert 1e-6 < best_error(failure) < 0.1
    with pytest.raises(
        NoProofError, match=r"before 1/\(x\*x - x \+ 0.26\) was shown to be defined"
    ):
        approximate("1/(x*x - x + 0.26)", 1, budget=1)


@pytest.mark.parametrize(
    ("module", "limit", "expression", "activation"),
    [
        (fit_line, "MAX_RELU_UNITS", "x^2", "relu"),
        (fit_line, "MAX_SIGMOID_UNITS", "abs(x - 1/2)", "tanh"),
        (fit_cube, "MAX_UNITS", "x*y", "tanh"),
    ],
)
def test_the_limits_on_units(monkeypatch, module, limit, expression, activation):
    units = int(approximate(expression, "0.05", activation=activation).claim["units"])
    monkeypatch.setattr(module, limit, units)
    assert approximate(expression, "0.05", activation=activation).claim["units"] == str(units)
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(NoProofError, match=r"the fit is at its limit.* with 1 unit\."):
        approximate(expression, "0.05", activation=activation)


def test_an_altered_weight_is_rejected():
    data = approximate("sin(2*pi*x)", "1e-2").data
    for path in ("0.weights.0.0", "0.biases.3", "1.weights.0.-1", "1.biases.0"):
        altered = changed(data, f"evidence.network.layers.{path}", "17")
        assert verdict(altered).startswith("rejected: evidence.covering: on the box")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 + 1/x", "1/x is undefined at x = 0: the divisor must not be 0"),
        ("x/x", "x/x is undefined at x = 0"),
        ("x*log(x)", "log(x) is undefined at x = 0: the argument must be positive"),
        ("sqrt(1 - x^2 - y^2)", "undefined at x = 1, y = 1: the argument must not be negative"),
        ("0^0", "0^0 is undefined at x = 0: a base of 0 needs a positive exponent"),
        ("x^x", "x^x is undefined at x = 0"),
        ("(x - 1/2)^-2", "(x - 1/2)^-2 is undefined at x = 1/2"),
        ("(x - 2)^(1/3)", "a negative base needs a constant whole exponent"),
        ("1/(3*x - 1)", "1/(3*x - 1) is undefined or unbounded near x = 0.333333333"),
        ("log(abs(x - pi/4))", "near x = 0.785398163"),
        ("sqrt((x - 0.3)^2 - 1e-20)", "is undefined at x = 0.3000000000"),
        ("exp(exp(999))", "small enough for Arb to bound"),
        ("", "column 1: expected a number, a name or '(', found the end"),
        ("2x", "column 2: expected an operator such as *, found 'x'"),
        ("sin(x", "column 6: expected an operator such as * or a closing ')', found the end"),
        ("x + $", "column 5: expected a number, a name or '(', found '$'"),
        ("x + t", "column 5: expected x, y, z, pi or e, found 't'"),
        ("sin", "write sin(...)"),
        ("tan(x)", "expected a function among abs, sqrt"),
        ("log(x, 2)", "log takes one argument, found 2"),
        ("min(x)", "min takes two or more arguments, found 1"),
        ("print('x')", "column 7"),
        (3, "expected a string, found 3"),
    ],
)
def test_a_bad_expression_is_refused_with_the_place(expression, message):
    with pytest.raises(InputError) as error:
        approximate(expression, "0.1")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("inside", "outside", "message"),
    [
        ({"expression": "-" * 499 + "x"}, {"expression": "-" * 500 + "x"}, "500 characters"),
        ({"expression": "1e-999"}, {"expression": "1e-1000"}, "3 digits in an exponent"),
        ({"expression": "1e100", "epsilon": "1e99"}, {"expression": "2e100"}, r"1e\+100"),
        ({"epsilon": "1e-99"}, {"epsilon": "1e-100"}, "100 digits"),
        ({"budget": 20_000_000}, {"budget": 20_000_001}, "20,000,000 steps"),
    ],
)
def test_each_limit_just_inside_and_outside(inside, outside, message):
    usual = {"expression": "1", "epsilon": 1, "activation": "relu"}
    assert approximate(**usual | inside).claim["units"] == "1"
    with pytest.raises(LimitError, match=message):
        approximate(**usual | outside)


def test_the_command(cli, tmp_path):
    path = tmp_path / "certificate.json"
    done = cli("approximate", "-tanh(x)", "--epsilon", "1/100", "--activation", "tanh", "-o", path)
    assert done.code == 0
    assert done.out.endswith("is within 1/100 of the function -tanh(x) on all of [0,1].\n")
    assert cli("verify", path).code == 0
    assert json.loads(cli("approximate", "x", "--epsilon", "0.1", "-o", "-").out)["claim"]["units"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["x", "--epsilon", "0"], 2, "epsilon: expected a positive number"),
        (["x", "--epsilon", "-1e-3"], 2, "epsilon: expected a positive number"),
        (["x", "--epsilon", "nan"], 2, "epsilon: expected a finite number"),
        (["x", "--epsilon", "1", "--activation", "gelu"], 2, "expected logistic, tanh or relu"),
        (["x", "--epsilon", "1", "--budget", "0"], 2, "budget: expected an integer, at least 1"),
        (["1/x", "--epsilon", "1"], 2, "undefined at x = 0"),
        (["sin(9*x)", "--epsilon", "1e-9", "--budget", "5000"], 1, "The best error proved is"),
    ],
)
def test_a_failure_writes_nothing(cli, tmp_path, arguments, code, message):
    failed = cli("approximate", *arguments, "-o", tmp_path / "certificate.json")
    assert (failed.code, failed.out) == (code, "")
    assert message in failed.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("activation", ["tanh", "logistic", "relu"])
@pytest.mark.parametrize(
    ("expression", "epsilon", "box"),
    [
        ("cos(2*x) + 10^12", "1/1000", None),
        ("cos(2*x) - pi*10^30", "1/1000", None),
        ("(cos(2*x) + 1e20) - 1e20", "1/1000", None),
        ("1 + 1e-20*cos(2*x)", "1e-23", None),
        ("1e90*cos(2*x)", "1e87", None),
        ("cos(2*(x - 10^15))", "1/1000", (10**15, 10**15 + 1)),
    ],
)
def test_offsets_and_scales_cost_no_width(expression, epsilon, box, activation):
    plain = approximate("cos(2*x)", "1/1000", activation=activation)
    moved = approximate(expression, epsilon, activation=activation, box=box)
    assert int(moved.claim["units"]) <= int(plain.claim["units"]) + 2


def test_an_offset_past_the_precision_is_refused():
    with pytest.raises(LimitError, match="128 bits of precision"):
        approximate("cos(2*x) + 10^40", "1/1000")
