"""`certify` for almost all weights."""

import json
from itertools import product

import pytest

from cacsym import CacsymError, Certificate, Network, certify, load_network
from cacsym.bounds.circuits import witness
from cacsym.network import Tensor, deep_model, matricize, reduce_order
from cacsym.network.matrices import RepeatedRows, Shape, copy_first_matrix

AFP_CHAIN = """
    valid_deep_model dims_A dims_A'_pow witness_is_deep_model witness_weights witness_tensor
    witness_matricization card_rows_with_1 witness_submatrix witness_det polyfun_polynomial
    polynomial_p_not_0 matrix_rank_le_cp_rank if_polynomial_0_rank cprank_shallow_model
    tensors_from_net_eqI if_polynomial_0_evaluate lebesgue_mpoly_zero_set
    fundamental_theorem_network_capacity fundamental_theorem_network_capacity_v2
    fundamental_theorem_network_capacity_v3
"""


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("upper", [(1,), (2,), (2, 1), (3, 2, 1, 4)])
def test_the_fundamental_theorem_in_every_corner(shared, upper):
    for r_0, M, y in product((1, 2, 3), (1, 2, 3), range(upper[0])):
        claim = certify(Network(deep_model([*upper, r_0, M]), shared, y)).claim
        assert int(claim["width_at_least"]) == min(r_0, M) ** 2 ** (len(upper) - 1)
        assert claim["exact"] or r_0 > M


def test_the_lemmas_are_the_afps_chain_each_after_those_it_uses():
    lemmas = certify([2, 3, 2, 2]).data["lemmas"]
    names = [lemma["name"] for lemma in lemmas]
    assert {lemma["name"] for lemma in lemmas if "theory" in lemma} == set(AFP_CHAIN.split())
    for i, lemma in enumerate(lemmas):
        assert set(lemma["uses"]) <= set(names[:i])


@pytest.mark.parametrize(
    ("inputs", "bound"), [(65536, "100^32768"), (2**64, f"100^{2**63}"), (2**128, f"100^{2**127}")]
)
def test_size_follows_the_depth(inputs, bound):
    certificate = certify(load_network(inputs=inputs, width=100))
    assert certificate.claim["width_at_least"] == bound
    assert len(certificate.text) < 100_000


def _doubled(rows, columns):
    return RepeatedRows(Shape(rows, columns), (((0, 2), (1, 1)),), (0,) * rows)


@pytest.mark.parametrize(("layer", "wrong"), [(0, copy_first_matrix), (1, _doubled), (2, _doubled)])
def test_a_wrong_witness_gives_no_certificate(monkeypatch, layer, wrong):
    right = witness.witness_matrix
    monkeypatch.setattr(
        witness,
        "witness_matrix",
        lambda l, rows, columns, depth: (
            wrong(rows, columns) if l == layer else right(l, rows, columns, depth)
        ),
    )
    with pytest.raises(CacsymError):
        certify([2, 3, 2, 2])


@pytest.mark.parametrize(("shared", "width"), [(False, "16"), (True, "9")])
def test_sharper_than_the_paper(shared, width):
    certificate = certify(load_network("1,2,4,4,2", shared=shared), against_depth=2)
    assert certificate.claim["width_at_least"] == width
    assert "The paper's bound is 4." in certificate.statement


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("rs", [(1, 9, 30, 7, 5, 2), (2, 3, 2, 9, 9, 3), (1, 50, 50, 50, 50, 3)])
@pytest.mark.parametrize("inputs", [16, 128])
def test_every_depth_meets_the_recurrence(shared, rs, inputs):
    M, *r = reversed(rs)
    e = [min(M, r[0])]
    for l in (1, 2):
        e.append(min(r[l], r[l - 1], e[-1] * (e[-1] + 1) // 2 if shared else e[-1] ** 2))
    for depth in (1, 2, 3):
        claim = certify(load_network(rs, inputs=inputs, shared=shared), against_depth=depth).claim
        assert eval(claim["width_at_least"].replace("^", "**")) == e[depth - 1] ** (inputs >> depth)


def test_reduce_order_keeps_the_blocks_together():
    tensor = Tensor((2, 3, 2, 2), tuple(range(24)))
    by_blocks = matricize({0}, reduce_order(tensor, 2))
    assert sorted(map(sorted, by_blocks)) == sorted(map(sorted, matricize({0, 1}, tensor)))


def test_a_tree_gets_its_partition_named(data):
    network = load_network(data / "region-graphs" / "quad-tree-4x4.json", width=3)
    certificate = certify(network)
    assert certificate.claim["width_at_least"] == "81"
    assert f"rows {certificate.claim['rows']}" in certificate.statement


def test_output_is_the_same_bytes_everywhere(cli, tmp_path):
    written = cli("certify", "[2, 3, 2, 2]", "--y", "1", "-o", tmp_path / "a.json")
    printed = cli("certify", "2,3,2,2", "--y", "1", "-o", "-")
    assert printed.out == (tmp_path / "a.json").read_text()
    assert json.loads(printed.out)["parameters"]["y"] == 1
    assert written.out.splitlines()[1:] == [Certificate.load(tmp_path / "a.json").statement]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("2,3", 2, "output to input"),
        ("2,0,2", 2, "output to input"),
        ("2,3,2 --y 2", 2, "first entry of rs"),
        ("2,3,2 --y -1", 2, "at least 0"),
        ("--inputs 6 --width 2", 2, "power of two"),
        ("1,2,2,2,2 --inputs 4", 2, "at least 8"),
        ("1,2,2,2 --against-depth 2", 2, "below the network's"),
        ("1,2,2,2 --against-depth 0", 2, "at least 1"),
        ("1,2,2 --budget 0", 2, "budget"),
        ("1,2,2 --budget 1281", 3, "1,280"),
        ("1,16385,2", 3, "16,384"),
        ("--inputs 2^129 --width 2", 3, "2^128"),
    ],
)
def test_bad_parameters_write_nothing(cli, tmp_path, arguments, code, words):
    result = cli("certify", *arguments.split(), "-o", tmp_path / "a.json")
    assert (result.code, result.out, list(tmp_path.iterdir())) == (code, "", [])
    assert words in result.err


def test_just_inside_the_limits():
    assert certify([1, 16384, 2], budget=1280).claim["width_at_least"] == "2"
