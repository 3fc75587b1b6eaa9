"""The AFP's case: a certificate that names the AFP's lemmas must use the AFP's witness."""

from dataclasses import replace

import pytest

from cacsym.check.arguments.evaluation import witnesses
from tests.support.builder import capacity, column, conv, fundamental, model, named, pool, row
from tests.support.forgery import changed, verdict
from tests.support.literal import is_true
from tests.support.outcomes import verified

RS = [1, 2, 2, 2, 2]
NOTES = "the AFP's witness has close [1, 1] in layer 1, and no other note"
WHOLE = "evidence.lower: the AFP's witness is evaluated whole, upwards and over the integers"


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    "rs", [[1, 1, 1], [2, 3, 3], [2, 3, 2, 2], [1, 1, 2, 3], [3, 2, 3, 2], [1, 2, 1, 2], RS]
)
def test_the_theorem_holds(rs, shared):
    certificate = fundamental(rs, shared=shared, y=rs[0] - 1)
    assert verified(certificate)
    assert is_true(certificate)


def test_the_most_inputs():
    rs = [1, *[2] * 129]
    assert verdict(fundamental(rs)) == (
        f"verified: For almost all weights, a shallow network needs width at least 2^{2**127} to "
        f"compute output 0 of the network of depth 128 and width 2 ({2**128} inputs, unshared "
        f"weights). For those weights, an unshared shallow network needs exactly 2^{2**127}."
    )


def test_the_afps_case_must_have_its_chain():
    certificate = capacity(model(RS), 16, 16, rs=RS, partition="even")
    assert verdict(certificate) == 'rejected: evidence: the field "polynomial" is missing'


@pytest.mark.parametrize(
    ("layer", "matrix", "bound", "reason"),
    [
        (0, [[1, 0], [0, 1]], 16, "id_matrix in layer 0"),
        (0, named("all1", 2, 2), 1, "id_matrix in layer 0"),
        (1, named("copy_first", 2, 2), 1, "all1_matrix in layer 1"),
        (2, named("all1", 2, 2), 16, "copy_first_matrix in layer 2"),
        (3, named("id", 1, 2), 16, "copy_first_matrix in layer 3"),
    ],
)
def test_another_witness(layer, matrix, bound, reason):
    found = verdict(fundamental(RS, model(RS, matrices={layer: matrix}), bound))
    assert found.startswith("rejected: evidence.lower.steps[")
    assert found.endswith(f"].matrix: the AFP's witness has {reason}")


@pytest.mark.parametrize(
    ("notes", "options", "reason"),
    [
        ({}, {"partition": "0,2,4,6"}, 'claim.rows: in the AFP\'s case, expected "even"'),
        ({}, {"modulus": 7}, WHOLE),
        ({}, {"rows": [0]}, WHOLE),
        ({}, {"centre": 8}, WHOLE),
        ({1: {}}, {}, f"evidence.lower.steps[5]: {NOTES}"),
        ({1: {"close": [2, 2]}}, {}, f"evidence.lower.steps[5]: {NOTES}"),
        ({0: {"basis": True}}, {}, f"evidence.lower.steps[1]: {NOTES}"),
        ({2: {"close": [1, 1]}}, {}, f"evidence.lower.steps[7]: {NOTES}"),
    ],
)
def test_another_evaluation(notes, options, reason):
    assert verdict(fundamental(RS, model(RS, notes=notes), **options)) == f"rejected: {reason}"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("id_matrix", ".steps[5]: the factor is not the identity of size 2"),
        ("copy_first_matrix", ": the witness's submatrix is not the identity"),
    ],
)
def test_the_witness_is_really_evaluated(monkeypatch, name, reason):
    """Were the checker wrong about a named matrix, the AFP's lemmas would not check."""
    read = witnesses._named

    def doubled(*arguments):
        matrix = read(*arguments)
        rows = [[(j, 2 * x) for j, x in entries] for entries in matrix.make_rows()]
        return replace(matrix, make_rows=lambda: rows) if matrix.name == name else matrix

    monkeypatch.setattr(witnesses, "_named", doubled)
    assert verdict(fundamental(RS)) == f"rejected: evidence.lower{reason}"


def test_the_odd_inputs_are_not_the_rows():
    halves = (conv(named("id", 2, 2), side(2)) for side in (column, row))
    tree = conv(named("all1", 1, 2), pool(*halves), close=[1, 1])
    assert verdict(fundamental([1, 2, 2], tree, partition="1")).startswith("rejected: claim.rows")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("form", "determinant"),
        ("size", "15"),
        ("degree", "16"),
        ("variables", "14"),
        ("value_at_witness", "0"),
        ("determinant_power", "16"),
        ("layers.0.positions", "4"),
        ("layers.2.shape.1", 1),
        ("layers.3.shape.0", 2),
    ],
)
def test_another_polynomial(path, value):
    found = verdict(changed(fundamental(RS), f"evidence.polynomial.{path}", value))
    assert found.startswith(f"rejected: evidence.polynomial.{path.split('.')[0]}")


def test_a_wide_first_layer_has_no_product_form():
    assert verdict(changed(fundamental([1, 3, 2]), "evidence.polynomial.form", "product")) == (
        'rejected: evidence.polynomial.form: expected "determinant", found "product"'
    )
    assert verdict(
        changed(fundamental([1, 3, 2]), "evidence.polynomial.determinant_power", "1")
    ) == ('rejected: evidence.polynomial: unexpected field "determinant_power"')
