"""Arrays in `.npy`, `.npz` and `.safetensors` files. Pickles are never loaded."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from typing import IO, Any

from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.files.places import Place, unexpected
from cacsym.network import circuit

_NPY = b"\x93NUMPY"
_SAFETENSORS_TYPES = {
    "BF16": "bfloat16",
    "C64": "complex64",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
_LONGEST_HEADER = 2**14  # NumPy takes 10,000 bytes, but first reads all that a header announces
_SAVE_INSTEAD = "which cacsym never loads; save plain arrays with numpy.savez or safetensors"
_NOT_READ = "which cacsym does not read; it reads .npy, .npz, .safetensors, .json, .csv and .txt"
_TYPES_READ = (
    "NumPy's files are read with float16, float32, float64 or integers, and .safetensors also "
    "with bfloat16 and float8"
)
#: How the files begin that people give by mistake.
_OTHER_FILES = {
    rb"\x80[\x02-\x05]": f"a pickle, {_SAVE_INSTEAD}",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the file with git lfs pull",
    rb"MATLAB \d\.\d MAT-file": f"a MATLAB file, {_NOT_READ}",
    rb"\x89HDF": f"an HDF5 file, {_NOT_READ}",
    rb"\x1f\x8b": f"a gzip archive, {_NOT_READ}",
    rb"(?s).{0,200}\0\0\0\0": f"a binary format {_NOT_READ}",
}


def read_binary(data: bytes, name: str) -> object:
    """An array, or a dict of named arrays. None if the file may be text."""
    place, suffix = Place(name), name.rpartition(".")[2].lower()
    if data.startswith(_NPY):
        return _npy(io.BytesIO(data), place, circuit.MAX_WEIGHTS)
    if is_safetensors(data):
        return read_safetensors(data, place)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _npz(data, place)
    for beginning, what in _OTHER_FILES.items():
        if re.match(beginning, data):
            raise InputError(f"{name}: this is {what}")
    if suffix in ("npy", "npz", "safetensors"):
        raise InputError(f"{name}: the file does not begin as a .{suffix} file does")
    return None


@contextmanager
def _reporting_damage(place: Place) -> Iterator[None]:
    """Turn any exception into an `InputError`: the libraries name none for a damaged file."""
    try:
        yield
    except (CacsymError, ImportError, MemoryError):
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:120] or type(error).__name__
        if "valid dtype descriptor" in reason:  # as for float8, which NumPy saves but cannot load
            kind = reason.rpartition(" ")[2]
            raise InputError(f"{place}: the type {kind} is not read; {_TYPES_READ}") from error
        raise InputError(f"{place}: the file is damaged or cut short: {reason}") from error


def _npy(file: IO[bytes], place: Place, room: int) -> Any:
    """One array of at most `room` entries. Its header is judged before memory is set aside."""
    import numpy  # not numpy.lib, whose import can fail while another thread imports numpy

    with _reporting_damage(place):
        head = io.BytesIO(file.read(_LONGEST_HEADER))
        npy = numpy.lib.format
        old = npy.read_magic(head) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(head)
        if dtype.hasobject:
            raise InputError(f"{place}: the array holds pickled objects, {_SAVE_INSTEAD}")
        if dtype.kind not in "fiuc":
            raise InputError(f"{place}: the type {dtype} is not read; {_TYPES_READ}")
        if min(shape, default=0) < 0:
            raise unexpected(place, "no negative size in the array's shape", min(shape))
        if prod(shape) > room:
            raise LimitError(
                f"{place}: the limit is {circuit.MAX_WEIGHTS:,} weights in a file; share them, "
                "or ask about almost all weights"
            )
        file.seek(0)
        array = npy.read_array(file, allow_pickle=False)
        rest = file.read(_LONGEST_HEADER)
    if rest.strip(b"\0\r\n"):
        what = "several arrays" if rest.startswith(_NPY) else "more data than its array"
        raise InputError(f"{place}: the file holds {what}; save named arrays with numpy.savez")
    return array


def _npz(data: bytes, place: Place) -> dict[str, Any]:
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    arrays: dict[str, Any] = {}
    room = circuit.MAX_WEIGHTS
    with _reporting_damage(place), ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if any(member.filename.endswith(".pkl") for member in members):
            raise InputError(f"{place}: this archive holds a pickle, {_SAVE_INSTEAD}")
        if min((member.header_offset for member in members), default=0) > 0:
            raise InputError(f"{place}: the file holds several archives; call numpy.savez once")
        for member in members:
            key = member.filename.removesuffix(".npy")
            if key == member.filename or key in arrays:
                raise InputError(
                    f"{place / member.filename}: expected an archive of .npy arrays, each named "
                    "once; save a spreadsheet as .csv"
                )
            # Python unpacks the other methods without any bound on memory.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise InputError(
                    f"{place / key}: expected deflate or no compression, found another method; "
                    "save it with numpy.savez_compressed"
                )
            with archive.open(member) as file:
                arrays[key] = _npy(file, place / key, room)
            room -= arrays[key].size
    return arrays


def is_numpy(data: bytes, name: str) -> bool:
    """Whether the file is a `.npy` or `.npz` file, or is named as one and is no JSON."""
    is_named = name.lower().endswith((".npy", ".npz"))
    return data.startswith(_NPY) or (is_named and not data.lstrip().startswith(b"{"))


def is_safetensors(data: bytes) -> bool:
    return data[5:9] == b"\0\0\0{" and data[9:12] != b"\0\0\0"  # the latter is JSON in UTF-32


def read_safetensors(data: bytes, place: Place) -> dict[str, Any]:
    import numpy
    from safetensors import deserialize

    arrays: dict[str, Any] = {}
    bytes(len(data) + 2**20)  # a MemoryError here, where safetensors would abort or hang
    with _reporting_damage(place):
        for key, tensor in sorted(deserialize(data)):  # type: ignore[no-untyped-call]
            if tensor["dtype"] not in _SAFETENSORS_TYPES:
                raise unexpected(place / key, "floats or integers as the type", tensor["dtype"])
            if tensor["dtype"].startswith(("BF", "F8")):
                import ml_dtypes  # noqa: F401  # gives NumPy the names of bfloat16 and float8
            dtype = numpy.dtype(_SAFETENSORS_TYPES[tensor["dtype"]]).newbyteorder("<")
            arrays[key] = numpy.frombuffer(tensor["data"], dtype).reshape(tensor["shape"])
    return arrays
