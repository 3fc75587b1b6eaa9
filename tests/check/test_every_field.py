"""Change, remove or add any one field: the result is refused, or it is true."""

import json
import re
from pathlib import Path

import pytest

from tests.support.corruptions import VOCABULARY, WORDS, fields, neighbours, role
from tests.support.forgery import changed, paths, verdict
from tests.support.literal import is_true
from tests.support.samples import SAMPLES, SCHEMA

ROOT = Path(__file__).parents[2]
PLACE = r"rejected: (the certificate|[a-z]+|(parameters|claim|lemmas|evidence)[\w.\[\]]*): \S"
each_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def place(path):
    return re.sub(r"\.(\d+)", r"[\1]", path)


for _sample in SAMPLES.values():
    for _path, _value in fields(_sample):
        if isinstance(_value, str) and _value[:1].isalpha():
            WORDS.setdefault(_path.rpartition(".")[2], set()).add(_value)


def assert_refused_or_true(sample, path, value):
    copy = changed(sample, path, value)
    found = verdict(copy)
    if found.startswith("verified"):
        assert is_true(copy), (path, value)
        assert copy["claim"].keys() == sample["claim"].keys(), (path, value)
        assert copy["evidence"].keys() == sample["evidence"].keys(), (path, value)
        assert SCHEMA.is_valid(copy), (path, value)
    else:
        assert re.match(f"unreadable|{PLACE}" if path == "version" else PLACE, found), (path, value)


@each_sample
def test_the_sample_is_verified_and_true(sample):
    assert verdict(sample).startswith("verified")
    assert is_true(sample)
    SCHEMA.validate(sample)


@each_sample
def test_the_literal_computation_sees_a_false_claim(sample):
    for key in {"rank_at_least", "width_at_least", "distance_at_least", "pieces"} & set(
        sample["claim"]
    ):
        assert not is_true(changed(sample, f"claim.{key}", "6"))
    for key in filter(lambda key: key.endswith("_at_most"), sample["claim"]):
        assert sample["claim"][key] == "0" or not is_true(changed(sample, f"claim.{key}", "1/5"))


@each_sample
def test_each_field_changed(sample):
    for path, value in fields(sample):
        for other in neighbours(path, value):
            assert_refused_or_true(sample, path, other)


@each_sample
def test_each_field_removed(sample):
    for path, _ in fields(sample):
        assert_refused_or_true(sample, path, ...)


@each_sample
def test_each_known_field_added(sample):
    for path, value in fields(sample):
        if isinstance(value, dict):
            for key, entry in VOCABULARY[role(path)].items():
                if key not in value:
                    assert_refused_or_true(sample, f"{path}.{key}", entry)


@each_sample
def test_an_unknown_field_is_rejected_anywhere(sample):
    for path, value in [*fields(sample), ("lemmas.0", {})]:
        if isinstance(value, dict):
            found = verdict(changed(sample, f"{path}.note", "1"))
            assert found == f'rejected: {place(path)}: unexpected field "note"'


@each_sample
def test_a_value_of_the_wrong_type_is_rejected_at_its_own_place(sample):
    for path, value in fields(sample):
        lookalike = {bool: int, int: float, str: lambda text: [text]}.get(type(value), str)(value)
        if path != "version":
            found = verdict(changed(sample, path, lookalike))
            assert found.startswith(f"rejected: {place(path)}: expected "), path


#: For each lemma, the shortest sample that has it, and its place there.
LEMMAS = {
    lemma["name"]: (sample, i)
    for sample in sorted(SAMPLES.values(), key=lambda sample: -len(json.dumps(sample)))
    for i, lemma in enumerate(sample["lemmas"])
}
each_lemma = pytest.mark.parametrize(("sample", "i"), LEMMAS.values(), ids=LEMMAS)


@each_lemma
def test_each_lemma_dropped_or_repeated(sample, i):
    lemmas = sample["lemmas"]
    found = verdict(changed(sample, f"lemmas.{i}", ...))
    assert found == f"rejected: lemmas: the lemma {lemmas[i]['name']} is missing"
    found = verdict(changed(sample, "lemmas", [*lemmas, lemmas[i]]))
    assert found.startswith(f"rejected: lemmas: expected a list of {len(lemmas)},")


@each_lemma
def test_each_field_of_a_lemma_changed_or_removed(sample, i):
    for path, value in paths(sample["lemmas"][i], f"lemmas.{i}."):
        others = [value + "."] if isinstance(value, str) else []
        if isinstance(value, list):
            others = [[*value, "dims_A"]]
        for other in (..., *others):
            assert verdict(changed(sample, path, other)).startswith("rejected: lemmas"), path


@each_lemma
def test_each_number_in_a_lemma_changed(sample, i):
    text = sample["lemmas"][i]["statement"]
    for number in re.finditer(r"(?<![-^\d])\d+", text):
        false = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
        found = verdict(changed(sample, f"lemmas.{i}.statement", false))
        assert found.startswith(f"rejected: lemmas[{i}].statement: expected") or (
            text[number.end() :].startswith("^0")
        )


def test_the_committed_certificates_fit_the_schema():
    SCHEMA.check_schema(SCHEMA.schema)
    files = sorted((ROOT / "certificates").rglob("*.json"))
    assert files
    for file in files:
        SCHEMA.validate(json.loads(file.read_text()))
