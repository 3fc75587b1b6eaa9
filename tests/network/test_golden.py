"""Sixteen parameter sets, with every value from a literal transcription of the AFP."""

import json
from fractions import Fraction
from pathlib import Path

import flint
import pytest
import sympy

from cacsym import network as afp

GOLDEN = json.loads((Path(__file__).parents[1] / "data" / "golden.json").read_text())
CONSTANTS = flint.fmpq_mpoly_ctx.get(("t",))
RINGS = [int, Fraction, flint.fmpq, CONSTANTS.constant, sympy.Integer]


@pytest.fixture(params=GOLDEN, ids=lambda case: f"{case['rs']}-{case['shared_weights']}")
def case(request):
    return request.param


def test_parameters_and_witness(case):
    rs, shared = case["rs"], case["shared_weights"]
    model = afp.deep_model(rs)
    assert afp.count_weights(shared, model) == case["weight_space_dim"]
    assert (afp.r(rs), afp.N_half(rs)) == (case["r"], case["N_half"])
    assert afp.rows_with_1(rs) == case["rows_with_1"]
    assert afp.extract_weights(shared, afp.witness(rs)) == case["witness_weights"]
    assert afp.insert_weights(shared, model, case["witness_weights"]) == afp.witness(rs)
    assert afp.remove_weights(afp.witness(rs)) == model != afp.witness(rs)


@pytest.mark.parametrize("ring", RINGS)
def test_values_in_every_ring(case, ring):
    weights = [ring(w) for w in case["weights"]]
    net = afp.insert_weights(case["shared_weights"], afp.deep_model(case["rs"]), weights)
    assert afp.extract_weights(case["shared_weights"], net) == weights
    assert afp.evaluate_net(net, case["inputs"]) == case["evaluate_net"]
    matrix = afp.matricize(range(0, net.inputs, 2), afp.tensors_from_net(net)[case["y"]])
    assert matrix == case["matricization"]


def test_determinant(case):
    minor = afp.submatrix(case["matricization"], case["rows_with_1"], case["rows_with_1"])
    assert flint.fmpz_mat(minor).det() == int(case["polynomial_f"])
