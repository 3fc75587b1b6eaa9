"""A user's own network, other boxes, and the norms L1, L2 and C1."""

import json
from fractions import Fraction
from itertools import pairwise

import pytest

import cacsym
from cacsym import InputError, NoProofError
from cacsym.feedforward import FeedForward, Layer, approximate, load_feedforward, sawtooth
from tests.support import reference
from tests.support.literal import is_true

DEEP = FeedForward(
    [
        Layer([[2], [-1], [1]], [0, 1, -1], "tanh"),
        Layer([[1, -2, 1], [1, 1, -1]], [0, 0], "logistic"),
        Layer([[3, -1], [1, 1]], [0, 0], "linear"),
    ]
)


@pytest.mark.parametrize("name", ["torch-mlp-1d", "sklearn-mlp-1d", "torch-mlp-2d"])
def test_a_trained_networks_error_is_found_to_one_percent(data, name):
    answers = json.loads((data / "models" / f"{name}.answers.json").read_text())
    certificate = approximate(answers["target"], network=data / "models" / f"{name}.onnx")
    least, most = certificate.claim.error_at_least, certificate.claim.error_at_most
    assert answers["max_error_on_grid"] <= most <= least * Fraction(101, 100)
    point = list(map(Fraction, certificate.data["evidence"]["point"]))
    [output] = reference.outputs(load_feedforward(certificate), point)
    assert abs(output - reference.value(answers["target"], point)) >= reference.real(least)


@pytest.mark.parametrize("norm", ["sup", "L1", "L2", "C1"])
def test_each_norm_of_a_deep_smooth_network_against_quadrature(norm):
    def error(x):
        point = [Fraction(float(x))]
        return reference.outputs(DEEP, point)[1] - reference.value("sin(x)", point)

    values = [error(-1 + 3 * (i + 0.5) / 300) for i in range(300)]
    largest = max(abs(error(x)) for x in (-1, 2, *(i / 50 - 1 for i in range(150))))
    steepest = max(abs(b - a) * 100 for a, b in pairwise(values))
    truth = {
        "sup": largest,
        "C1": max(largest, steepest),
        "L1": sum(map(abs, values)) / 300,
        "L2": (sum(v * v for v in values) / 300) ** 0.5,
    }[norm]
    most = approximate("sin(x)", network=DEEP, y=1, box="-1:2", norm=norm).claim.error_at_most
    assert 0.9999 * truth <= float(most) <= 1.01 * truth


def test_a_network_that_is_the_function_gets_a_tiny_bound():
    claim = approximate("1 - abs(2*x - 1)", network=sawtooth(1)).claim
    assert claim.error_at_least == 0 < claim.error_at_most < 1e-11


def test_with_epsilon_the_bound_is_proved_or_refuted():
    assert approximate("x", "1.1", network=sawtooth(1)).claim["error_at_most"] == "11/10"
    with pytest.raises(NoProofError, match=r"no proof within 0\.9\. .* at least 0\.99\d+ at x = "):
        approximate("x", "0.9", network=sawtooth(1))


@pytest.mark.parametrize(
    ("expression", "options"),
    [
        ("step(x - 0.337)", {"norm": "L2"}),
        ("step(x - 0.337) + x^2", {"norm": "L1"}),
        ("x^2", {"box": "-2:3"}),
        ("log(x)", {"box": [(1, 10)]}),
        ("sqrt((x - 1)*(2 - x))", {"box": (1, 2)}),
    ],
)
def test_a_fitted_relu_network_holds_against_samples(expression, options):
    certificate = approximate(expression, "1/20", activation="relu", **options)
    assert is_true(certificate.data)


@pytest.mark.parametrize(
    ("expression", "options", "ending"),
    [
        ("step(x - 1/3)", {"norm": "L2"}, "in root-mean-square error over [0,1]."),
        ("sin(2*pi*x)", {"norm": "C1"}, "is as close to that function's."),
        ("x + y^2/8", {"norm": "C1"}, "is as close to that function's."),
        ("x*y", {"box": "0:1,-1:1/2"}, "on all of [0,1] x [-1,1/2]."),
    ],
)
def test_a_fitted_smooth_network(expression, options, ending):
    certificate = approximate(expression, 1e-2, **options)
    assert certificate.statement.endswith(ending)
    assert certificate.document.domain in cacsym.explain(certificate)


def test_derivatives_are_fitted_with_the_values():
    """Fitting values alone, ever more closely, ends with 33 units for x*y."""
    assert approximate("x*y", "1/30", norm="C1").claim.units <= 5
    assert approximate("sin(x)", "1/100", norm="C1", box="-4:4").claim.units <= 15


@pytest.mark.parametrize(
    ("expression", "options", "message"),
    [
        ("step(x - 1/3)", {}, r"step\(x - 1/3\) jumps near x = 0.333333333; only --norm L1 and L2"),
        ("x + abs(x - 1/2)", {"norm": "C1"}, r"abs\(x - 1/2\) has none at x = 1/2$"),
        ("sqrt(x)", {"norm": "C1"}, r"sqrt\(x\) has none at x = 0$"),
        ("1/x", {"norm": "L1"}, "1/x is undefined at x = 0"),
        ("log(x)", {"box": "-1:1"}, "undefined at x = -1"),
        ("x", {"norm": "C1", "activation": "relu"}, "needs smooth activations"),
        ("x", {"norm": "C1", "network": sawtooth(1)}, "needs smooth activations"),
        ("x", {"norm": "L3"}, "sup, L1, L2 or C1"),
        ("x", {"box": "1:0"}, "LOW below HIGH"),
        ("x", {"box": "0,1"}, "LOW:HIGH"),
        ("z", {"box": "0:1,0:1"}, "one range, or 3 to 3"),
        ("y", {"network": DEEP}, "needs 2 to 3 of them; found 1"),
        ("x", {"network": DEEP, "box": "0:1,0:1"}, "expected 1 range, found 2"),
        ("x", {"network": DEEP, "y": 2}, "an output from 0 to 1"),
        ("x", {"network": DEEP, "activation": "tanh"}, "yours has its own"),
        ("x", {"network": FeedForward([Layer([[1]], [0], "softmax")])}, "softmax"),
        ("x", {"epsilon": None}, "give --epsilon to fit a network, or --network"),
    ],
)
def test_refused(expression, options, message):
    with pytest.raises(InputError, match=message):
        approximate(expression, **{"epsilon": 0.1} | options)


def test_in_a_manifest(cli, data, tmp_path):
    (tmp_path / "net.onnx").write_bytes((data / "models" / "torch-mlp-2d.onnx").read_bytes())
    (tmp_path / "m.toml").write_text(
        '[[set]]\nkind = "approximation"\nexpression = "x*y"\nnetwork = "net.onnx"\nbox = "-1:1"\n'
        '[[set]]\nkind = "pieces"\nnetwork = "net.onnx"\nfrom = [0, -0.5]\nto = 1\nepsilon = 1e-3\n'
    )
    built = cli("build", tmp_path / "m.toml", "--jobs", 1)
    assert (built.code, "on [-1,1]^2" in built.out) == (0, True), built
    assert "on the segment: width >= 3 within 0.001" in built.out
    assert cli("build", tmp_path / "m.toml", "--check", "--jobs", 1).code == 0
    for file in tmp_path.glob("*.json"):
        assert "<svg" in cli("explain", file, "--format", "html").out
