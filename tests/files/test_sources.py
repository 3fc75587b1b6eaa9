"""Dense arrays, quad graphs, architectures without their weights, and formats that are not read."""

import json

import numpy as np
import pytest

import cacsym
from cacsym import InputError, LimitError, load_network
from cacsym.network.partition import Partition


def of_rank_two():
    a, b, c = (np.random.default_rng(n).integers(-5, 6, (n, 2)) for n in (3, 4, 5))
    return np.einsum("ar,br,cr->abc", a, b, c)


@pytest.mark.parametrize(
    "saved", [np.asarray, np.asfortranarray, lambda a: a.astype(">f4"), lambda a: a + 0j]
)
def test_an_array_is_the_network_of_its_one_tensor(saved, tmp_path):
    array = of_rank_two()
    np.save(tmp_path / "t.npy", saved(array))
    np.savez(tmp_path / "t.npz", tensor=saved(array))
    expected = load_network("abc->abc", weights=[array])
    for source in (saved(array), tmp_path / "t.npy", tmp_path / "t.npz"):
        assert load_network(source) == expected


def test_commands_take_an_array_with_its_entries_or_only_its_shape(cli, tmp_path):
    np.save(path := tmp_path / "t.npy", of_rank_two())
    assert "exactly 2" in cli("rank", path, "--rows", "0-1").out
    out = cli("rank", path, "--rows", "0-1", "--generic").out
    assert "For almost all weights" in out
    assert "exactly 5" in out
    assert cacsym.rank(of_rank_two(), "0-1", generic=True).claim["rank_at_least"] == "5"


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ([np.ones(8)], r"found the shape \(8,\); reshape it"),
        ([np.ones((2, 0))], r"found the shape \(2, 0\)"),
        ([np.ones((2, 2))] * 2, "expected one array, found 2.*--weights"),
        ([np.array([[1, np.nan]])], r"t.npz: \[0\]\[1\]"),
    ],
)
def test_what_is_no_dense_tensor_is_refused(arrays, message, tmp_path):
    np.savez(tmp_path / "t.npz", *arrays)
    with pytest.raises(InputError, match=message):
        load_network(tmp_path / "t.npz")


def test_generic_gives_the_certificate_of_the_bare_architecture(cli, tmp_path):
    cacsym.save_network(load_network("2,3,2,2", weights=[0] * 34), path := tmp_path / "zero.json")
    bare = cacsym.certify([2, 3, 2, 2]).text
    assert cacsym.certify(load_network(path), generic=True).text == bare
    assert cli("certify", path, "--generic", "-o", "-").out == bare
    assert load_network(path, generic=True, shared=True) == load_network("2,3,2,2", shared=True)
    manifest = tmp_path / "study/sweep.toml"
    manifest.parent.mkdir()
    manifest.write_text("[[set]]\nname='a'\nnetwork='../zero.json'\ngrid.generic=[false, true]")
    given, generic = cacsym.build(manifest, jobs=1)
    assert (given.path.name, given.claim["for"]) == ("a_given.json", "given-weights")
    assert generic.path.read_text() == bare


def test_answers_say_when_entries_that_a_model_ties_are_free(cli, data, tmp_path):
    cacsym.save_network(cacsym.belief_network([[[1], [2]], [[3]]]), belief := tmp_path / "b.json")
    quad, tree = (data / f"region-graphs/quad-{name}-4x4.json" for name in ("graph", "tree"))
    for arguments, is_untied in (
        ([belief, "--generic"], True),
        ([belief], False),
        ([quad, "--width", "2"], True),
        ([tree, "--width", "2", "--layer", "tucker"], False),
    ):
        out = cli("rank", *arguments, "--rows", "0").out
        assert out.startswith("for almost all weights, entries untied: matricization") == is_untied
        assert ("a lower bound may not" in out) == is_untied
    (manifest := tmp_path / "sweep.toml").write_text(
        f"[[set]]\nkind='rank'\nnetwork='{quad.as_posix()}'\nwidth=2\nrows=[0]"
    )
    assert "entries untied" in cli("build", manifest, "--latex", tmp_path / "t.tex").out
    assert "a lower bound may not" in (tmp_path / "t.tex").read_text()


def test_a_quad_graph_has_a_full_tensor_for_each_four_quadrants(data):
    path = data / "region-graphs/quad-graph-4x4.json"
    network = load_network(path, width=3, input_size=2)
    assert sorted(network.shapes) == [(3, 2)] * 16 + [(3,) * 4] + [(3,) * 5] * 4
    for rows, rank in ("0,1,4,5", "3"), ("0-7", "9"), ("left-half:4", "9"):
        assert cacsym.rank(network, rows).claim["rank_at_most"] == rank
    with pytest.raises(InputError, match="sum of cp layers"):
        load_network(path, width=3, layer="cp")
    graph = json.loads(path.read_text())
    graph["graph"][-2]["inputs"][0] = 18
    with pytest.raises(InputError, match='region "38" do not end in the same regions'):
        load_network(graph, width=3)


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("grid.uai", b"MARKOV\n2\n2 2\n1\n2 0 1\n4\n1 2 3 4\n", "the UAI format"),
        ("a.VTREE", b"c ids of vtree nodes start at 0\nvtree 1\nL 0 1\n", "a vtree"),
        ("a.sdd", b"c ids of sdd nodes start at 0\nsdd 1\nL 0 0 1\n", "decision diagram"),
        ("model.pt", b"PK\x03\x04\0\0\x80\xff", "PyTorch checkpoint"),
    ],
)
@pytest.mark.parametrize("command", ["certify", "pieces"])
def test_a_format_that_is_not_read_is_named(command, name, content, what, cli, tmp_path):
    (tmp_path / name).write_bytes(content)
    code, _, err = cli(command, tmp_path / name)
    assert (code, what in err, "JSON" in err) == (2, True, False)


@pytest.mark.parametrize("rows", ["0-2,5", "5, 0 - 2", "[0\u20132 5-5]"])
def test_a_range_of_rows_includes_both_ends(rows):
    assert Partition.parse(rows, 8) == Partition("0,1,2,5")


@pytest.mark.parametrize(
    ("rows", "message"),
    [("3-1", "backwards"), ("0-8", "found 8"), ("0-3,2", "twice"), ("0-", "0-36"), ("-1", "0-36")],
)
def test_a_bad_range_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        Partition.parse(rows, 8)


def test_a_range_past_the_limit_is_refused_at_once():
    with pytest.raises(LimitError, match="first-half"):
        Partition.parse(f"0-{2**63}", 2**64)


@pytest.mark.parametrize("group", [[], ["export"]])
def test_help_cuts_no_summary_short(group, cli):
    assert "..." not in cli(*group, "--help").out.partition("Commands:")[2]
