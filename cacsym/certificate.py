"""The envelope that every prover fills. Nothing leaves it that the checker has not accepted."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cacsym import check
from cacsym.atomic import write_atomically
from cacsym.errors import CacsymError, InputError, LimitError, NoProofError

Json = dict[str, Any]


class CheckerLimitError(LimitError):
    """The evidence was found, but the checker would not accept its cost."""


@dataclass(frozen=True, repr=False)
class Certificate:
    """A verified certificate: its text, and the checker's own sentence for what it proves."""

    text: str
    statement: str

    @property
    def data(self) -> Json:
        """A fresh copy of the JSON object."""
        data: Json = json.loads(self.text)
        return data

    @property
    def claim(self) -> Json:
        """The `claim` object."""
        claim: Json = self.data["claim"]
        return claim

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Certificate:
        """Read and verify a file."""
        try:
            text = check.read_text(path)
            return cls(text, check.check_text(text).statement)
        except check.Refusal as refusal:
            errors = {"rejected": NoProofError, "unreadable": InputError, "over-limit": LimitError}
            message = f"{os.fspath(path)}: {refusal.verdict}: {refusal}"
            raise errors[refusal.verdict](message) from refusal

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file atomically."""
        write_atomically(path, self.text)

    def __str__(self) -> str:
        return self.statement

    def __repr__(self) -> str:
        return f"<Certificate: {self.statement}>"

    def _repr_html_(self) -> str:
        from cacsym.report import certificate_html

        return certificate_html(self)


def seal(
    kind: str,
    parameters: Json,
    claim: Json,
    lemmas: Sequence[str],
    values: Mapping[str, object],
    evidence: Json,
) -> Certificate:
    """Assemble a certificate and have the checker verify it.

    `lemmas` names entries of the catalogue in `check/lemmas`; `values` fills their blanks.
    """
    text = _layout(
        {
            "format": "cacsym-certificate",
            "version": 1,
            "kind": kind,
            "parameters": parameters,
            "claim": claim,
            "lemmas": [_lemma(name, lemmas, values) for name in lemmas],
            "evidence": evidence,
        }
    )
    try:
        return Certificate(text + "\n", check.check_text(text).statement)
    except check.OverLimit as refusal:
        raise CheckerLimitError(f"the proof is past a limit of the checker: {refusal}") from refusal
    except check.Refusal as refusal:
        raise CacsymError(f"the checker refused the prover's certificate: {refusal}") from refusal


@cache
def lemma_family(family: str) -> dict[str, Json]:
    """The lemmas' wording is part of the format: data that prover and checker each read."""
    file = Path(check.__file__).with_name("lemmas") / f"{family}.toml"
    return tomllib.loads(file.read_text("utf-8"))


@cache
def _catalogue() -> dict[str, Json]:
    return lemma_family("afp") | lemma_family("circuits") | lemma_family("feedforward")


def _lemma(name: str, chain: Sequence[str], values: Mapping[str, object]) -> Json:
    entry = _catalogue()[name]
    uses = [used for used in entry["uses"] if used in chain]
    return {"name": name, **entry, "uses": uses, "statement": entry["statement"].format_map(values)}


def _layout(value: object, indent: str = "", in_table: bool = False) -> str:
    """JSON with one line for each field and each row of a table, so that diffs read well."""
    inner = indent + "  "
    if isinstance(value, dict) and value and (not in_table or "statement" in value):
        lines = [f"{inner}{json.dumps(k)}: {_layout(v, inner)}" for k, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list) and not in_table:
        lines = [inner + _layout(row, inner, in_table=True) for row in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value)
