"""Files of release 1.1.0 must open for good. Add to them, but never edit or regenerate one."""

from fractions import Fraction
from pathlib import Path

import pytest

import cacsym
from cacsym.check.core.lemmas import read_toml
from tests.support import frozen

FROZEN = Path(__file__).with_name("v2")
CERTIFICATES = sorted((FROZEN / "certificates").iterdir())
NETWORKS = FROZEN / "networks"
#: The fields of version 2, and the values that they choose from.
WORDS = """
    activation afp against_depth all1_matrix almost-all-weights approximate-capacity
    approximate-rank approximation argued arrays basis bends bfloat16 biases bits bound box
    cacsym-certificate capacity centre checked claim close column columns contraction conv
    copy_first_matrix covering cut degree denominator determinant determinant_power deviations
    dimension distance distance_at_least distance_at_most distinct entries epsilon error_at_least
    error_at_most evaluation evidence exact except_fraction expression features filters first fixed
    float16 float32 float64 flow for form format frame from functions given-weights grid id_matrix
    index indices input inputs kept kind last layers lean leaves lemmas loss lower matrices matrix
    means modulus name network node none norm of order other paper paper_width_at_least parameters
    paths pick pieces point points polynomial pool positions positivity precision probes product
    purity rank rank_at_least rank_at_most roots row row_tensors rows rs rule seed shallow shape
    shared_weights side size sizes span spectrum statement status steps tensor_network tensors terms
    theorem theory to units upper uses vacuous value_at_witness variables version weights
    weights_sha256 width_at_least width_at_most y
"""


def test_no_file_has_changed():
    frozen.require_unchanged(FROZEN)


@pytest.mark.parametrize("file", CERTIFICATES, ids=lambda file: file.stem)
def test_a_certificate_opens_whole(file, tmp_path):
    frozen.require_opening(file, 2, tmp_path)


def test_the_certificates_have_every_kind_rule_field_and_lemma():
    words = {*WORDS.split(), *read_toml("version-2")["lemmas"]}
    assert words - frozen.words_in(CERTIFICATES) == set()


@pytest.mark.parametrize("suffix", ["json", "safetensors"])
def test_a_tensor_network(suffix):
    network = cacsym.load_network(NETWORKS / f"tensors.{suffix}")
    first = Fraction(1, 4) * (2 * 1 + 3 * 3) * (5 * 1 + 7 * 3)
    second = (2 * 2 + Fraction(3, 2)) * (5 * 2 + Fraction(7, 2))
    assert network.shared
    assert list(cacsym.evaluate(network, [[2, 3], [5, 7]])) == [first - second]


@pytest.mark.parametrize("suffix", ["json", "safetensors"])
def test_a_circuit_with_gaussian_inputs(suffix):
    network = cacsym.load_network(NETWORKS / f"gaussians.{suffix}")
    assert list(cacsym.evaluate(network, [[2, 3], [5, 7]])) == [Fraction(2 * 5 + 3 * 3 * 7, 4)]
    assert cacsym.certify(network).data["parameters"]["features"] == {
        "means": [["0", "1"], ["0", "0"]],
        "deviations": [["1", "1"], ["1", "1/2"]],
    }


def test_a_compact_file_with_every_type_of_matrix():
    network = cacsym.load_network(NETWORKS / "every-type.safetensors")
    low = 5 * (2**20 + 1)
    first, second = 4 * (low + Fraction(7, 2**30)), 3 * low * (2**40 + 1)
    assert list(cacsym.evaluate(network, [[2, 3], [5, 7]])) == [first / 3 + 2 * second]


def test_the_manifest_builds_and_keeps_its_file_names(tmp_path):
    frozen.require_building(FROZEN, tmp_path)
