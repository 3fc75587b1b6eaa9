import hashlib

import pytest

from cacsym.check.arguments.evaluation.witnesses import read_witness
from cacsym.check.core.fields import Field
from cacsym.check.engine.matrices import seeded_rows
from tests.support import builder
from tests.support.outcomes import past, refusal
from tests.support.readers import dense, weights


def witness(*entries):
    return read_witness(Field({"m": list(entries)})["m"])


def sparse(distinct, pick):
    return {"shape": [3, 2], "distinct": distinct, "pick": pick}


@pytest.mark.parametrize(
    ("entry", "rows"),
    [
        (builder.named("id", 3, 2), [[1, 0], [0, 1], [0, 0]]),
        (builder.named("id", 2, 3), [[1, 0, 0], [0, 1, 0]]),
        (builder.named("all1", 2, 3), [[1, 1, 1], [1, 1, 1]]),
        (builder.named("copy_first", 2, 3), [[1, 0, 0], [1, 0, 0]]),
        (builder.named("copy_first", 1, 1), [[1]]),
        (sparse([], []), [[0, 0]] * 3),
        (sparse([[[1, 5]], [[1, -1], [0, 2]]], [1, 0, 1]), [[2, -1], [0, 5], [2, -1]]),
        (sparse([[[0, 2**53], [1, -(2**53)]]], [0]), [[2**53, -(2**53)], [0, 0], [0, 0]]),
    ],
)
def test_a_witness_matrix(entry, rows):
    assert [*map(dense, witness(entry))] == [rows]


@pytest.mark.parametrize("seed", [0, 12])
def test_a_seeded_matrix_is_as_specified(seed):
    stream = hashlib.shake_256(b"%d" % seed).digest(24)
    words = [int.from_bytes(stream[i + 1 : i + 4], "little") for i in range(0, 24, 4)]
    assert [*map(dense, witness(builder.seeded(seed, 2, 3)))] == [[words[:3], words[3:]]]
    assert [*seeded_rows(seed, 6, 1)] == [[(0, word)] for word in words]


PICK = "m[1].pick: expected at most 3 entries, which name every distinct row, found"


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (builder.named("id", 0, 2), "m[1].shape[0]: expected an integer from 1 to"),
        ({"shape": [2, 2, 2], "seed": 0}, "m[1].shape: expected a list of 2"),
        (builder.named("eye", 2, 2), 'm[1].name: expected "id_matrix" or "all1_matrix" or'),
        (builder.seeded(-1, 2, 2), "m[1].seed: expected an integer from 0 to"),
        (builder.seeded(1, 2, 2) | {"name": "id_matrix"}, 'm[1]: unexpected field "name"'),
        (builder.named("id", 2, 2) | {"pick": []}, 'm[1]: unexpected field "pick"'),
        ({"shape": [2, 2]}, 'm[1]: the field "distinct" is missing'),
        (sparse([[[2, 1]]], [0]), "m[1].distinct[0][0][0]: expected an integer from 0 to 1,"),
        (sparse([[[-1, 1]]], [0]), "m[1].distinct[0][0][0]: expected an integer from 0 to 1,"),
        (sparse([[[0, -(2**53) - 1]]], [0]), "m[1].distinct[0][0][1]: expected an integer"),
        (sparse([[[0]]], [0]), "m[1].distinct[0][0]: expected a list of 2"),
        (sparse([[], [], [[0, 1], [0, 1]]], [0, 1, 2]), "m[1].distinct[2]: a column occurs twice"),
        (sparse([[]], [0, 1]), "m[1].pick[1]: expected an integer from 0 to 0, found 1"),
        (sparse([[]], [0, -1]), "m[1].pick[1]: expected an integer from 0 to 0, found -1"),
        (sparse([[]], [0, 0, 0, 0]), f"{PICK} [0, 0, 0, 0]"),
        (sparse([[], []], [1, 1]), f"{PICK} [1, 1]"),
    ],
)
def test_a_bad_witness_matrix(entry, reason):
    assert refusal(witness, sparse([], []), entry).startswith(f"rejected: {reason}")


def test_matrices_that_are_short_to_write_are_capped():
    inside = [
        builder.seeded(0, 2**11, 2**12 - 1),
        builder.named("id", 2**10, 2**10),
        sparse([], []),
    ]
    assert len(witness(*inside)) == 3
    found = refusal(witness, *inside, builder.seeded(0, 1, 1))
    assert found == past("m[3]", 2**23, "entries in seeded and named matrices")


def test_given_weights_and_their_digest():
    matrices, digest, *_ = weights(
        {"denominator": "4", "rows": ["1 -2", "0 3"]},
        {"denominator": "1", "rows": ["9" * 4000]},
    )
    assert [*map(dense, matrices)] == [[[1, -2], [0, 3]], [[10**4000 - 1]]]
    assert digest == hashlib.sha256(b"/4\n1 -2\n0 3\n/1\n" + b"9" * 4000 + b"\n").hexdigest()


@pytest.mark.parametrize("text", ["", "1  2", " 1", "1 ", "1\n2", "1 -0", "01 2", "1 2/3", "1 0.5"])
def test_a_row_of_weights_has_one_spelling(text):
    found = refusal(weights, {"denominator": "1", "rows": ["1 2", text]})
    assert found.startswith(
        "rejected: w[0].rows[1]: expected integers with one space between them,"
    )


@pytest.mark.parametrize(
    ("denominator", "rows", "reason"),
    [
        ("0", ["1"], "denominator: expected a whole number, at least 1,"),
        ("-1", ["1"], "denominator: expected a whole number, at least 1,"),
        ("1", [], "rows: expected rows of one length,"),
        ("1", ["1", "1 2", "1 2"], "rows: expected rows of one length,"),
        ("1", ["1 2", "1", "1 2"], "rows: expected rows of one length,"),
        ("1", ["1 2", "1 2", "1 2 3"], "rows: expected rows of one length,"),
    ],
)
def test_a_bad_given_matrix(denominator, rows, reason):
    found = refusal(weights, {"denominator": denominator, "rows": rows})
    assert found.startswith(f"rejected: w[0].{reason}")


@pytest.mark.parametrize("form", ["{}", "-{} 1 1", "1 {} 1", "1 1 -{}"])
def test_the_limit_on_digits(form):
    [matrix], *_ = weights({"denominator": "1", "rows": [form.format("9" * 4000)]})
    assert max(map(abs, dense(matrix)[0])) == 10**4000 - 1
    found = refusal(weights, {"denominator": "1", "rows": [form.format("9" * 4001)]})
    assert found == past("w[0].rows[0]", 4000, "digits")
