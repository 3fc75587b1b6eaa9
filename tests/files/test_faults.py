"""Weight files that are easily misread, through the command line, and objects of the wrong type."""

import io
import zipfile
from fractions import Fraction
from pathlib import PurePath
from types import SimpleNamespace

import ml_dtypes
import numpy
import pytest
import safetensors
from safetensors.numpy import save_file

from cacsym import InputError, load_network
from cacsym.feedforward import load_feedforward
from tests.files.trees import read_weights


@pytest.fixture
def evaluate(cli, data):
    folder = data / "faults"
    return lambda name: cli(
        "evaluate", "1,2,2", "--weights", folder / name, "--on", folder / "in.json"
    )


@pytest.mark.parametrize(
    "name",
    ["good.json", "pd_5x2.csv", "r_mat.csv", "col.npz", "wrapped.json", "savetxt_layers.txt"],
)
def test_files_that_open(evaluate, name):
    assert tuple(evaluate(name)) == (0, "output 0: 581/16\n", "")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pandas_nan.csv", "line 8, column 1: the cell is empty"),
        ("pandas_all_nan.csv", "line 2, column 2: the cell is empty"),
        ("empty_cell.csv", "line 2, column 2: the cell is empty"),
        ("twice.npy", "several arrays"),
        ("cp1252_euro.csv", "is not UTF-8 text; save the file as UTF-8"),
        ("numpy_repr.txt", "line 1, weight 0: expected a finite number"),
        ("w.mat", "a MATLAB file, which cacsym does not read; it reads .npy"),
        ("f8.npy", "the type '<f1' is not read; NumPy's files are read with float16"),
    ],
)
def test_files_that_are_refused(evaluate, name, cause):
    code, out, err = evaluate(name)
    assert (code, out) == (2, "")
    assert cause in err


def test_bare_decimal_commas(evaluate, tmp_path):
    (path := tmp_path / "w.txt").write_text("0,5 -1,25 2 0,75 -3 1,5 0,25 4 -0,5 2,5")
    assert tuple(evaluate(path)) == (0, "output 0: 581/16\n", "")


def test_nothing_may_follow_an_array_or_precede_an_archive(tmp_path):
    numpy.save(array := io.BytesIO(), numpy.ones(10))
    numpy.savez(archive := io.BytesIO(), numpy.ones(10))
    with zipfile.ZipFile(doubled := io.BytesIO(), "w") as file:
        file.writestr("w.npy", array.getvalue() * 2)
    for content, cause in [
        (array.getvalue() + numpy.ones(3).tobytes(), "more data than its array"),
        (doubled.getvalue(), "several arrays"),
        (archive.getvalue() * 2, "several archives"),
    ]:
        (tmp_path / "w").write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_weights(tmp_path / "w")


@pytest.mark.parametrize("dtype", [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2])
def test_float8(tmp_path, dtype):
    values = (numpy.arange(136) % 7 / 4).astype(dtype)
    save_file({"theta": values.reshape(1, -1)}, tmp_path / "w")
    exact = [Fraction(i % 7, 4) for i in range(136)]
    assert read_weights(tmp_path / "w", "1,8,8") == read_weights(values, "1,8,8") == exact


@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_short_memory_is_not_damage(evaluate, tmp_path, monkeypatch, suffix):
    def run_out(*_, **__):
        raise MemoryError

    numpy.save(tmp_path / "w.npy", numpy.ones(10))
    numpy.savez(tmp_path / "w.npz", numpy.ones(10))
    save_file({"w": numpy.ones(10)}, tmp_path / "w.safetensors")
    monkeypatch.setattr(numpy.lib.format, "read_array", run_out)
    monkeypatch.setattr(safetensors, "deserialize", run_out)
    code, _, err = evaluate(tmp_path / f"w.{suffix}")
    assert code == 3
    assert "memory" in err


class BytesPath:
    def __fspath__(self):
        return b"missing.npy"


ODD = [
    *[object(), 3, 2.5, True, b"1,2,2", {1, 2}, iter([1]), len, int, Ellipsis, BytesPath()],
    *[[object()] * 3, [[]], {1: 2}, {"W0": object(), "W1": None}, {"regions": 1}, "a\0b"],
    *[numpy.ndarray, numpy.array(3), numpy.ones((2, 0, 2)), numpy.array(["a"] * 10), io.BytesIO()],
    *[SimpleNamespace(ndim=1), [SimpleNamespace(ndim=1)], [numpy.ndarray], PurePath("missing")],
    *[{"conv": SimpleNamespace(shape=1), "of": {"input": 1}}, SimpleNamespace(ndim=2)],
]


@pytest.mark.parametrize("value", ODD, ids=range(len(ODD)))
def test_an_object_that_cannot_be_taken_is_an_input_error(value):
    for load in load_network, load_feedforward, read_weights:
        with pytest.raises(InputError):
            load(value)
