"""The small modules that everything else stands on."""

import os
from fractions import Fraction
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cacsym
from cacsym.atomic import write_atomically
from cacsym.powers import Powers

FACTORS = st.lists(st.tuples(st.integers(1, 40), st.integers(-900, 900)), max_size=4)


def value(factors):
    return prod(Fraction(base) ** exponent for base, exponent in factors)


@given(FACTORS, FACTORS)
def test_powers_compare_like_their_values(first, second):
    a, b = value(first), value(second)
    assert (Powers(first) < Powers(second), Powers(first) == Powers(second)) == (a < b, a == b)


def test_powers_that_agree_to_many_digits():
    assert Powers.of(2**200, 2**70) < Powers.of(2**200 + 1, 2**70)
    assert Powers.of(0) < Powers.of(2, -(2**70))


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "a.json"
    write_atomically(target, "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(cacsym.InputError, match="No space left"):
        write_atomically(target, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_atomically(tmp_path / "link", "text")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "text"


def test_a_fault_shows_no_traceback(cli, monkeypatch):
    monkeypatch.setattr("cacsym.claims.capacity.seal_best", None)
    result = cli("certify", "1,2,2")
    assert result.code == 4
    assert len(result.err.splitlines()) == 1


@pytest.mark.parametrize("name", cacsym.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(cacsym, name).__doc__


def test_powers_compare_without_factoring():
    a, b, c = 2**127 - 1, 2**107 - 1, 2**89 - 1
    assert Powers([(a * b, 99), (c, 99)]) == Powers([(a, 99), (b * c, 99)]) < Powers.of(2, 40000)
