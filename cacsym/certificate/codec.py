"""Between a typed certificate and its text. Versions 1 and 2 read into the same types.

This reader is for files that the checker has accepted, or will be asked about: it tests types, and
nothing about truth. It skips `lemmas`, since `Certificate.proof` has the checker's derivation.
"""

import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import msgspec

from cacsym.certificate.approximate import ApproximateCapacity, ApproximateRank
from cacsym.certificate.circuits import Capacity, Precision, Rank
from cacsym.certificate.distance import Distance
from cacsym.certificate.distributions import Divergence, MixtureCapacity, MixtureRank
from cacsym.certificate.edges import Edges
from cacsym.certificate.feedforward import Approximation, Pieces
from cacsym.certificate.parts import Natural, Part
from cacsym.certificate.trees import ApproximateTreeCapacity, TreeCapacity
from cacsym.errors import InputError
from cacsym.network.convnet import NodeTable
from cacsym.network.partition import Partition
from cacsym.powers import Powers

VERSION = 3
Document = (
    Capacity
    | Rank
    | Precision
    | Approximation
    | Pieces
    | TreeCapacity
    | ApproximateTreeCapacity
    | ApproximateCapacity
    | ApproximateRank
    | Distance
    | MixtureCapacity
    | MixtureRank
    | Divergence
    | Edges
)


def _fraction(text: str) -> Fraction:
    return Powers.parse(text).fraction() if "^" in text or "*" in text else Fraction(text)


#: The types that JSON lacks, each with its reader. All but `NodeTable` are written by `str`.
_READERS: dict[type, Callable[[Any], object]] = {
    Natural: Natural,
    Fraction: _fraction,
    Powers: Powers.parse,
    Partition: Partition,
    NodeTable: NodeTable.from_rows,
}


def _read(kind: type, value: object) -> object:
    return _READERS[kind](value)


def _write(value: object) -> object:
    return value.rows() if isinstance(value, NodeTable) else str(value)


def decode(text: str) -> Document:
    try:
        document: Document = msgspec.json.decode(text, type=Document, dec_hook=_read)
    except msgspec.DecodeError as error:
        raise InputError(f"not a cacsym certificate: {error}") from None
    return document


class _ClaimAlone(msgspec.Struct):
    claim: dict[str, Any]


def read_claim(text: str) -> dict[str, Any]:
    """The claim in the file's own spelling."""
    return msgspec.json.decode(text, type=_ClaimAlone).claim


def kind_of(document: Document) -> str:
    """Its name in the file, and in the table of kinds."""
    return str(document.__struct_config__.tag)


def to_json(part: Part) -> dict[str, Any]:
    """Any part of a certificate as plain JSON values, with tuples for some of the lists."""
    plain: dict[str, Any] = msgspec.to_builtins(part, enc_hook=_write)
    return plain


def differences(first: Part, second: Part) -> list[str]:
    """The names of the fields in which two parts of one type differ."""
    return [
        field.encode_name
        for field in msgspec.structs.fields(first)
        if getattr(first, field.name) != getattr(second, field.name)
    ]


def encode(document: Document) -> Callable[..., str]:
    """A function from the lemmas, or from none, to the text. All else is laid out only once."""
    fields = {"format": "cacsym-certificate", "version": VERSION, **to_json(document)}
    *head, evidence = (_field(name, value, "  ") for name, value in fields.items())

    def text(*lemmas: Mapping[str, object]) -> str:
        chain = [_field("lemmas", list(lemmas), "  ")] if lemmas else []
        return "".join(["{\n", *(f"{field},\n" for field in head + chain), evidence, "\n}\n"])

    return text


def _field(name: str, value: object, indent: str) -> str:
    return f'{indent}"{name}": {_layout(value, indent)}'


def _layout(value: object, indent: str) -> str:
    """JSON with one line for each field and each row of a table, so that diffs read well."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [_field(name, entry, inner) for name, entry in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        rows = (_layout(row, inner) if "statement" in row else _line(row) for row in value)
        return f"[\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}]"
    return json.dumps(value)


def _line(row: object) -> str:
    return msgspec.json.format(msgspec.json.encode(row), indent=0).decode()
