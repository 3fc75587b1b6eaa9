"""Arrays in `.npy`, `.npz` and `.safetensors` files. Pickles are never loaded."""

import io
from math import prod
from typing import IO, Any

from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.files.places import Place, unexpected
from cacsym.network import circuit

_SAFETENSORS_TYPES = {
    **{f"F{bits}": f"<f{bits // 8}" for bits in (16, 32, 64)},
    **{f"{k}{bits}": f"<{k.lower()}{bits // 8}" for k in "IU" for bits in (8, 16, 32, 64)},
}
_LONGEST_HEADER = 2**14  # NumPy takes 10,000 bytes, but first reads all that a header announces
_SAVE_INSTEAD = "which cacsym never loads; save plain arrays with numpy.savez or safetensors"


def read_binary(data: bytes, name: str) -> object:
    """An array, or a dict of named arrays. None if the file is none of these formats."""
    place, suffix = Place(name), name.rpartition(".")[2].lower()
    try:
        if data.startswith(b"\x93NUMPY"):
            return _npy(io.BytesIO(data), place, circuit.MAX_WEIGHTS)
        if data[5:9] == b"\0\0\0{":
            return _safetensors(data, place)
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _npz(data, place)
    except CacsymError:
        raise
    except Exception as error:  # the three libraries promise no particular exceptions
        reason = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(f"{name}: the file is damaged or cut short: {reason}") from error
    if data.startswith(b"\x80"):
        raise InputError(f"{name}: this is a pickle, {_SAVE_INSTEAD}")
    if data.startswith(b"version https://git-lfs"):
        raise InputError(f"{name}: this is a Git LFS pointer; fetch the file with git lfs pull")
    if suffix in ("npy", "npz", "safetensors"):
        raise InputError(f"{name}: the file does not begin as a .{suffix} file does")
    return None


def _npy(file: IO[bytes], place: Place, room: int) -> Any:
    """The header is judged before any memory is set aside."""
    from numpy.lib import format as npy

    head = io.BytesIO(file.read(_LONGEST_HEADER))
    old = npy.read_magic(head) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(head)
    if dtype.hasobject:
        raise InputError(f"{place}: the array holds pickled objects, {_SAVE_INSTEAD}")
    if dtype.kind not in "fiu":
        hint = "; NumPy's files lose bfloat16, so use .safetensors" if dtype.str[1:] == "V2" else ""
        raise InputError(f"{place}: expected floats or integers, found the type {dtype}{hint}")
    if min(shape, default=0) < 0:
        raise unexpected(place, "no negative size in the array's shape", min(shape))
    if prod(shape) > room:
        raise LimitError(
            f"{place}: the limit is {circuit.MAX_WEIGHTS:,} weights in a file; share them, "
            "or ask about almost all weights"
        )
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _npz(data: bytes, place: Place) -> object:
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    arrays: dict[str, Any] = {}
    room = circuit.MAX_WEIGHTS
    with ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        if any(member.endswith(".pkl") for member in members):
            raise InputError(f"{place}: this archive holds a pickle, {_SAVE_INSTEAD}")
        for member in members:
            key = member.removesuffix(".npy")
            if key == member or key in arrays:
                raise InputError(
                    f"{place / member}: expected an archive of .npy arrays, each named once; "
                    "save a spreadsheet as .csv"
                )
            # Python unpacks the other methods without any bound on memory.
            if archive.getinfo(member).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise InputError(
                    f"{place / key}: expected deflate or no compression, found another method; "
                    "save it with numpy.savez_compressed"
                )
            with archive.open(member) as file:
                arrays[key] = _npy(file, place / key, room)
            room -= arrays[key].size
    return _unwrapped(arrays)


def _safetensors(data: bytes, place: Place) -> object:
    import numpy
    from safetensors import deserialize

    arrays: dict[str, Any] = {}
    for key, tensor in sorted(deserialize(data)):  # type: ignore[no-untyped-call]
        kind, raw = tensor["dtype"], tensor["data"]
        if kind == "BF16":  # the upper half of a float32
            array = (numpy.frombuffer(raw, "<u2").astype(numpy.uint32) << 16).view(numpy.float32)
        elif kind in _SAFETENSORS_TYPES:
            array = numpy.frombuffer(raw, _SAFETENSORS_TYPES[kind])
        else:
            raise InputError(
                f"{place / key}: expected F16, BF16, F32, F64 or integers, found the type {kind}"
            )
        arrays[key] = array.reshape(tensor["shape"])
    return _unwrapped(arrays)


def _unwrapped(arrays: dict[str, Any]) -> object:
    """A lone array with one axis is the flat list, whatever it is called."""
    [first, *others] = list(arrays.values()) or [None]
    return first if first is not None and first.ndim == 1 and not others else arrays
