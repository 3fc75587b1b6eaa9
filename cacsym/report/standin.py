"""The stand-in for `check.Lemma`."""

from collections.abc import Sequence
from typing import NamedTuple


class Lemma(NamedTuple):
    name: str
    status: str
    uses: Sequence[str]
    statement: str
    theory: str | None = None
    paper: str | None = None
