from fractions import Fraction

import pytest

from cacsym.check.core.fields import Field, brief
from tests.support.outcomes import refusal


def field(data):
    return Field({"a": data})["a"]


def test_a_place_is_a_path_from_the_top():
    top = Field({"a": [0, {"b": [[1]]}]})
    _, second = top["a"].items()
    [inner] = second["b"].items()
    assert [str(f) for f in (top, top["a"], inner)] == ["the certificate", "a", "a[1].b[0]"]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"a": 1}, "an object"),
        ([0] * 20, str([0] * 20)),
        ([0] * 21, "a list of 21"),
        ([1, []], "a list of 2"),
        ([{}], "a list of 1"),
        ("x" * 98, '"' + "x" * 98 + '"'),
        ("x" * 99, '"' + "x" * 96 + "..."),
        ("\x1b[2J\n\u202e", r'"\u001b[2J\n\u202e"'),
        (None, "null"),
    ],
)
def test_found_values_are_short_and_printable(data, text):
    assert brief(data) == text


@pytest.mark.parametrize(
    ("data", "method", "arguments", "value"),
    [
        (False, "boolean", (), False),
        (1, "integer", (1, 3), 1),
        (3, "integer", (1, 3), 3),
        (2**53, "integer", (0,), 2**53),
        ("b", "choice", ("a", "b"), "b"),
        ("two\nlines", "text", (), "two\nlines"),
        ("0", "rational", (), 0),
        ("-30/80", "rational", (), Fraction(-3, 8)),
        ("9" * 4000 + "/" + "9" * 4000, "rational", (), 1),
        ("2", "natural", (2,), 2),
        (str(2**200), "natural", (2,), 2**200),
        ({"k": [1, True, "1"]}, "equals", ({"k": [1, True, "1"]},), None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_accepted(data, method, arguments, value):
    assert getattr(field(data), method)(*arguments) == value


@pytest.mark.parametrize(
    ("data", "method", "arguments", "reason"),
    [
        (1, "boolean", (), "a: expected true or false, found 1"),
        (0, "integer", (1, 3), "a: expected an integer from 1 to 3, found 0"),
        (4, "integer", (1, 3), "a: expected an integer from 1 to 3, found 4"),
        (True, "integer", (1, 3), "a: expected an integer from 1 to 3, found true"),
        (2.0, "integer", (1, 3), "a: expected an integer from 1 to 3, found 2.0"),
        (
            2**53 + 1,
            "integer",
            (0,),
            f"a: expected an integer from 0 to {2**53}, found {2**53 + 1}",
        ),
        ("c", "choice", ("a", "b"), 'a: expected "a" or "b", found "c"'),
        (1, "text", (), "a: expected a string, found 1"),
        ("ab", "text", ("a", "an a"), 'a: expected an a, found "ab"'),
        ("1", "natural", (2,), 'a: expected a whole number, at least 2, found "1"'),
        ("5/2", "natural", (2,), 'a: expected a whole number, at least 2, found "5/2"'),
        ("ab", "items", (), 'a: expected a list, found "ab"'),
        ([1], "items", (2,), "a: expected a list of 2, found [1]"),
        (["k"], "__getitem__", ("k",), 'a: expected an object, found ["k"]'),
        ({}, "__getitem__", ("k",), 'a: the field "k" is missing'),
        ({"k": 1, "l": 1}, "only", ("k",), 'a: unexpected field "l"'),
        (True, "equals", (1,), "a: expected 1, found true"),
        ([1, 2, 1.0], "equals", ([1, 2, 1],), "a[2]: expected 1, found 1.0"),
        ([1, 2], "equals", ([1],), "a: expected a list of 1, found [1, 2]"),
        ({"k": 2}, "equals", ({"k": 1},), "a.k: expected 1, found 2"),
        ({"k": 1}, "equals", ({},), 'a: unexpected field "k"'),
    ],
)
def test_rejected(data, method, arguments, reason):
    assert refusal(getattr(field(data), method), *arguments) == f"rejected: {reason}"


@pytest.mark.parametrize(
    "text", ["", "-0", "01", "+1", " 1", "1\n", "1_0", "1.5", "1e3", "1/0", "1/-2", "1/2/3", "٣", 1]
)
def test_a_rational_has_one_syntax(text):
    expected = f'rejected: a: expected a rational such as "3/8", found {brief(text)}'
    assert refusal(field(text).rational) == expected


@pytest.mark.parametrize("form", ["{}/1", "1/{}"])
def test_too_many_digits(form):
    found = refusal(field(form.format("9" * 4001)).rational)
    assert found == "over-limit: a: past the checker's limit of 4,000 digits"
