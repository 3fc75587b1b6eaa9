"""Tensor network files and graphs, region graphs' layers, and what cannot take the general form."""

import json

import networkx
import pytest
from hypothesis import given

import cacsym
from cacsym import InputError, from_networkx, load_network, save_network, to_networkx
from cacsym.network import Conv, Input, Pool, as_tensor_network, dense_tensor
from cacsym.network.convnet import preorder
from tests.support.strategies import tensor_networks

A = {"indices": ["v0", "h"], "name": "A", "values": [[1, 2], [3, "1/2"]]}
FILE = {"tensors": [A, {**A, "indices": ["v1", "h"]}], "variables": ["v0", "v1"]}


@given(tensor_networks() | tensor_networks(given=False))
def test_files_and_graphs_keep_the_network(tmp_path, network):
    save_network(network, tmp_path / "n.json")
    assert load_network(tmp_path / "n.json") == network
    assert from_networkx(to_networkx(network)) == network


def test_equal_names_share_one_array_and_values_show_the_sizes():
    network = load_network(FILE)
    assert (network.shared, network.shapes) == (True, ((2, 2),))
    assert dense_tensor(network).vec == (5, 4, 4, 9.25)


def test_weights_go_to_a_files_tensors_by_name():
    tensors = [{"indices": ["v", "h"], "name": "B"}, {"indices": ["h"], "name": "A"}]
    document = {"tensors": tensors, "sizes": {"v": 2, "h": 2}, "variables": ["v"]}
    network = load_network(document, weights={"A": [1, 10], "B": [[1, 2], [3, 4]]})
    assert dense_tensor(network).vec == (21, 43)


def test_a_converted_circuit_is_saved_with_names_for_what_it_shares(tmp_path):
    network = as_tensor_network(load_network("2,3,2,2", shared=True, weights=range(16)))
    save_network(network, tmp_path / "n.json")
    loaded = load_network(tmp_path / "n.json")
    assert (loaded.weights, dense_tensor(loaded)) == (network.weights, dense_tensor(network))
    with pytest.raises(InputError, match="two variables read one index"):
        to_networkx(as_tensor_network(load_network(Conv((1, 2), Pool(Input(2), Input(2))))))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sizes": {"h": 3}}, r"index 'h' disagree: 3 as stated, and 2 in tensor 0 \(A\[v0, h\]\)"),
        ({"sizes": {"h": 2.5}}, r"sizes.h: expected an integer"),
        ({"sizes": [2]}, "sizes: expected an object"),
        ({"variables": ["v0", "v2"]}, "variable 'v2' is in no tensor"),
        ({"variables": "v0"}, "variables: expected a list"),
        ({"variables": [True]}, r"variables\[0\]: expected the name"),
        ({"size": {}}, 'only the keys .* found "size"'),
        ({"tensors": []}, "a list of tensors"),
        ({"tensors": [A, "B"]}, r"tensors\[1\]: expected an object"),
        ({"tensors": [A, {"indices": ["v1"], "name": 3}]}, r"tensors\[1\].name"),
        ({"tensors": [A, {"indices": ["v1"]}]}, r"tensor 1 \(\[v1\]\) has no values"),
        ({"tensors": [{"indices": ["v0", "v1"]}]}, "index 'v0' of tensor 0 .* expected a size"),
        ({"tensors": [A, {"indices": ["v1"], "values": [1, "2j"]}]}, r"tensor 1 .*\[1\]: expected"),
        ({"tensors": [A, {**A, "indices": ["v1"], "values": [1]}]}, "cannot share an array"),
        ({"tensors": [A, {**A, "indices": ["v1", "h"], "values": [[0, 0]] * 2}]}, "must be equal"),
    ],
)
def test_faults_in_a_file_are_named(change, message):
    with pytest.raises(InputError, match=message):
        load_network(FILE | change)


def hand_made():
    graph = networkx.Graph([("A", "x"), ("A", "bond"), ("B", "bond"), ("B", "y")])
    graph.add_nodes_from("AB", kind="tensor")
    graph.add_node("bond", kind="index", size=3)
    for variable, name in enumerate("xy"):
        graph.add_node(name, kind="index", size=2, variable=variable)
    return graph


def test_a_graph_may_leave_out_its_axes():
    assert from_networkx(hand_made()) == load_network("ai,ib", width=3, input_size=2)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda graph: graph.add_edge("A", "B"), "a tensor and an index at its ends"),
        (lambda graph: graph.add_node("z"), "node 'z': kind"),
        (lambda graph: graph.add_node("y", variable=0), "'x' is variable 0 too"),
        (lambda graph: graph.add_node("y", variable=2), "must be 0 to 1"),
        (lambda graph: graph.add_nodes_from([1, "1"], kind="index"), "print alike"),
        (lambda graph: graph.add_edge("A", "x", axes=0), "'bond'.: axes"),
        (lambda graph: networkx.set_edge_attributes(graph, 0, "axes"), "axes must be 0 to 1"),
    ],
)
def test_faults_in_a_graph_are_named(spoil, message):
    spoil(graph := hand_made())
    with pytest.raises(InputError, match=message):
        from_networkx(graph)


def test_region_graphs_take_each_layer(data):
    path = data / "region-graphs" / "quad-tree-4x4.json"

    def load(layer):
        return load_network(path, width=2, input_size=3, layer=layer)

    def shapes(network):
        return sorted(tuple(n.shape) for n in preorder(network.shape) if isinstance(n, Conv))

    assert load("cp-t") == load(None)
    assert shapes(load("cp")) == sorted(shapes(load("cp-t")) + [(2, 2)] * 16)
    assert sorted(load("tucker").shapes) == [(2,) * 4, *[(2,) * 5] * 4, *[(2, 3)] * 16]
    with pytest.raises(InputError, match="expected cp-t, cp or tucker"):
        load("Tucker")
    with pytest.raises(InputError, match="--layer does not apply to an rs list"):
        load_network("2,3,2", layer="cp")


@pytest.mark.parametrize("cut", ["ai,ib-", "ii-"])
def test_an_einsum_string_that_the_shell_cut_is_recognised(cut):
    with pytest.raises(InputError, match="put it in quotes"):
        load_network(cut, width=2)


@pytest.mark.parametrize("command", [["polynomial"], ["precision", "--bits=8"]])
def test_commands_for_circuits_say_why(cli, command):
    code, _, error = cli(*command, "ai,ib", "--width", 2)
    assert code == 2
    assert "certify, rank and evaluate take a tensor network" in error


def test_diagnose_says_why():
    with pytest.raises(InputError, match="lowest matrices of a circuit"):
        cacsym.diagnose(load_network(FILE))


def test_the_command_evaluates_a_file(cli, tmp_path):
    (tmp_path / "n.json").write_text(json.dumps(FILE))
    (tmp_path / "x.json").write_text("[[1, 1], [0, 1]]")
    result = cli("evaluate", tmp_path / "n.json", "--on", tmp_path / "x.json")
    assert result.out == "output 0: 53/4\n"


def test_a_manifest_takes_einsum_strings_and_their_sizes(tmp_path):
    common = '[[set]]\nkind = "rank"\nrows = "0"\nwidth = 5\n'
    (tmp_path / "m.toml").write_text(
        f'version = 1\n{common}name = "a"\nnetwork = "ai,ib"\nsizes = {{i = 2}}\n'
        f'{common}name = "b"\nnetwork = "ab->ba"\nsizes = "a=3"\n'
    )
    cacsym.build(tmp_path / "m.toml", jobs=1)
    claims = [cacsym.Certificate.load(tmp_path / f"{name}.json").claim for name in "ab"]
    assert [claim["rank_at_least"] for claim in claims] == ["2", "3"]
