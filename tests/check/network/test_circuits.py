import pytest

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.network.circuits import read_circuit
from tests.support.builder import pair, rank
from tests.support.forgery import changed, verdict
from tests.support.outcomes import past, refusal

TWO = [{"input": 2}, {"pool": [0, 0]}]
THREE = [*TWO, {"pool": [1, 0]}]
CONVOLVED = [{"input": 2}, {"conv": [2, 2], "of": 0}]


def read(parameters):
    parameters = {"shared_weights": False, "y": 0, **parameters}
    return read_circuit(Field({"parameters": parameters, "evidence": {}}))


def model(rs, inputs, **more):
    return {"rs": rs, "inputs": str(inputs), **more}


def doublings(times):
    return [{"input": 1}, *({"pool": [i, i]} for i in range(times))]


def test_rs_stands_for_a_table():
    table = [
        *({"input": 5}, {"conv": [4, 5], "of": 0}, {"pool": [1, 1]}, {"conv": [3, 4], "of": 2}),
        *({"pool": [3, 3]}, {"pool": [4, 4]}, {"conv": [2, 3], "of": 5}),
    ]
    nodes = read(model([2, 3, 4, 5], 8)).nodes
    assert nodes == read({"network": table}).nodes
    assert nodes[-1] == ("conv", 2, (5,), 8, 13)


@pytest.mark.parametrize(
    "parameters",
    [
        model([1, 1, 1], 2),
        model([3, 1, 1], 2, y=2),
        model([1, 2**14, 1], 2**128, shared_weights=True),
        {"network": [{"input": 2**14}], "variables": [0]},
        {"network": doublings(128)},
        {"network": THREE, "variables": [2, 0, 1], "shared_weights": True},
        {"network": [*CONVOLVED, {"pool": [1, 1]}, {"pool": [1, 2]}], "shared_weights": True},
        {"network": [*CONVOLVED, {"pool": [1, 0]}]},
    ],
)
def test_accepted(parameters):
    found = read(parameters)
    assert found.y == parameters.get("y", 0)
    assert list(found.variables or ()) == parameters.get("variables", [])
    assert found.shared == parameters.get("shared_weights", False)


def table(*rows, **more):
    return {"network": list(rows), **more}


LAYERED = "shared_weights: only a layered network can share weights"


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        (model([1, 2], 2), "rs: expected at least three entries, found [1, 2]"),
        (model([0, 2, 2], 2), "rs[0]: expected an integer from 1"),
        (model([1, 0, 2], 2), "rs[1]: expected an integer from 1"),
        (model([1, 2, 0], 2), "rs[2]: expected an integer from 1"),
        (model([1, 2, 2], 1), 'inputs: expected a whole number, at least 2, found "1"'),
        (model([1, 2, 2], 3), 'inputs: expected a power of two, at least 2^1, found "3"'),
        (model([1, 2, 2], 5), 'inputs: expected a power of two, at least 2^1, found "5"'),
        (model([1, 2, 2], 6), 'inputs: expected a power of two, at least 2^1, found "6"'),
        (model([1, 2, 2, 2], 2), 'inputs: expected a power of two, at least 2^2, found "2"'),
        (model([3, 2, 2], 2, y=3), "y: expected an integer from 0 to 2, found 3"),
        (model([3, 2, 2], 2, y=-1), "y: expected an integer from 0 to 2, found -1"),
        (table(), "network: expected at least one row, found []"),
        (table({"input": 0}), "network[0].input: expected an integer from 1"),
        (table({"input": 1}, {"input": 2}), "network: row 0 is not used"),
        (table(*TWO, {"conv": [1, 2], "of": 0}), "network: row 1 is not used"),
        (table({"input": 2}, {"input": 2}, {"pool": [0, 1]}), "network: two nodes are equal"),
        (table({"input": 2}, {"input": 3}, {"pool": [0, 1]}), "network[2]: the pool's children"),
        (table(*TWO, {"pool": [1, 2]}), "network[2].pool[1]: expected an integer from 0 to 1,"),
        (table(*TWO, {"pool": [-1, 1]}), "network[2].pool[0]: expected an integer from 0 to 1,"),
        (table(*TWO, {"pool": [1, 1, 1]}), "network[2].pool: expected a list of 2,"),
        (table(*TWO, {"conv": [1, 2], "of": 2}), "network[2].of: expected an integer from 0 to 1,"),
        (table(*TWO, {"conv": [1, 3], "of": 1}), "network[2].conv[1]: expected 2, found 3"),
        (table(*TWO, {"conv": [0, 2], "of": 1}), "network[2].conv[0]: expected an integer from 1"),
        (table(*THREE, variables=[0, 1]), "variables: expected a list of 3, found [0, 1]"),
        (table(*THREE, variables=[-1, 0, 1]), "variables[0]: expected an integer from 0 to 2,"),
        (table(*THREE, variables=[0, 1, 3]), "variables[2]: expected an integer from 0 to 2,"),
        (table(*THREE, variables=[0, 1, 0]), "variables: a variable occurs twice"),
        (table(*CONVOLVED, {"pool": [1, 0]}, shared_weights=True), LAYERED),
        (table(*TWO, {"conv": [2, 2], "of": 1}, {"pool": [1, 2]}, shared_weights=True), LAYERED),
    ],
)
def test_rejected(parameters, reason):
    assert refusal(read, parameters).startswith(f"rejected: parameters.{reason}")


@pytest.mark.parametrize(("key", "value"), [("network", TWO), ("variables", [1, 0])])
def test_a_model_has_no_fields_of_a_table(key, value):
    found = refusal(read, model([1, 2, 2], 2, **{key: value}))
    assert found == f'rejected: parameters: unexpected field "{key}"'


@pytest.mark.parametrize(
    ("parameters", "place", "most", "what"),
    [
        (model([1, 2**14 + 1, 1], 2), "rs[1]", 2**14, "channels"),
        (table({"input": 2**14 + 1}), "network[0].input", 2**14, "channels"),
        (table(*TWO, {"conv": [2**14 + 1, 2], "of": 1}), "network[2].conv[0]", 2**14, "channels"),
        (model([1, 1, 1], 2**129), "inputs", 2**128, "inputs"),
        (table(*doublings(128), {"pool": [128, 0]}), "network[129]", 2**128, "inputs"),
    ],
)
def test_just_past_a_limit(parameters, place, most, what):
    assert refusal(read, parameters) == past(f"parameters.{place}", most, what)


def test_the_limit_on_the_table(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE", 3)
    assert len(read(table(*doublings(2))).nodes) == 3
    assert refusal(read, table(*doublings(3))) == past("parameters.network", 3, "rows in a table")


@pytest.mark.parametrize(
    ("rs", "name"),
    [
        ([1, *[3] * 7], "rs = 1,3,3,3,3,3,3,3"),
        ([1, *[3] * 8], "of depth 7 and width 3"),
        ([1, 2, *[3] * 7], "rs = 1,2,3,3,3,3,3,3,3"),
        ([*[3] * 8, 2], "rs = 3,3,3,3,3,3,3,3,2"),
    ],
)
def test_a_long_rs_is_shortened_only_if_nothing_is_lost(rs, name):
    found = str(read(model(rs, 256, shared_weights=True)))
    assert found == f"output 0 of the network {name} (256 inputs, shared weights)"


GIVEN = rank(pair([[1, 2], [3, 4], [5, 6]]), 2, given=True)


@pytest.mark.parametrize(
    ("path", "value"),
    [("rows.0", "9 2"), ("rows.1", "3 9"), ("rows.2", "5 9"), ("denominator", "2")],
)
def test_the_digest_covers_every_weight(path, value):
    found = verdict(changed(GIVEN, f"evidence.weights.0.{path}", value))
    assert found.startswith("rejected: parameters.weights_sha256: expected")


def test_weights_and_their_digest_come_together():
    assert verdict(changed(GIVEN, "parameters.weights_sha256", ...)) == (
        'rejected: parameters: the evidence has weights, but the field "weights_sha256" is missing'
    )
    assert verdict(changed(GIVEN, "evidence.weights", ...)) == (
        'rejected: evidence: the field "weights" is missing'
    )


def test_a_convolution_has_two_sizes():
    found = refusal(read, table({"input": 2}, {"conv": [2, 2, 2], "of": 0}))
    assert found.startswith("rejected: parameters.network[1].conv: expected a list of 2")


@pytest.mark.parametrize(("rows", "inputs"), [(TWO[:1], "1 input"), (TWO, "2 inputs")])
def test_a_sentence_counts_the_inputs(rows, inputs):
    assert str(read(table(*rows))) == f"output 0 of the network ({inputs}, unshared weights)"
