"""`python -m tools.schema` writes docs/certificate.schema.json from the certificate's types."""

import json
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from cacsym.certificate import Document
from cacsym.certificate.parts import Natural, Part
from cacsym.network.convnet import NodeTable
from cacsym.network.partition import Partition
from cacsym.powers import Powers

FILE = Path(__file__).parents[1] / "docs" / "certificate.schema.json"

_POWER = r"[1-9][0-9]*(\^-?[0-9]+)?"
_NUMBER = rf"0|[1-9][0-9]*/[1-9][0-9]*|{_POWER}(\*{_POWER})*"
_PATTERNS: dict[type, str] = {
    Natural: "0|[1-9][0-9]*",
    Powers: _NUMBER,
    Fraction: f"-?({_NUMBER})|0/[1-9][0-9]*",
    Partition: "even|first-half|blocks:[1-9][0-9]*|[0-9]+(,[0-9]+)*",
}


class Lemma(Part, frozen=True):
    """One link of the chain that the checker derives."""

    name: str
    status: Literal["checked", "afp", "argued", "lean"]
    uses: list[str]
    statement: str
    theory: str | None = None
    paper: str | None = None
    theorem: str | None = None


class InputRow(Part, frozen=True):
    input: int


class ConvRow(Part, frozen=True):
    conv: tuple[int, int]
    of: int


class PoolRow(Part, frozen=True):
    pool: tuple[int, int]


def schema() -> dict[str, Any]:
    rows = InputRow, ConvRow, PoolRow

    def custom(kind: type) -> dict[str, Any]:
        if kind is NodeTable:
            choices = [{"$ref": f"#/$defs/{row.__name__}"} for row in rows]
            return {"type": "array", "items": {"oneOf": choices}}
        return {"type": "string", "pattern": f"^({_PATTERNS[kind]})$"}

    kinds = get_args(Document)
    (lemmas, *references), parts = msgspec.json.schema_components(
        [list[Lemma], *kinds, *rows], schema_hook=custom
    )
    envelope = {"format": {"const": "cacsym-certificate"}, "version": {"enum": [1, 2, 3]}}
    for kind in kinds:
        parts[kind.__name__]["properties"] |= envelope | {"lemmas": lemmas}
        parts[kind.__name__]["required"] += [*envelope, "lemmas"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "cacsym certificate, versions 1 to 3",
        "description": "The layout alone. Binary weights need version 2, and sparse or exponential "
        "ones version 3.",
        "oneOf": references[: len(kinds)],
        "$defs": {name: _closed(part) for name, part in parts.items()},
    }


def _closed(part: dict[str, Any]) -> dict[str, Any]:
    """A file has no field but those named, and leaves out one that has no value."""
    part.pop("title", None)
    for field in part.get("properties", {}).values():
        if field.get("default", ...) is None:
            del field["default"]
            field |= next(option for option in field.pop("anyOf") if option != {"type": "null"})
    return part | {"additionalProperties": False} if "properties" in part else part


if __name__ == "__main__":
    FILE.write_text(json.dumps(schema(), indent=2) + "\n")
