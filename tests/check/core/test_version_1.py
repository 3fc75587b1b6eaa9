"""A version 1 file is held to its own list of lemmas, and is shown with the corrected ones."""

import json
from pathlib import Path

import pytest

from cacsym.check import check_text
from cacsym.check.core.lemmas import read_toml
from tests.support.builder import digest
from tests.support.forgery import (
    approximation_certificate,
    changed,
    layer,
    verdict,
    with_lemmas,
)
from tests.support.outcomes import edited
from tests.support.samples import SAMPLES

FOLDER = Path(__file__).parents[2] / "frozen" / "v1" / "certificates"
FROZEN = {
    name: json.loads(path.read_text())
    for name in SAMPLES
    if (path := FOLDER / f"{name}.json").exists()
}
each_file = pytest.mark.parametrize("old", FROZEN.values(), ids=FROZEN)


@each_file
def test_both_versions_have_one_proof(old):
    new = with_lemmas(old | {"version": 3})
    assert check_text(json.dumps(old)) == check_text(json.dumps(new))


@each_file
def test_each_lemma_is_required_in_its_old_words(old):
    for i, lemma in enumerate(old["lemmas"]):
        found = verdict(changed(old, f"lemmas.{i}", ...))
        assert found == f"rejected: lemmas: the lemma {lemma['name']} is missing"
        found = verdict(changed(old, f"lemmas.{i}.statement", lemma["statement"] + "."))
        assert found == f'rejected: lemmas[{i}].statement: unexpected text "."'


def test_the_versions_do_not_take_each_others_lemmas():
    name = "capacity-afp-product"
    assert verdict(FROZEN[name] | {"version": 2}).startswith("rejected: lemmas")
    assert verdict(SAMPLES[name] | {"version": 1}).startswith("rejected: lemmas")


def test_version_1_has_no_binary_weights():
    old = FROZEN["rank-evaluation"]
    assert old["parameters"]["weights_sha256"] == digest([{"denominator": "1", "rows": ["1 0 -3"]}])
    binary = {"denominator": "1", "shape": [1, 3], "float16": "ADwAAADC"}
    new = edited(old, {"evidence.weights.0": binary, "version": 3})
    assert verdict(with_lemmas(new)).startswith("verified")
    assert (
        verdict(new | {"version": 1}) == 'rejected: evidence.weights[0]: unexpected field "shape"'
    )


def test_version_1_has_no_step():
    old = FROZEN["approximation"]
    text = json.dumps(old).replace(expression := old["parameters"]["expression"], "{f}")
    assert verdict(json.loads(text.replace("{f}", f"{expression} + 0*abs(x)")))[:8] == "verified"
    assert verdict(json.loads(text.replace("{f}", f"{expression} + 0*step(x)"))) == (
        "rejected: parameters.expression: version 1 has no function step"
    )


def test_version_1_has_no_later_rule(monkeypatch):
    chain = read_toml("version-1")["chains"]["other"]
    monkeypatch.setitem(chain, "listed", [name for name in chain["listed"] if name != "cut_bound"])
    assert verdict(FROZEN["rank-centre"]) == "rejected: version: version 1 has no lemma cut_bound"


@pytest.mark.parametrize(
    ("activation", "epsilon"),
    [("relu", "0.957142863046"), ("tanh", "4.132468242737"), ("logistic", "0.711685402474")],
)
def test_the_tightest_bound_that_release_1_accepts_is_accepted(activation, epsilon):
    """Each is the bound that release 1.0.0 derives, rounded up to 12 places."""
    hidden = layer([["5/7"], ["-13/3"]], ["-1/5", "12/5"], activation)
    layers = [hidden, layer([["9/7", "-1/3"]], ["1/10"], "linear")]
    assert verdict(approximation_certificate("x", epsilon, layers)).startswith("verified")
