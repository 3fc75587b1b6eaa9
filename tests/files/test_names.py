"""Names and labels are obeyed or refused, never half used."""

import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, evaluate, load_network
from tests.files.trees import read_weights

TRAIN = "AaB,BbC,CcD,DdE,EeF,FfG,GgH,HhI,IiJ,JjK,KkL,LlA->abcdefghijkl"


@pytest.mark.parametrize(
    ("command", "value"),
    [
        ("w210.json --weights w210_lower.npz --on on2.json", 9),
        (f"{TRAIN} --weights cores.safetensors --on cores.json", -64512),
        ("1,2,2 --weights ../tables/shuffled.csv --on ../tables/on.json", 97),
        ("1,2,2 --weights ../tables/shuffled_w.csv --on ../tables/on.json", 97),
        ("2,2,2 --weights ../tables/sorted_names.csv --on ../tables/on.json", 605),
        *(
            (f"1,2,2 --shared --weights ../tables/{name}.txt --on ../tables/on.json", 1925)
            for name in ("lower", "fc", "layers", "from1")
        ),
    ],
)
def test_files_whose_names_are_obeyed(cli, data, monkeypatch, command, value):
    monkeypatch.chdir(data / "faults/arrays")
    code, out, err = cli("evaluate", *command.split())
    assert (code, out.splitlines()[0], err) == (0, f"output 0: {value}", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("rank ai,ij,jb->ab --weights svd_rank.npz --rows 0", '"U1", "S", "U2" give no order'),
        ("evaluate usv.json --weights usv_vt.npz --on on2.json", "V is missing"),
        ("rank case.json --rows 0", "index 'BOND' is no variable, and only in tensor 0"),
        ("rank cp1252.json --rows 0", "0xE9 is not UTF-8"),
        ("evaluate 1,2,2 --weights ../tables/thousands.csv --on on2.json", "group thousands"),
    ],
)
def test_files_whose_names_are_refused(cli, data, monkeypatch, command, cause):
    monkeypatch.chdir(data / "faults/arrays")
    code, out, err = cli(*command.split())
    assert (code, out) == (2, "")
    assert cause in err


MATRICES = np.arange(12).reshape(3, 2, 2)


def product_of(*names):
    tensors = [
        {"indices": list(indices), "name": name}
        for indices, name in zip(["ai", "ij", "jb"], names or [None] * 3, strict=True)
    ]
    return {"tensors": tensors, "sizes": dict.fromkeys("aijb", 2), "variables": ["a", "b"]}


def as_text(blocks):
    return "".join(f"# {name}\n{a} {b}\n{c} {d}\n" for name, ((a, b), (c, d)) in blocks)


@pytest.mark.parametrize(
    ("tensors", "arrays"),
    [
        ("U S V", "U S V"),
        ("U S V", "u s v"),
        ("a A b", "a A b"),
        ("W2 W1 W0", "w2 w1 w0"),
        ("W2 W1 W0", "arr_0 arr_1 arr_2"),
        ("U S V", "core1 core2 core10"),
        ("", "cores.2.weight cores.10.weight cores.11.weight"),
        ("", "site_0_9 site_0_10 site_1_0"),
    ],
)
def test_arrays_and_blocks_find_their_tensors_in_any_order(tmp_path, tensors, arrays):
    document = product_of(*tensors.split())
    expected = load_network(document, weights=MATRICES)
    for blocks in permutations(zip(arrays.split(), MATRICES, strict=True)):
        (tmp_path / "w.txt").write_text(as_text(blocks))
        for weights in dict(blocks), tmp_path / "w.txt":
            assert load_network(document, weights=weights) == expected


@pytest.mark.parametrize(
    ("tensors", "arrays", "cause"),
    [
        ("U S V", "U S Vt", "V is missing"),
        ("U S V", "U Sigma Vt", "S is missing"),
        ("W1 W2 W3", "W0 W1 W2", "W3 is missing"),
        ("W2 W1 W0", "weight0 weight1 weight2", "may be positions"),
    ],
)
def test_names_that_fit_in_part_are_refused(tmp_path, tensors, arrays, cause):
    blocks = dict(zip(arrays.split(), MATRICES, strict=True))
    (tmp_path / "w.txt").write_text(as_text(blocks.items()))
    for weights in blocks, tmp_path / "w.txt":
        with pytest.raises(InputError, match=cause):
            load_network(product_of(*tensors.split()), weights=weights)


@pytest.mark.parametrize("names", ["left middle right", "A0 B1 A2", "w1 w01 w2", "core U0 U1"])
@pytest.mark.parametrize("width", [None, 2])
def test_names_that_give_no_order_are_refused(names, width):
    weights = dict(zip(names.split(), MATRICES, strict=True))
    with pytest.raises(InputError, match="give no order"):
        load_network("ai,ij,jb", width=width, weights=weights)


@pytest.mark.parametrize("width", [None, 2])
def test_the_number_of_axes_tells_unlike_names_apart(width):
    arrays = {"U1": MATRICES[0], "S": [2, 3], "U2": MATRICES[1]}
    expected = load_network("ai,i,ib", weights=list(arrays.values()))
    for each in permutations(arrays.items()):
        assert load_network("ai,i,ib", width=width, weights=dict(each)) == expected


def test_a_lone_index_is_summed_only_if_it_has_a_stated_size():
    document = {"tensors": [{"indices": ["a", "h"], "values": [[1, 2]]}], "variables": ["a"]}
    assert evaluate(load_network(document | {"sizes": {"h": 2}}), [[1]]) == [3]
    with pytest.raises(InputError, match="index 'h' is no variable"):
        load_network(document)


@pytest.mark.parametrize("names", ["W0 W1", "w0 w1", "W1 W2", "fc1 fc2", "net.2.w net.10.w"])
def test_a_circuits_layers_are_numbered_from_the_input_up(tmp_path, names):
    for blocks in permutations(zip(names.split(), MATRICES[[1, 0]].tolist(), strict=True)):
        (tmp_path / "w.json").write_text(json.dumps(dict(blocks)))
        (tmp_path / "w.txt").write_text(as_text(blocks))
        rows = (f"{name},{a},{b}\n" for name, matrix in blocks for a, b in matrix)
        (tmp_path / "w.csv").write_text(",x,y\n" + "".join(rows))
        for path in tmp_path.iterdir():
            assert read_weights(path, "2,2,2", shared=True) == list(range(8))


@pytest.fixture
def read(tmp_path):
    def run(text, *network, **options):
        (tmp_path / "w.csv").write_text(text)
        return read_weights(tmp_path / "w.csv", *network, **options)

    return run


@given(
    st.permutations(range(12)),
    st.permutations(range(3)),
    st.sampled_from(["{}", "w{}", "row {}", "p{}_0"]),
    st.sampled_from(["{}", "V{}", "w{}"]),
)
def test_numbered_rows_and_columns_may_stand_in_any_order(read, rows, columns, label, name):
    lines = [["", *map(name.format, columns)]]
    lines += [[label.format(r), *(str(3 * r + c) for c in columns)] for r in rows]
    assert read("\n".join(map(",".join, lines)), "4,3,4") == list(range(36))


@given(st.permutations(range(10)), st.sampled_from(["W", "fc", "layer", ""]))
def test_each_weight_may_bear_its_layer_and_its_number(read, order, stem):
    labels = [f"{stem}{int(n < 2)}_{n}" for n in order]
    rows = "".join(f"{label},{n}\n" for label, n in zip(labels, order, strict=True))
    assert read(",weight\n" + rows) == list(range(10))
    if stem:
        assert read(",".join(labels) + "\n" + ",".join(map(str, order))) == list(range(10))


@pytest.mark.parametrize(
    "text",
    [
        "W0\n2 3 4 5\n6 7 8 9\n# W1\n0 1",
        "# W0, position 1\n6 7 8 9\n# W1\n0 1\n# W0, position 0\n2 3 4 5",
        "# Run 7\n# layer 0 (2x2)\n2 3 4 5\n# checked\n6 7 8 9\n# layer 1 (1x2)\n0 1",
        "2 3 4 5 # W0\n6 7 8 9 # W0\n0 1 # W1",
        "# root\n0 1\n# left\n2 3 4 5\n# right\n6 7 8 9",
        "# output\n0 1\n# hidden\n2 3 4 5\n6 7 8 9",
        "# matrix 0\n0 1\n# matrix 1\n2 3 4 5\n# matrix 2\n6 7 8 9",
        "# Run 7\n0 1 2\n# checked up to here\n3 4 5 6 7 8 9",
        "w0,w1,w2,w3,w4,w5,w6,w7,w9,w8\n0,1,2,3,4,5,6,7,9,8",
    ],
)
def test_headings_that_leave_one_reading(read, text):
    assert read(text) == list(range(10))


def test_layers_are_dealt_out_to_an_unshared_tree(read):
    blocks = "# W0\n2\n3\n5\n6\n# W1\n1\n4\n# W2\n0.0"
    assert read(blocks, "1,1,1,1") == list(range(7))
    with pytest.raises(InputError, match="may run from the root down or from the input up"):
        read("# top\n7\n# middle\n1\n4\n# bottom\n2\n3\n5\n6", "1,1,1,1")
    with pytest.raises(InputError, match="W2 is missing"):
        read("# W0\n2\n3\n5\n6\n# W1\n1\n4\n0", "1,1,1,1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# hidden\n2 3 4 5\n6 7 8 9\n# output\n0 1", "may run from the root down or"),
        ("# fc1\n2 3 4 5\n# fc2\n6 7 8 9\n# fc3\n0 1", "may run from the root down or"),
        ("2 3 4 5\n6 7 8 9\n# top\n0 1", "may run from the root down or"),
        ("# layer 0\n0 1\n# layer 1\n2 3 4 5\n6 7 8 9", '8 weights in the block headed "layer 0"'),
        ("# part 1\n5 5 5\n# part 0\n5 5 5\n# part 2\n5 5 5 5", "out of order"),
        (",a,b\n0,5,5\n0,5,5\n1,5,5\n0,5,5\n1,5,5", "in the index: .* give no order"),
        (",a,b\nw0,5,5\nw0,5,5\nw1,5,5\nw0,5,5\nw1,5,5", "the index repeats its labels"),
        (",a,b\n" + "".join(f"{word},5,5\n" for word in "vwxyz"), "give no order"),
        ("W0,W1\n" + "5,5\n" * 5, "columns .* are named as arrays"),
    ],
)
def test_headings_that_leave_doubt(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_transposed_block_is_refused(read):
    with pytest.raises(InputError, match="transposed"):
        read("# W0\n1 2 3\n4 5 6\n# W1\n7 8 9", "1,3,2", shared=True)


class Frame:
    """What cacsym uses of a table of pandas."""

    iloc = None

    def __init__(self, values, axes):
        self.values, self.axes = values, axes

    def take(self, positions, axis):
        return Frame(self.values.take(positions, axis), self.axes)

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_a_frames_numbered_labels_give_its_order():
    frame = Frame(np.array([[4, 3], [2, 1]]), [[10, 2], ["w1", "w0"]])
    assert load_network("ab->ab", weights=frame) == load_network(
        "ab->ab", weights=[[[1, 2], [3, 4]]]
    )
