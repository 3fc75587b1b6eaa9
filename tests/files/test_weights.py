import io
import json
import pickle
import tracemalloc
import zipfile
from fractions import Fraction

import ml_dtypes
import numpy
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from cacsym import InputError, LimitError, load_network
from cacsym.files import arrays
from cacsym.network import circuit
from tests.files.trees import read_weights

RS = "2,3,2,2"


def named(dtype="float64"):
    """Figure 2's arrays, each entry its own number in the AFP's order."""
    blocks = {"W0": ([12, 16, 26, 30], 2, 2), "W1": ([6, 20], 3, 2), "W2": ([0], 2, 3)}
    return {
        name: numpy.add.outer(starts, range(r * c)).reshape(-1, r, c).astype(dtype)
        for name, (starts, r, c) in blocks.items()
    }


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=10, max_size=10))
def test_floats_mean_their_exact_value(values):
    exact = list(map(Fraction, values))
    assert read_weights(numpy.array(values)) == read_weights(values) == exact


@given(
    st.sampled_from([16, 32, 64]).flatmap(
        lambda bits: st.tuples(
            st.just(f"float{bits}"),
            st.lists(st.floats(width=bits, allow_nan=False, allow_infinity=False), min_size=1),
        )
    )
)
@example(("float64", [2.0**1023, 0.5]))
@example(("float64", [2.0**1022, 0.5, 0]))
@example(("float64", [5e-324, -0.0]))
@example(("float32", [0]))
def test_large_matrices_of_floats_are_as_exact(case):
    values = numpy.resize(numpy.array(case[1], case[0]), 136)
    assert read_weights(values, "1,8,8") == list(map(Fraction, values.tolist()))
    values[100] = numpy.nan
    with pytest.raises(InputError, match=r"\[100\]: .*NaN"):
        read_weights(values, "1,8,8")


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i8", "u8", ml_dtypes.bfloat16])
def test_every_type_in_every_container(tmp_path, dtype):
    values = (numpy.arange(10) * 10 / 3).astype(dtype)
    if dtype in ("i8", "u8"):
        values[3] = numpy.iinfo(dtype).max
    exact = [Fraction(x.item()) for x in values]
    save_file({"weights": values}, tmp_path / "w.SAFETENSORS")
    assert read_weights(values) == read_weights(list(values)) == exact
    assert read_weights(tmp_path / "w.SAFETENSORS") == exact
    numpy.save(tmp_path / "w.npy", values)
    numpy.savez_compressed(tmp_path / "w.npz", values)
    for name in "w.npy", "w.npz":
        if isinstance(dtype, str):
            assert read_weights(tmp_path / name) == exact
        else:
            with pytest.raises(InputError, match="bfloat16"):
                read_weights(tmp_path / name)


def test_complex_arrays_with_no_imaginary_part(tmp_path):
    values = numpy.arange(136, dtype=numpy.complex64) / 4
    numpy.save(tmp_path / "w.npy", values)
    numpy.savez(tmp_path / "w.npz", values)
    for weights in values, list(values), values.tolist(), *tmp_path.iterdir():
        assert read_weights(weights, "1,8,8") == [Fraction(n, 4) for n in range(136)]


def test_named_arrays_follow_the_afps_order(tmp_path):
    numpy.savez(tmp_path / "w.npz", **{k: numpy.asfortranarray(v) for k, v in named(">f4").items()})
    save_file(named(), tmp_path / "w.safetensors")
    (tmp_path / "w.json").write_text(json.dumps({k: v.tolist() for k, v in named().items()}))
    as_lists = {k: list(v) for k, v in named().items()}
    for weights in named(), as_lists, {**named(), "W2": named()["W2"][0]}, *tmp_path.iterdir():
        assert read_weights(weights, RS) == list(range(34))
    first = {name: array[0] for name, array in named().items()}
    assert read_weights(first, RS, shared=True) == list(range(16))


def test_anything_that_converts_to_an_array():
    class Frame:
        def __array__(self, dtype=None, copy=None):
            return numpy.arange(10.0).reshape(10, 1)

    class TensorWithGradients:
        def __array__(self, dtype=None, copy=None):
            raise RuntimeError("requires grad")

        def tolist(self):
            return list(range(10))

    assert read_weights(Frame()) == read_weights(TensorWithGradients()) == list(range(10))


def with_entry(name, index, value):
    weights = named()
    weights[name][index] = value
    return weights


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (with_entry("W1", (1, 2, 0), "nan"), r"W1\[1\]\[2\]\[0\]: .*found NaN"),
        (with_entry("W0", (3, 1, 1), "-inf"), r"W0\[3\]\[1\]\[1\]: .*found -Infinity"),
        ({**named(), "W1": named()["W1"].swapaxes(1, 2)}, r"W1: .*\(2, 3, 2\).*transposed"),
        ({**named(), "W0": named()["W0"][0]}, "W0: .*with --shared"),
        ({**named(), "W0": 3}, "W0: expected an array"),
        ({**named(), "bias": [1]}, '"bias"'),
        ({"W0": named()["W0"]}, "W1 is missing"),
        (range(33), "expected 34 weights, found 33"),
        ([], "found 0"),
        (range(16), "with --shared"),
        (numpy.ones((2, 17)), r"shape \(2, 17\)"),
        (numpy.ones(34, bool), "real numbers"),
        (numpy.arange(34) * 1j, r"\[1\]: expected real numbers, found 1j"),
        ([*range(33), 1j], r"\[33\]: .*the complex number 1j"),
        (numpy.ma.masked_equal(range(34), 5), r"\[5\]: .*null"),
        ([*range(33), True], r"\[33\]: .*true"),
        ([*range(33), [1]], r"\[33\]: .*a list"),
        (set(range(34)), "an array of numbers"),
    ],
)
def test_bad_weights_are_refused_with_the_place(weights, message):
    with pytest.raises(InputError, match=message):
        read_weights(weights, RS)


def test_named_arrays_need_layers(data):
    with pytest.raises(InputError, match="layered"):
        load_network(data / "bridge.json", weights=named())


def test_pickles_are_never_loaded(tmp_path):
    objects = numpy.array([Fraction(1)] * 10, dtype=object)
    numpy.save(tmp_path / "a.npy", objects)
    numpy.savez(tmp_path / "b.npz", W0=objects)
    (tmp_path / "c.npy").write_bytes(pickle.dumps([1] * 10))
    with zipfile.ZipFile(tmp_path / "d.pt", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps([1] * 10))
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"pickle.*never loads"):
            read_weights(path)


def test_a_file_cut_short_anywhere_is_refused(tmp_path):
    numpy.save(tmp_path / "w.npy", numpy.ones(10))
    numpy.savez(tmp_path / "w.npz", numpy.ones(10))
    save_file({"w": numpy.ones(10)}, tmp_path / "w.safetensors")
    for path in tmp_path.iterdir():
        whole = path.read_bytes()
        for length in range(0, len(whole), 7):
            path.write_bytes(whole[:length])
            with pytest.raises(InputError, match=path.name):
                read_weights(path)


def test_the_limit_on_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(circuit, "MAX_WEIGHTS", 10)
    numpy.save(tmp_path / "w.npy", numpy.ones(10))
    assert read_weights(tmp_path / "w.npy") == [1] * 10
    numpy.savez(tmp_path / "w.npz", W0=numpy.ones(10), W1=numpy.ones(1))
    with pytest.raises(LimitError, match="10 weights"):
        read_weights(tmp_path / "w.npz")


def test_the_limits_on_common_denominators(monkeypatch):
    assert read_weights(["1e-1999", "1e2000", *[1] * 8])[0] == Fraction(1, 10**1999)
    for pair in ["1e-2000", "1e2000"], [Fraction(1, 3**5000), Fraction(1, 2**8000)], [10**4000, 1]:
        with pytest.raises(LimitError, match="4,000 digits"):
            read_weights([*pair, *[1] * 8])
    monkeypatch.setattr(arrays, "MAX_TOTAL_BITS", 30)
    assert read_weights(["1/7"] * 10) == [Fraction(1, 7)] * 10
    with pytest.raises(LimitError, match="30 bits"):
        read_weights(["1/8"] * 10)


def test_long_numerators_count_and_are_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(arrays, "MAX_TOTAL_BITS", 136 * 10)
    assert read_weights(numpy.full(136, 1023.0), "1,8,8") == [1023] * 136
    with pytest.raises(LimitError, match="1,360 bits"):
        read_weights(numpy.full(136, 1024.0), "1,8,8")
    monkeypatch.setattr(arrays, "_BATCH", 1)
    for long in "1e3999", "1e-3999":
        with pytest.raises(LimitError, match="1,360 bits"):
            read_weights([long, "never read", *[1] * 8])
    with pytest.raises(InputError, match=r"weights: \[5\]"):
        read_weights([*[1] * 5, "five", *[1] * 4])


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_compression_that_cannot_be_bounded_is_refused(tmp_path, method):
    numpy.save(member := io.BytesIO(), numpy.ones(10))
    with zipfile.ZipFile(tmp_path / "w.npz", "w", method) as archive:
        archive.writestr("w.npy", member.getvalue())
    with pytest.raises(InputError, match="expected deflate or no compression"):
        read_weights(tmp_path / "w.npz")


def test_a_header_that_announces_gigabytes_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "w.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("w.npy", b"\x93NUMPY\2\0\xff\xff\xff\xff" + bytes(2**25))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            read_weights(tmp_path / "w.npz")
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_negative_sizes_cannot_slip_under_the_limit(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (-(2**32), 2**32 - 1)}
    with open(tmp_path / "w.npy", "wb") as file:
        numpy.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="no negative size"):
        read_weights(tmp_path / "w.npy")
