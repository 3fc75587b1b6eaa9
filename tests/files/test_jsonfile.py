import json
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import partial

import flint
import numpy
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from cacsym import InputError, LimitError
from cacsym.files import disk, jsonfile
from cacsym.files.jsonfile import parse_json, read_json
from cacsym.files.numbers import MAX_DIGITS, to_rational

DEEP = 12_000
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\[]{},:é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a]", max_size=2), inner),
    max_leaves=8,
)


def outcome(read, text):
    try:
        return repr(read(text))
    except ValueError:
        return "refused"


def distinct(pairs):
    if len(dict(pairs)) < len(pairs):
        raise ValueError
    return dict(pairs)


OURS = partial(parse_json, name="x")
PYTHONS = partial(json.loads, parse_float=Decimal, object_pairs_hook=distinct)


@settings(max_examples=300)
@given(VALUES, st.sampled_from([None, 1]), st.integers(0, 40), st.text('[]{},:" 1.e', max_size=2))
def test_json_means_what_it_means_to_python(value, indent, at, damage):
    whole = json.dumps(value, indent=indent)
    for text in whole, whole[:at], whole[:at] + damage + whole[at + 1 :], whole + ' "open':
        with suppress(LimitError, InvalidOperation):
            assert outcome(OURS, text) == outcome(PYTHONS, text)


def test_any_depth_is_read():
    document = parse_json('{"a": [' * DEEP + "0.1" + "]}" * DEEP, "x")
    for _ in range(DEEP):
        [document] = document["a"]
    assert document == Decimal("0.1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "x").write_bytes('{"é":\r\n[1e-3]}'.encode(encoding))
    assert read_json(tmp_path / "x") == {"é": [Decimal("0.001")]}


def test_no_character_is_replaced(data):
    with pytest.raises(InputError, match=r"line 1: the byte 0xE9 is not UTF-8 .* save the file as"):
        read_json(data / "faults/arrays/cp1252.json")
    names = ["\U0001f600", "\\ud800"]
    assert parse_json(json.dumps(names), "x") == names


@pytest.mark.parametrize("depth", [0, DEEP])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"W0": [[1, NaN]]}', r"W0\[0\]\[1\]: expected a finite number, found NaN"),
        ("[1, -Infinity]", r"\[1\]: expected a finite number, found -Infinity"),
        ('{"a": {"b": 1, "b": 1}}', 'a: duplicate key "b"'),
        ("[1,\n 2 3]", "line 2: not valid JSON near .*2 3"),
        *((f'["{"é" * 40}"{gap} 3]', 'not valid JSON near "é.*: after array') for gap in ("", " ")),
        *((text, "remove the comma before") for text in ("[1, 2,]", '{"a": 1,\n}')),
        ("[1, 2", "the file ends too early"),
        ('[\n"\\ud800 and"]', r"line 2: .*\\ud800 is half a character"),
    ],
)
def test_faults_are_named_with_their_place(text, message, depth):
    with pytest.raises(InputError, match=message) as error:
        parse_json("[" * depth + text + "]" * depth, "x")
    assert len(str(error.value)) < 150


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("9" * MAX_DIGITS, "1" + "0" * MAX_DIGITS),
        (f"1e{MAX_DIGITS - 1}", f"1e{MAX_DIGITS}"),
        (f"1e-{MAX_DIGITS - 1}", f"1e-{MAX_DIGITS}"),
        ("1e9", "1e999999999"),
        ("1e-9", "1e-" + "9" * 50),
    ],
    ids=range(5),
)
def test_the_limit_on_digits(inside, outside):
    assert parse_json(inside, "x") == to_rational(inside, "x") == Fraction(inside)
    for read in to_rational, lambda text, name: to_rational(parse_json(text, name), name):
        with pytest.raises(LimitError, match="4,000 digits"):
            read(outside, "x")


def test_the_limits_on_files(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonfile, "MAX_NESTING", DEEP)
    assert len(parse_json("[" * DEEP + "]" * DEEP, "x")) == 1
    with pytest.raises(LimitError, match="nesting"):
        parse_json("[" * DEEP + "[]" + "]" * DEEP, "x")
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 3)
    (path := tmp_path / "x").write_text("123")
    assert read_json(path) == 123
    path.write_text("1234")
    with pytest.raises(LimitError, match="3 bytes"):
        read_json(path)


@pytest.mark.parametrize(
    "value",
    [
        *["0.375", " +3/8 ", "375e-3", ".375", "6 / 16", Decimal("0.375"), Fraction(3, 8), 0.375],
        *[numpy.float16(0.375), numpy.longdouble(0.375), numpy.array(0.375)],
        *[flint.fmpq(3, 8), sympy.Rational(3, 8)],
    ],
)
def test_numbers(value):
    assert to_rational(value, "x") == Fraction(3, 8)


@pytest.mark.parametrize(
    "value",
    [
        *["", "1_0", "1/0", "0x10", "1,5", "nan", "٣", "1/2/3", True, None, [1], 1j],
        *[float("inf"), Decimal("NaN"), numpy.True_, sympy.sqrt(2)],
    ],
)
def test_what_is_not_a_number(value):
    with pytest.raises(InputError, match=r"^here: expected"):
        to_rational(value, "here")


def test_the_limit_on_lists_and_objects(monkeypatch):
    monkeypatch.setattr(jsonfile, "MAX_CONTAINERS", 3)
    assert parse_json("[[], {}]", "x") == [[], {}]
    with pytest.raises(LimitError, match="3 lists and objects"):
        parse_json("[[], {}, {}]", "x")
