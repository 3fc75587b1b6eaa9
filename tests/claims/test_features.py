"""The representational layer: `features`, and networks with Gaussian inputs."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq, fmpq_mat

from cacsym import certify, evaluate, explain, flatten, load_network, rank, save_network
from cacsym.errors import InputError, LimitError, NoProofError
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.features import Gaussians

UNEVEN = Network(
    Conv((1, 2), Pool(Conv((2, 3), Input(3)), Conv((2, 2), Input(2)))), variables=(1, 0)
)
GAUSSIANS = Gaussians(
    ((Fraction(0), Fraction(0)), (Fraction(0), Fraction(1, 3), Fraction(1))),
    ((Fraction(1), Fraction(2)), (Fraction(1),) * 3),
)
SUBJECTS = [UNEVEN, load_network("ai,bi->ab", width=2, sizes="b=3")]


def test_the_claim_is_as_without_them_and_the_sentence_speaks_of_real_inputs():
    plain, featured = (certify([1, 3, 3, 3], features=each) for each in (None, "1, x,x^2"))
    assert featured.claim == plain.claim
    assert featured.statement == plain.statement + (
        " Let each input hold the features 1, x, x^2 at a real number; they are linearly "
        "independent. Then the lower bound holds for computing the function of those real inputs "
        "wherever it is defined, with the same features or any others. The width that suffices "
        "uses the same features."
    )


def test_the_functions_table_on_the_points_has_the_claimed_rank():
    network = load_network("1,2,2,3", weights=[(k * k) % 11 - 5 for k in range(34)])
    certificate = rank(network, "even", features=["1", "abs(x)", "x"])
    points = certificate.document.evidence.points
    pairs = list(product(points, repeat=2))

    def value(*reals):
        exact = Fraction(evaluate(network, [[1, abs(x), x] for x in reals])[0])
        return fmpq(exact.numerator, exact.denominator)

    table = fmpq_mat([[value(a, b, c, d) for b, d in pairs] for a, c in pairs])
    assert table.rank() == certificate.claim.rank_at_least == 3


@pytest.mark.parametrize(
    "features",
    [
        "log(x),sqrt(x),1/x",
        "sin(2*pi*x),sin(4*pi*x),cos(64*pi*x)",
        "max(0,x-1000),max(0,-x-3),x",
        "sqrt(-x),1,exp(x)",
        "1,x,x+1e-40*x^2",
        ",".join(f"x^{k}" for k in range(1, 25)),
    ],
)
def test_points_are_found(features):
    size = len(features.replace("(0,", "").split(","))
    certificate = rank(load_network("ab->ab", input_size=size), "even", features=features)
    assert len(set(certificate.document.evidence.points)) == size


@pytest.mark.parametrize(
    ("features", "error", "reason"),
    [
        ("1,x", InputError, "found 2, but each entry of an input needs one"),
        ("1,x,y", InputError, "feature 3: expected a function of x alone"),
        ("1,,x", InputError, "feature 2, column 1: expected a number"),
        ("1,x,__import__(x)", InputError, "feature 3, column 1: expected a function among"),
        ("1,x,log(-1-x^2)", InputError, "no real number at which all of them are defined"),
        (3, InputError, "features: expected expressions in x"),
        ("1,x,2*x+1", NoProofError, r"2\*x\+1 is a combination of those before it"),
        ("sin(x)^2,cos(x)^2,1", NoProofError, "1 is a combination"),
        ("1,x,1+1e-100*x^2", NoProofError, "no proof that .* or too close to that for 384 bits"),
        ("x-x,1,x", NoProofError, "x-x is 0"),
        (["x"] * 65, LimitError, "the limit is 64"),
    ],
)
def test_unfit_features_are_refused_with_the_reason(features, error, reason):
    with pytest.raises(error, match=reason):
        certify([1, 3, 3], features=features)


@pytest.mark.parametrize("shape", SUBJECTS)
def test_gaussian_inputs_reach_the_file_and_the_sentence(shape, tmp_path):
    network = replace(shape, features=GAUSSIANS)
    save_network(network, tmp_path / "network.json")
    assert load_network(tmp_path / "network.json") == network
    for certificate in certify(network), rank(network, "even"):
        assert "Gaussian densities at a real number" in certificate.statement
        assert "all 5 Gaussians" in explain(certificate, format="text").replace("\n", " ")
    with pytest.raises(InputError, match="has its own"):
        certify(network, features="1,x")


def test_a_report_keeps_the_expressions_as_they_were_typed():
    report = explain(certify([1, 2, 2], features="2*x,x^0.5"), format="markdown")
    assert "features `2*x, x^0.5` at" in report
    assert "Arb's ball arithmetic, in python-flint" in report


def test_the_shallow_twin_keeps_the_gaussians():
    network = load_network(replace(UNEVEN, features=GAUSSIANS), weights=range(12))
    assert flatten(network).features == GAUSSIANS


def test_equal_gaussians_prove_nothing_about_the_function():
    equal = replace(GAUSSIANS, deviations=((Fraction(1),) * 2, GAUSSIANS.deviations[1]))
    with pytest.raises(NoProofError, match="Gaussians 0 and 1 of variable 0 are equal"):
        certify(replace(UNEVEN, features=equal))


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        ([], 'an object with "means" and "deviations"'),
        ({"means": [0], "deviations": [1]}, "a list of numbers for each variable"),
        ({"means": [[0, 1]], "deviations": [[1]]}, "each mean needs one deviation"),
        ({"means": [[0, 1]], "deviations": [[1, 0]]}, "variable 0 has a deviation of 0"),
        ({"means": [[0]], "deviations": [[1]]}, "variable 0 has size 2, but 1 Gaussians"),
        ({"means": [], "deviations": []}, "expected 1 variables, found 0"),
    ],
)
def test_a_faulty_field_in_a_network_file_is_named(features, reason):
    with pytest.raises(InputError, match=f"network: features.*{reason}"):
        load_network({"features": features, "conv": [1, 2], "of": {"input": 2}})


def test_the_commands_and_a_manifest_take_them(cli, tmp_path):
    assert "features 1, x " in cli("certify", "1,2,2", "--features", "1,x").out
    assert "fewest terms" in cli("rank", "1,2,2", "--rows", "even", "--features", "1,x").out
    assert cli("certify", "1,2,2", "--features", "x,2*x").code == 1
    manifest = tmp_path / "parameters.toml"
    manifest.write_text('[[set]]\nname = "a"\nrs = [1, 2, 2]\nfeatures = ["1", "max(x, 0)"]\n')
    assert cli("build", manifest).code == 0
    written = json.loads((tmp_path / "a.json").read_text())
    assert written["parameters"]["features"] == {"functions": ["1", "max(x, 0)"]}
