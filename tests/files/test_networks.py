"""Network files, region graphs and NetworkX graphs."""

import json

import networkx
import pytest
from hypothesis import given

from cacsym import (
    InputError,
    LimitError,
    from_networkx,
    load_network,
    rank,
    save_network,
    to_networkx,
)
from cacsym.files import tree
from cacsym.files.networkfile import network_text
from cacsym.network import Conv, Input, pool
from tests.files.trees import chain_text, documents, outputs, sizes

LEAF = {"conv": [3, 2], "of": {"input": 2}}
CHAIN = 1500


@given(documents())
def test_writing_keeps_the_function_and_is_stable(document):
    text = network_text(load_network(document))
    assert network_text(load_network(json.loads(text))) == text
    assert network_text(from_networkx(to_networkx(load_network(document)))) == text
    if '"variable"' in text:
        vectors = [range(v + 2, v + 2 + size) for v, size in sizes(document).items()]
        assert outputs(json.loads(text), vectors) == outputs(document, vectors)


def test_a_saved_model_is_the_same_model(tmp_path):
    network = load_network("2,3,2,2", inputs=16, shared=True, weights=[2**60, "1/3", *range(14)])
    save_network(network, tmp_path / "net.json")
    assert load_network(tmp_path / "net.json", shared=True) == network


@pytest.mark.parametrize(
    ("child", "message"),
    [
        ({"conv": [3, 2], "of": {"input": 4}}, r"of.pool\[1\]: a 3x2 convolution.*found size 4"),
        ({"conv": [2, 3], "of": {"input": 2}}, "transposed"),
        ({"input": 2}, "of: a pool needs.*size 2 from child 1"),
        ({"input": 0}, r"of.pool\[1\].input: expected an integer, at least 1, found 0"),
        ({"input": True}, "found true"),
        ({"input": 3.0}, "found 3.0"),
        ({"input": 3, "variable": 0}, r"of.pool\[0\].of: no variable"),
        ({"input": 3, "varaible": 0}, r'pool\[1\]: expected only "input" and "variable".*varaible'),
        ({"input": 3, "pool": []}, r"pool\[1\]: expected a node"),
        ([LEAF], r"pool\[1\]: expected a node"),
        ({"pool": [LEAF]}, "at least 2 children, found 1"),
        ({"pool": LEAF}, r"pool\[1\].pool: expected a list"),
        ({"conv": [3, 2]}, 'needs "of"'),
        ({**LEAF, "conv": [3, 2, 1]}, r"pool\[1\].conv: expected a shape"),
        ({**LEAF, "conv": [3, -2]}, r"conv\[1\]: expected an integer"),
        ({**LEAF, "conv": [[], []]}, "expected a shape"),
        ({**LEAF, "conv": [[1, 2], [3]]}, r"conv\[1\]: expected a list of 2"),
        ({**LEAF, "conv": [[1, 2], [3, "x"]]}, r"conv\[1\]\[1\]: expected a finite number"),
        ({**LEAF, "conv": [[1, 2]] * 3}, "every matrix or none"),
    ],
)
def test_an_ill_formed_network_is_refused_with_the_path(child, message):
    with pytest.raises(InputError, match=message):
        load_network({"conv": [1, 3], "of": {"pool": [LEAF, child]}})


@pytest.mark.parametrize(("second", "message"), [(0, "already read at"), (2, "from 0 to 1")])
def test_each_variable_is_read_once(second, message):
    with pytest.raises(InputError, match=rf"pool\[1\]: .*{message}"):
        load_network({"pool": [{"input": 2, "variable": v} for v in (0, second)]})


def test_the_limit_on_nodes(monkeypatch):
    monkeypatch.setattr(tree, "MAX_NODES", 4)
    assert len(to_networkx(load_network({"pool": [{"input": 2}] * 3}))) == 4
    with pytest.raises(LimitError, match="4 nodes"):
        load_network({"pool": [{"input": 2}] * 4})
    with pytest.raises(LimitError, match="4 nodes"):
        to_networkx(load_network(inputs=2**64, width=2))


def chain_graph(variables):
    """Leaf v is region v. The inner regions have no scope."""
    inner = range(variables, 2 * variables - 1)
    return {
        "regions": {str(r): {"scope": [r]} if r < variables else {} for r in range(inner.stop)},
        "roots": [str(variables)],
        "graph": [
            {"output": r, "inputs": [v, r + 1 if r + 1 in inner else v + 1]}
            for v, r in enumerate(inner)
        ],
    }


def test_a_chain_needs_no_recursion(tmp_path):
    path = tmp_path / "chain.json"
    path.write_text(chain_text(CHAIN).replace("[2, 2]", "[1, 2]", 1))
    network = load_network(path)
    assert network == load_network(chain_graph(CHAIN), width=2)
    save_network(from_networkx(to_networkx(network)), path)
    assert load_network(path) == network
    assert path.stat().st_size < 200 * CHAIN


def test_a_deep_path_is_abbreviated(tmp_path):
    (path := tmp_path / "chain.json").write_text(chain_text(CHAIN, last='{"input": 0}'))
    with pytest.raises(InputError, match=r"of.pool\[1\].* <4,489 more steps> .*of.input") as error:
        load_network(path)
    assert len(str(error.value)) < len(str(path)) + 150


def test_a_quad_tree(data):
    network = load_network(data / "region-graphs/quad-tree-4x4.json", width=3, input_size=2)
    quarter = Conv((3, 3), pool(*[Conv((3, 2), Input(2))] * 4))
    assert network.shape == Conv((1, 3), pool(*[quarter] * 4))
    assert network.variables == (0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15)


@pytest.mark.parametrize("layer", ["cp-t", "cp", "tucker"])
def test_a_leaf_pools_its_variables(data, layer):
    path = data / "region-graphs/colour-quad-tree.json"
    network = load_network(path, width=2, input_size=3, layer=layer)
    assert rank(network, "even").claim["rank_at_least"] == "4"
    assert rank(network, "first-half").claim["rank_at_least"] == ("4" if layer == "cp-t" else "16")
    alone = {"regions": {"0": {"scope": [1, 0]}}, "roots": ["0"], "graph": []}
    network = load_network(alone, width=2, input_size=3, layer=layer)
    assert rank(network, "even").claim["rank_at_most"] == "2"


def test_the_other_region_graphs(data):
    def load(name):
        return load_network(data / f"region-graphs/{name}.json", width=2)

    assert load("linear-8") == load_network(chain_graph(8), width=2)
    assert load("random-binary-10").variables == (5, 1, 4, 2, 9, 6, 7, 0, 8, 3)
    assert len(load("quad-tree-4x4-binary").layers) == 5


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("roots",), ["3", "4"], "one region"),
        (("roots",), ["4"], "not below the root"),
        (("graph",), None, "graph: expected a list"),
        (("graph", 1), [], r"graph\[1\]: expected an object"),
        (("graph", 1, "inputs"), [], "expected a list of regions"),
        (("graph", 1, "inputs"), [1, 9], r"graph\[1\].inputs\[1\]: .*found 9"),
        (("graph", 1, "inputs"), [1, 3], "used twice"),
        (("regions", "1"), [1], "expected an object"),
        (("regions", "1", "scope"), [], "expected a variable"),
        (("regions", "1", "scope"), ["1"], r"scope\[0\]: expected an integer"),
        (("regions", "1", "scope"), [0], "already read"),
        (("regions", "1", "scope"), [7], "from 0 to 2"),
        (("regions", "4", "scope"), [0, 2], "differ in 0"),
        (("regions", "4", "scope"), [1, 2, 2], "repeated"),
        (("regions", "3", "scope"), [0, 1], "differ in 2"),
    ],
)
def test_an_ill_formed_region_graph(path, value, message):
    graph = holder = chain_graph(3)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    with pytest.raises(InputError, match=message):
        load_network(graph, width=2)


def small_graph():
    graph = networkx.DiGraph([("b", "times"), ("a", "times"), ("times", "top")])
    graph.add_node("a", kind="input", size=2, variable=0)
    graph.add_node("b", kind="input", size=2, variable=1)
    graph.add_node("times", kind="pool")
    graph.add_node("top", kind="conv", shape=(1, 2))
    return graph


def test_children_follow_their_positions_or_else_their_edges():
    graph = small_graph()
    assert from_networkx(graph).variables == (1, 0)
    networkx.set_edge_attributes(graph, {("a", "times"): 0, ("b", "times"): 1}, "position")
    assert from_networkx(graph).variables is None


def test_a_shape_and_a_matrix_must_agree():
    graph = small_graph()
    graph.add_node("top", matrix=[[1, 2], [3, 4]])
    with pytest.raises(InputError, match=r"shape is \(1, 2\), but its matrix has \(2, 2\)"):
        from_networkx(graph)


def test_a_graph_keeps_sharing_and_the_output():
    network = load_network("2,3,2,2", shared=True, y=1, weights=range(16))
    assert networkx.is_arborescence(to_networkx(network).reverse())
    assert from_networkx(to_networkx(network)) == network


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda g: g.add_edge("a", "top"), "'a' has 2 outgoing edges"),
        (lambda g: g.add_node("stray"), "one root"),
        (lambda g: g.add_edge("loop", "loop"), "cycle"),
        (lambda g: g.add_edge("c", "top"), "'top': expected one incoming edge"),
        (lambda g: g.add_node("a", kind="leaf"), "'a': kind"),
        (lambda g: g.add_node("a", size=None), "'a': size"),
        (lambda g: g.add_node("a", size=3), "'times': a pool needs"),
        (lambda g: g.add_edge("a", "times", position=0), "position: expected"),
        (lambda g: networkx.set_edge_attributes(g, 0, "position"), "same position"),
    ],
)
def test_an_ill_formed_graph(change, message):
    change(graph := small_graph())
    with pytest.raises(InputError, match=message):
        from_networkx(graph)


def test_a_graph_must_be_directed():
    with pytest.raises(InputError, match="DiGraph"):
        from_networkx(small_graph().to_undirected())
