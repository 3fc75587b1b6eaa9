"""The answer comes first, in one line that fits and is true as it stands."""

import re
import shutil
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

import cacsym
from cacsym.kinds import answer
from cacsym.kinds.numbers import DOWN, UP, log2, percent, significant
from cacsym.powers import Powers
from tests.report.samples import ROUNDED, SAMPLES, TRAINED, sample

numbers = st.lists(st.tuples(st.integers(1, 1000), st.integers(-40, 40)), max_size=3).map(Powers)


@given(numbers)
@example(Powers([(3, 50), (9, -25)]))
@example(Powers.of(Fraction(10**70 - 1, 10**70)))
def test_numbers_are_rounded_outwards_and_not_far(number):
    value = number.fraction()
    low, high = (Fraction(significant(number, way)) for way in (DOWN, UP))
    assert 0.989 * value <= low <= value <= high <= 1.011 * value
    low, high = (Fraction(percent(number, way)[:-1]) / 100 for way in (DOWN, UP))
    assert 0.89 * value <= low <= value <= high <= 1.11 * value


@given(st.integers(2, 10**6), st.integers(1, 300))
@example(2**64 - 1, 1)
@example(2**400 + 1, 1)
def test_a_logarithm_is_rounded_outwards(base, exponent):
    low, high = (int(10 * Fraction(log2(Powers.of(base, exponent), way))) for way in (DOWN, UP))
    assert 2**low <= base ** (10 * exponent) <= 2**high <= 2 ** (low + 2)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_line_fits_and_has_its_scope(name):
    document = sample(name).document
    line = answer(document).words
    assert len(line) <= 100
    assert ("for almost all weights" in line) == (document.claim.scope == "almost-all-weights")


@pytest.mark.parametrize(
    "name",
    [
        *("figure-2", "bridge", "against-depth", "within-width", "within-rank", "against-chain"),
        *("against-tree", "edges", "edges-within", "nats-width", "nats-rank", "precision"),
    ],
)
def test_the_line_fits_with_the_longest_numbers(name):
    document = sample(name).document
    long = {"at_least": Powers([(97, 2**62), (101, 2**61)]), "at_most": Powers.of(1009, 2**63)}
    bounds = {
        field: bound
        for field in document.claim.__struct_fields__
        for end, bound in long.items()
        if field in (f"width_{end}", f"rank_{end}")
    }
    asked = {
        key: Fraction(123456789, 10**20 + 1)
        for key in ("epsilon", "nats")
        if getattr(document.parameters, key, None)
    }
    claim, parameters = replace(document.claim, **bounds), replace(document.parameters, **asked)
    document = replace(document, claim=claim, parameters=parameters)
    line = answer(document).words
    assert max(len(line), len(answer(document, generic=True).words)) <= 100
    assert "2^(4.57e19)" in line
    assert not re.search(r"%|\d nat", line)  # a rounded error would make another claim


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("certify 1,2,3,2", "for almost all weights: 4 <= unshared shallow width <= 8"),
        (
            "certify --inputs 65536 --width 100",
            "for almost all weights: unshared shallow width = 100^32768 "
            "(log2 217705.8 to 217705.9)",
        ),
        (
            "certify 1,2,4,4,2 --against-depth 2",
            "for almost all weights: r_1 >= 16 in a depth-2 network that pools consecutive blocks "
            "of 2",
        ),
        ("rank 1,2,2 --rows even", "for almost all weights: matricization rank = 2"),
        ("precision 1,2,2 --bits 1", "vacuous: the exceptions may fill a grid of 1-bit weights"),
        ("approximate x*y --epsilon 1/3", "largest error <= 1/3 on [0,1]^2 with hidden width 1"),
    ],
)
def test_the_line_and_then_the_verified_sentence(command, line, cli, tmp_path):
    printed = cli(*command.split(), "-o", tmp_path / "c.json").out.splitlines()
    assert printed[:2] == [line, cacsym.Certificate.load(tmp_path / "c.json").statement]
    assert len(set(printed)) == len(printed)


def test_the_line_is_that_of_the_table_of_build(cli, tmp_path):
    manifest = tmp_path / "sweep.toml"
    manifest.write_text("[[set]]\ninputs = 64\nwidth = 3")
    line = cli("certify", "--inputs", 64, "--width", 3).out.splitlines()[0]
    assert f"{line}\n" in cli("build", manifest, "--jobs", 1).out


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("full.json", "half.json", "half.json against full.json"),
        ("a/m.json", "b/m.json", "b/m.json against a/m.json"),
        ("full.json", "two\nlines.json", r"two\nlines.json against full.json"),
        ("f" * 28 + ".json", "h" * 28 + ".json", f"{'h' * 28} against {'f' * 28}"),
        ("f" * 60 + ".json", "half.json", "for given weights, B against A"),
    ],
)
def test_a_distance_is_a_percentage_with_names(first, second, names, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source, name in (TRAINED, first), (ROUNDED, second):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(source, name)
    line = cli("distance", first, second).out.splitlines()[0]
    assert re.fullmatch(f"{re.escape(names)}: (relative )?Frobenius error 0.97% to 0.98%", line)
