"""Sparse weights: the same claims and digests as in the other forms."""

import hashlib

import pytest

from tests.formal.agreement import assert_agreement
from tests.formal.test_random import claims
from tests.support.builder import column, conv, pair, pool, rank, row
from tests.support.forgery import changed
from tests.support.random_trees import LOSSLESS, Trees


def nonzeros(line):
    return " ".join(f"{j}:{x}" for j, x in enumerate(line.split()) if x != "0")


def sparse(certificate):
    """With each decimal matrix in the sparse form."""
    matrices = [
        {
            "denominator": matrix["denominator"],
            "shape": [len(matrix["rows"]), len(matrix["rows"][0].split())],
            "nonzeros": list(map(nonzeros, matrix["rows"])),
        }
        for matrix in certificate["evidence"]["weights"]
    ]
    return changed(certificate, "evidence.weights", matrices)


SPARSE = sparse(rank(pair([[1, 0, -2, 0], [0, 0, 0, 0]]), 2, given=True))


@pytest.mark.parametrize("rule", ["evaluation", "positivity"])
def test_the_form_does_not_change_the_answer(rule, lean):
    trees = Trees(0)
    trees.weights = (-1, 0, 0, *[1, 2, 3] * 2)
    trees.on_convolutions = LOSSLESS if rule == "evaluation" else []
    decimal = list(claims(trees.cases(40, rule=rule)))
    copies = list(map(sparse, decimal))
    assert lean(*copies) == lean(*decimal)
    assert len(assert_agreement(lean, copies)) > 10


def test_older_versions_refuse_the_form(lean):
    answers = lean(*(SPARSE | {"version": version} for version in (1, 2, 3)))
    assert [answer.partition(":")[0] for answer in answers] == ["refused", "refused", "proved"]


def test_malformed_rows_are_refused_before_the_digest_is_taken(lean):
    rows = (
        "2:-2 0:1|0:1 0:1|0:1 4:1|0:1 1:0|0:1 1:-0|0:1  2:-2| 0:1|0:1 | |00:1|0:01|0:+1|-1:1|-0:1|"
        "0|0:|:1|0:1:1|0:1,2:-2|0:1.0|0:1\n"
    )
    copies = [changed(SPARSE, "evidence.weights.0.nonzeros.0", text) for text in rows.split("|")]
    copies += [changed(SPARSE, "evidence.weights.0.shape", shape) for shape in ([1, 4], [3, 4])]
    for answer in lean(*copies):
        assert answer.startswith("refused: evidence: weights: item 0: nonzeros: ")


@pytest.mark.parametrize("extra", [0, 1])
def test_past_2_to_the_26_entries_the_digest_is_of_the_nonzeros(extra, lean):
    """There are `rows * (width + 1)` entries: exactly 2^26, or one row more."""
    width, rows = 2**13 - 1, 2**13 + extra
    certificate = rank(conv([[1]], pool(conv([[1]], row(1)), column(1))), 1, given=True)
    certificate["parameters"]["network"] = [
        {"input": width},
        {"conv": [rows, width], "of": 0},
        {"input": rows},
        {"pool": [1, 2]},
        {"conv": [1, rows], "of": 3},
    ]
    for node, step in enumerate(certificate["evidence"]["lower"]["steps"]):
        step["node"] = node
    top = " ".join(["3", *"0" * (rows - 1)])
    certificate["evidence"]["weights"] = [
        {"denominator": "2", "rows": [top]},
        {"denominator": "1", "shape": [rows, width], "nonzeros": ["1:-5", *[""] * (rows - 1)]},
    ]
    zeros = " 0" * (width - 2)
    in_full = f"/2\n{top}\n/1\n0 -5{zeros}\n" + f"0 0{zeros}\n" * (rows - 1)
    texts = in_full, "/2\n0:3\n/1\n1:-5\n" + "\n" * (rows - 1)
    digests = (hashlib.sha256(text.encode()).hexdigest() for text in texts)
    copies = [changed(certificate, "parameters.weights_sha256", sha) for sha in digests]
    assert assert_agreement(lean, copies) == [copies[extra]]
