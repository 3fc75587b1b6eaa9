"""Change, remove or add any one field: the formal checker, alone, proves only what is verified."""

import json
from pathlib import Path

import pytest

import cacsym
from tests.formal.agreement import assert_agreement, is_covered
from tests.support.builder import digest
from tests.support.corruptions import VOCABULARY, fields, neighbours, role
from tests.support.forgery import changed
from tests.support.samples import SAMPLES

FROZEN = Path(__file__).parents[1] / "frozen" / "v1" / "certificates"
COVERED = {name: s for name, s in SAMPLES.items() if is_covered(s)}
COVERED |= {
    name: json.loads((FROZEN / f"{name}.json").read_text("utf-8"))
    for name in ("against-depth-2_shared", "singular-weights")
}
_RING = cacsym.load_network("aij,bjk,ckl,dli->abcd", sizes="a=4,b=2,c=2,d=4,i=2,j=2,k=4,l=2")
COVERED |= {
    "ring-rank": cacsym.rank(_RING, "0,1").data,
    "ring-capacity": cacsym.certify(_RING).data,
}
each_sample = pytest.mark.parametrize("sample", COVERED.values(), ids=COVERED)


def corruptions(sample):
    for path, value in fields(sample):
        if path.partition(".")[0] not in ("parameters", "claim", "evidence"):
            continue
        lookalike = {bool: int, int: float, str: lambda text: [text]}.get(type(value), str)(value)
        for other in (*neighbours(path, value), lookalike, None, ...):
            yield changed(sample, path, other)
        if isinstance(value, dict):
            for key, entry in (VOCABULARY.get(role(path), {}) | {"note": "1"}).items():
                if key not in value:
                    yield changed(sample, f"{path}.{key}", entry)


@each_sample
def test_each_field(sample, lean):
    assert assert_agreement(lean, [sample])
    copies = list(corruptions(sample))
    assert len(assert_agreement(lean, copies)) < len(copies) / 2


@each_sample
def test_a_changed_bound_is_refused(sample, lean):
    """Not only left uncovered."""
    bounds = [key for key in sample["claim"] if key.endswith(("_at_least", "_at_most"))]
    copies = [
        changed(sample, f"claim.{key}", f"{sample['claim'][key]}*{factor}")
        for key in bounds
        for factor in ("2", "2^-1")
    ]
    assert {answer.partition(":")[0] for answer in lean(*copies)} == {"refused"}


def misshapen(weights):
    """A matrix too many or too few; in each matrix, a row or an entry too many, or one long row."""
    yield from ([*weights, weights[-1]], weights[:-1])
    for k, matrix in enumerate(weights):
        *others, last = rows = matrix["rows"]
        for wrong in [*rows, last], [*others, f"{last} 1"], [" ".join(rows)]:
            if wrong != rows:
                yield [*weights[:k], matrix | {"rows": wrong}, *weights[k + 1 :]]


def test_misshapen_weights_are_refused_under_their_own_digest(lean):
    """The theorems read weights as flat lists, so they would hold of these too."""
    circuit = cacsym.load_network([1, 3, 2, 3], weights=range(1, 40))
    against = [cacsym.certify(circuit, against=rival).data for rival in ("self", "chain")]
    copies = [
        changed(
            changed(sample, "evidence.weights", wrong), "parameters.weights_sha256", digest(wrong)
        )
        for sample in (*COVERED.values(), *against)
        if (weights := sample["evidence"].get("weights")) and all("rows" in m for m in weights)
        for wrong in misshapen(weights)
    ]
    assert {copy["kind"] for copy in copies} == {"rank", "capacity", "tree-capacity", "edges"}
    for answer in lean(*copies):
        assert answer.startswith("refused: ")
        assert "digest" not in answer


def test_every_other_sample_is_not_covered(lean):
    others = [sample for name, sample in SAMPLES.items() if name not in COVERED]
    assert {answer.partition(":")[0] for answer in lean(*others)} == {"not-covered"}


@pytest.mark.parametrize(
    ("path", "value"), [("format", "other"), ("version", 0), ("version", 4), ("version", "2")]
)
def test_the_envelope(path, value, lean):
    [answer] = lean(changed(SAMPLES["rank-centre"], path, value))
    assert answer.startswith(f"refused: {path}: expected")


@pytest.mark.parametrize("path", ["evidence.lower.rule", "evidence.upper.rule", "parameters.new"])
def test_what_is_unknown_is_wrong_in_version_1_and_not_covered_later(path, lean):
    copy = changed(SAMPLES["rank-centre"], path, "new")
    first, second = lean(copy | {"version": 1}, copy)
    assert first.startswith("refused: ")
    assert second.startswith("not-covered: ")
