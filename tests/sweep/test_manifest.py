import re
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError, LimitError
from cacsym.kinds import KINDS
from cacsym.network.models import MAX_DEPTH
from cacsym.sweep import manifest as reader
from cacsym.sweep.keys import READERS
from cacsym.sweep.manifest import read_manifest
from cacsym.sweep.names import MAX_NAME, ParameterSet, file_names
from tests.sweep.folders import FROZEN

RS = "rs = [1, 2, 2]\n"


def test_the_frozen_manifest_opens_and_keeps_its_file_names():
    sets = read_manifest(FROZEN / "parameters.toml")
    assert list(sets) == (FROZEN / "names.txt").read_text().split()
    assert {each.kind for each in sets.values()} <= set(KINDS)
    assert {key for each in sets.values() for key in each.options} <= set(READERS)


def test_a_grid_is_the_product_of_its_axes(manifest):
    path = manifest("rs = [3, [4, 5], 2]\ngrid.y = {from = 0, to = 3, step = 2}\nshared = true")
    assert [each.options for each in read_manifest(path).values()] == [
        {"network": rs, "shared": True, "y": y} for rs in ("3,4,2", "3,5,2") for y in (0, 2)
    ]


def test_decimals_are_exact_and_paths_are_portable(manifest):
    path = manifest("kind = 'precision'\nnetwork = 'a\\b,c.json'\nbits = 8\nloss = 0.1")
    (each,) = read_manifest(path).values()
    assert each.options == {"network": Path("a", "b,c.json"), "bits": 8, "loss": "0.1"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_on_windows(manifest, encoding):
    expected = read_manifest(path := manifest(RS))
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert read_manifest(path) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sharde = true", 'unknown key "sharde"; the nearest valid one is "shared"'),
        ("epsilom = 0.1", 'the nearest valid one is "epsilon"'),
        ("against_depth = 2", 'the nearest valid one is "against-depth"'),
        ("shared_weights = true", 'the nearest valid one is "shared"'),
        ("grid.widht = [2]", 'the nearest valid one is "width"'),
        ("gird.y = [0]", 'the nearest valid one is "grid"'),
        ("kind = 'approximate'", 'kind "approximate"; the nearest valid one is "approximation"'),
        ("kind = 'certify'", 'the nearest valid one is "capacity"'),
        ("kind = ['rank']", "kind: expected text"),
        ("rows = 'even'", 'goes with kind = "rank"'),
        ("kind = 'rank'", 'needs the key "rows"'),
        ("kind = 'rank'\nrows = ['even', 'first-half']", "write grid.rows"),
        ("rs = [[1, 2, 2], [1, 3, 3]]", "write grid.rs"),
        ("shared = [true, false]", "write grid.shared"),
        ("shared = 1", "shared: expected true or false, found 1"),
        ("y = true", "y: expected an integer"),
        ("y = 2026-01-01", "y: expected an integer"),
        ("rs = [1, 2.5, 2]", "rs[1]: expected an integer"),
        ("rs = 3", "expected a list of integers"),
        ("weights = [1, 2]", "write grid.weights"),
        ("weights = 1", "expected a file's path"),
        (RS + "network = 'a.json'", "keep one"),
        ("y = 0\ngrid.y = [1]", "keep one"),
        ("grid = 3", "grid: expected keys with lists"),
        ("grid.y = []", "grid.y: expected a list of values"),
        ("grid.kind = ['rank']", "cannot be part of a grid"),
        ("grid.y = {from = 1}", 'needs both "from" and "to"'),
        ("grid.y = {form = 1, to = 2}", 'the nearest valid one is "from"'),
        ("grid.y = {from = 2, to = 1}", "grid.y.to: expected an integer, at least 2"),
        ("grid.y = {from = 1, to = 2, step = 0}", "grid.y.step: expected an integer, at least 1"),
        ("name = '../out'", "name: expected a letter or digit"),
        ("name = '/out'", "name: expected a letter or digit"),
        ("name = ''", "name: expected a letter or digit"),
        ("name = 'NUL'", "Windows"),
        ("name = 'First'\ny = 1", 'the name "First" is taken by set 1'),
    ],
)
def test_a_faulty_set_is_named_before_anything_is_written(cli, manifest, tmp_path, text, message):
    path = manifest(RS + "name = 'first'", text)
    code, out, err = cli("build", path)
    assert (code, out) == (2, "")
    assert f"{path}: set 2" in err
    assert message in err
    assert len(err.splitlines()) <= 2
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "one or more sets"),
        ("[set]\n" + RS, "one or more sets"),
        ("set = [1]", "one or more sets"),
        ("[[sets]]\n" + RS, 'the nearest valid one is "set"'),
        (RS, "below a line"),
        ("version = 2\nnew = 1", "version: expected 1"),
        ("version = true", "version: expected 1"),
        ("[[set]]\nrs = 1,2,2", "line 2"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("a = " + "9" * 5000, "too long", id="long"),
        ("a = 1e99999999999999999999", "too long"),
    ],
)
def test_a_faulty_document(tmp_path, text, message):
    (path := tmp_path / "m.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_manifest(path)


@pytest.mark.parametrize(
    "sets",
    [
        lambda n: [f"grid.y = {{from = 1, to = {n}}}"],
        lambda n: [f"rs = [1, {{from = 1, to = {n}}}, 2]"],
        lambda n: [f"grid.y = {{from = 1, to = {n - 4}}}", "rs = [1, [2, 3], [2, 3]]"],
    ],
)
def test_the_limit_on_sets(manifest, monkeypatch, sets):
    monkeypatch.setattr(reader, "MAX_SETS", 12)
    assert len(read_manifest(manifest(*sets(12)))) == 12
    for n in (13, 10**30):
        with pytest.raises(LimitError, match="12 sets"):
            read_manifest(manifest(*sets(n)))


def test_the_limits_on_bytes_and_names(manifest, monkeypatch):
    assert read_manifest(manifest(f"name = '{'a' * MAX_NAME}'"))
    with pytest.raises(InputError, match=f"at most {MAX_NAME}"):
        read_manifest(manifest(f"name = '{'a' * (MAX_NAME + 1)}'"))
    monkeypatch.setattr(reader, "MAX_MANIFEST_BYTES", manifest(RS).stat().st_size)
    assert read_manifest(manifest(RS))
    with pytest.raises(LimitError, match="bytes"):
        read_manifest(manifest(RS + " "))


def test_the_limit_on_layers_with_choices(manifest):
    assert len(read_manifest(manifest(f"rs = {[[1, 2], *[2] * (MAX_DEPTH + 1)]}"))) == 2
    with pytest.raises(LimitError, match="layers"):
        read_manifest(manifest(f"rs = {[[1, 2], *[2] * (MAX_DEPTH + 2)]}"))


def test_overlapping_grids_share_a_file(manifest):
    path = manifest(RS, "network = '1,2,2'\ngrid.shared = [false, true]\ny = 0")
    assert list(read_manifest(path)) == ["capacity_1-2-2.json", "capacity_1-2-2_shared.json"]


def test_a_made_up_name_gives_way_to_the_users_own(manifest):
    made_up, own = read_manifest(manifest(RS, "name = 'Capacity_1-2-2'\nrs = [1, 3, 3]"))
    assert own == "Capacity_1-2-2.json"
    assert re.fullmatch(r"capacity_1-2-2_[0-9a-f]{12}\.json", made_up)


@given(st.lists(st.text("xX/.\\é", max_size=4) | st.text().map(("x" * 500).__add__), unique=True))
def test_names_are_plain_short_distinct_and_independent_of_order(texts):
    sets = [ParameterSet("", "approximation", {"expression": t}, None, set()) for t in texts]
    named = file_names(sets)
    assert len({name.lower() for name in named}) == len(sets)
    assert all(re.fullmatch(r"[a-z][a-z0-9._-]{,120}\.json", name) for name in named)
    assert file_names(sets[::-1]) == named


_KEYS = st.sampled_from([*READERS, "rs", "kind", "name", "grid", "from", "to", "step"])
_VALUES = st.recursive(
    st.sampled_from(["0", "3", "-1", "true", "nan", "1e-2", "'rank'", "'1,2'", "''", "12:00:00"]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda values: f"[{','.join(values)}]")
        | st.dictionaries(_KEYS, inner, max_size=2).map(
            lambda table: "{" + ",".join(map("=".join, table.items())) + "}"
        )
    ),
    max_leaves=6,
)


@given(st.lists(st.tuples(st.sampled_from(["", "grid."]), _KEYS, _VALUES), max_size=20))
def test_any_value_is_read_or_refused(tmp_path, lines):
    for prefix, key, value in lines:
        (path := tmp_path / "m.toml").write_text(text := f"[[set]]\n{prefix}{key} = {value}")
        tomllib.loads(text)
        with suppress(InputError):
            assert all(name.endswith(".json") for name in read_manifest(path))


@pytest.mark.parametrize("part", ["a", ' "a.\\"" ', "'a'"])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]"])
def test_the_limit_on_dotted_keys(manifest, part, line):
    parts = [part] * reader.MAX_KEY_PARTS
    with pytest.raises(InputError, match="unknown key"):
        read_manifest(manifest(line.format(".".join(parts))))
    with pytest.raises(InputError, match="line 2: a key has more than 32 dotted parts"):
        read_manifest(manifest(line.format(".".join([*parts, part]))))


@pytest.mark.parametrize(
    "sets",
    [
        ["rs = [1, [2, 3, 4, 5, 6, 7], 2]"],
        ["grid.inputs = [1024, 2048, 4096]\nwidth = 100000"],
        ["rs = [1, 2, 2]\ngrid.y = [0]"] * 5,
    ],
)
def test_the_limit_on_characters(manifest, monkeypatch, sets):
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 30)
    assert read_manifest(manifest(*sets))
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 29)
    with pytest.raises(LimitError, match="29 characters"):
        read_manifest(manifest(*sets))


def test_an_epsilon_asks_for_the_kind_within_an_error(manifest):
    path = manifest(RS + "epsilon = 0.1", RS + 'kind = "rank"\nrows = "even"\ngrid.epsilon = [0.1]')
    kinds = [each.kind for each in read_manifest(path).values()]
    assert kinds == ["approximate-capacity", "approximate-rank"]
