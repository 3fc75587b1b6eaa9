import json

import pytest

from cacsym.check import check_text, limits
from tests.support.forgery import changed, verdict
from tests.support.outcomes import refusal
from tests.support.samples import TINY

TEXT = json.dumps(TINY)
NO_CERTIFICATE = 'not a cacsym certificate: expected an object with the field "version"'


def test_layout_and_the_order_of_fields_do_not_matter():
    assert check_text(f"\r\n{json.dumps(TINY, indent=8, sort_keys=True)} \n") == check_text(TEXT)


def test_a_file_cut_anywhere_is_unreadable():
    for end in range(len(TEXT)):
        assert refusal(check_text, TEXT[:end]).startswith("unreadable: malformed JSON: ")


@pytest.mark.parametrize("key", ["format", "exact", "name", "side", "pick"])
def test_a_duplicate_key_is_unreadable(key):
    text = TEXT.replace(f'"{key}":', f'"{key}": 0, "{key}":', 1)
    assert refusal(check_text, text) == f'unreadable: malformed JSON: duplicate key "{key}"'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (TEXT + TEXT, "malformed JSON: Extra data"),
        (TEXT.replace('"y": 0', '"y": NaN'), "malformed JSON: NaN is not a JSON value"),
        (TEXT.replace('"y": 0', '"y": -Infinity'), "malformed JSON: -Infinity is not a JSON value"),
        (TEXT.replace('"y": 0', '"y": 0, "\\u0079": 0'), 'malformed JSON: duplicate key "y"'),
        (TEXT.replace('"y": 0', '"y": ' + "9" * 5000), "malformed JSON: "),
        ("[" * 100_000, "malformed JSON: nested too deeply"),
        *((text, NO_CERTIFICATE) for text in ("{}", '["version"]', '"version"', "1", "null")),
    ],
    ids=lambda text: text[:30],
)
def test_unreadable(text, reason):
    assert refusal(check_text, text).startswith(f"unreadable: {reason}")


@pytest.mark.parametrize("version", [0, 4, "1", 1.0, True, None])
def test_an_unknown_version_is_unreadable_whatever_else_it_has(version):
    assert verdict({"version": version, "proof": []}) == (
        f"unreadable: version: this release reads version 1 or 2 or 3, found {json.dumps(version)}"
    )


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("format", "cacsym-network", 'format: expected "cacsym-certificate", found'),
        ("kind", "reading", 'kind: expected "capacity" or "rank" or "precision" or'),
        ("kind", "capacity", 'parameters: unexpected field "rows"'),
        ("date", "today", 'the certificate: unexpected field "date"'),
        ("claim", ..., 'the certificate: the field "claim" is missing'),
        ("lemmas", ..., 'the certificate: the field "lemmas" is missing'),
    ],
)
def test_rejected(path, value, reason):
    assert verdict(changed(TINY, path, value)).startswith(f"rejected: {reason}")


@pytest.mark.parametrize(("name", "needed"), [("MAX_BYTES", 23), ("MAX_VALUES", 7)])
def test_the_limits_just_inside_and_outside(monkeypatch, name, needed):
    text = '[1, {"X": 2}, [3], "X"]'
    monkeypatch.setattr(limits, name, needed)
    assert refusal(check_text, text) == f"unreadable: {NO_CERTIFICATE}"
    monkeypatch.setattr(limits, name, needed - 1)
    assert refusal(check_text, text) == (
        f"over-limit: past the limit of {limits.MAX_BYTES:,} bytes "
        f"and {limits.MAX_VALUES:,} JSON values"
    )
