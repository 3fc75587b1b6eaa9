"""Binary weight files, written by hand so that their headers can lie."""

import io
import struct
import zipfile
from collections.abc import Mapping
from math import prod
from random import Random

from tools.fuzz.mutations import (
    INTEGERS,
    encode,
    mutate_bytes,
    mutate_document,
    mutate_text,
    to_json,
)

Shape = tuple[int, ...]

_NUMPY_TYPES = {"<f8": 8, ">f8": 8, "<f4": 4, "<f2": 2, "<f16": 16, "<i8": 8, "<u8": 8, "|i1": 1}
_ODD_TYPES = ("|O", "|b1", "<c16", "|V2", "|S0", "<U999999999", "<M8[s]", "(99999,99999)f8", "f,f")
_TENSOR_TYPES = {"F64": 8, "F32": 4, "F16": 2, "BF16": 2, "I64": 8, "U8": 1, "BOOL": 1, "C64": 8}
_METHODS = (*[zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED] * 8, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


def _entries(rng: Random, size: int) -> bytes:
    """Any bits, or many that are alike: zeros, subnormals, the largest floats and NaNs."""
    alphabet = rng.choice((bytes(range(256)), b"\0", b"\0\1", b"\0\x3f\x40", b"\x7f\xef\xff"))
    return bytes(rng.choices(alphabet, k=size))


def _false_shape(rng: Random, shape: Shape) -> Shape:
    size = rng.choice(INTEGERS)
    return rng.choice(
        ((), (size,), (0, size), (size, 0), (-size, -size), (*shape, size), (1,) * 70 + shape)
    )


def npy(rng: Random, shape: Shape, honest: bool = False) -> bytes:
    kind, width = rng.choice(list(_NUMPY_TYPES.items()))
    entries = _entries(rng, prod(shape) * width)
    lie = None if honest else rng.choice(("shape", "type", "text", "length", "bytes", None))
    header = repr(
        {
            "descr": rng.choice(_ODD_TYPES) if lie == "type" else kind,
            "fortran_order": rng.random() < 0.3,
            "shape": _false_shape(rng, shape) if lie == "shape" else shape,
        }
    )
    text = encode(mutate_text(rng, header) if lie == "text" else header)
    version, length_bytes = rng.choice(((1, 2), (2, 4), (3, 4)))
    length = (rng.choice(INTEGERS) - 1 if lie == "length" else len(text)) % 256**length_bytes
    data = b"\x93NUMPY%c\0%b%b%b" % (
        version,
        length.to_bytes(length_bytes, "little"),
        text,
        entries,
    )
    return mutate_bytes(rng, data) if lie == "bytes" else data


def npz(rng: Random, shapes: Mapping[str, Shape]) -> bytes:
    lie = rng.choice(("member", "member", "name", "directory", "bytes", None))
    victim, file = rng.choice(list(shapes)), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, shape in shapes.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            if (lie, name) == ("name", victim):
                member.filename = ascii(mutate_text(rng, member.filename))[1:-1][:1000]
            content = npy(rng, shape, honest=(lie, name) != ("member", victim))
            archive.writestr(member, content, rng.choice(_METHODS))
            if (lie, name) == ("directory", victim):  # which is written last, from these fields
                field = rng.choice(("file_size", "compress_size", "header_offset"))
                setattr(member, field, rng.choice(INTEGERS) % 2**64)
    return mutate_bytes(rng, file.getvalue()) if lie == "bytes" else file.getvalue()


def safetensors(rng: Random, shapes: Mapping[str, Shape]) -> bytes:
    lie = rng.choice(("header", "header", "shape", "length", "bytes", None))
    header: dict[str, object] = {"__metadata__": {"format": "pt"}}
    body = b""
    for name, shape in shapes.items():
        kind, width = rng.choice(list(_TENSOR_TYPES.items()))
        if lie == "shape":
            shape = _false_shape(rng, shape)
        entries = _entries(rng, max(0, min(prod(shape), 1000)) * width)
        offsets = [len(body), len(body) + len(entries)]
        header[name] = {"dtype": kind, "shape": list(shape), "data_offsets": offsets}
        body += entries
    text = mutate_document(rng, header, to_json) if lie == "header" else encode(to_json(header))
    length = rng.choice(INTEGERS) % 2**64 if lie == "length" else len(text)
    data = struct.pack("<Q", length) + text + body
    return mutate_bytes(rng, data) if lie == "bytes" else data
