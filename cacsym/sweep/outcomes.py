"""What became of each set, and the table and the CSV file that say so."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cacsym.sweep.keys import READERS, spell

_PRECEDENCE = (4, 1, 2, 3)
_CLAIMS = (
    *("for", "width_at_least", "width_at_most", "paper_width_at_least", "rank_at_least"),
    *("rank_at_most", "except_fraction", "error_at_most", "units", "pieces"),
)
_LONGEST_NUMBER = 40


@dataclass(frozen=True)
class Outcome:
    """One file of a sweep. docs/sweeps.md lists the statuses.

    `exit_code` is 0 if all is well. `message` is what was proved, or else what went wrong.
    `options` are the set's keys and values; `claim` is empty unless the file is verified.
    """

    path: Path
    status: str
    exit_code: int
    message: str
    kind: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    claim: Mapping[str, Any] = field(default_factory=dict)


def gravest(codes: Iterable[int]) -> int:
    """
    >>> gravest([0, 3, 1, 2]), gravest([0])
    (1, 0)
    """
    found = set(codes)
    return next((code for code in _PRECEDENCE if code in found), 0)


def tally(outcomes: Sequence[Outcome]) -> str:
    count = Counter(outcome.status for outcome in outcomes)
    return ", ".join(f"{n:,} {status}" for status, n in count.items()) or "nothing done"


def table(outcomes: Sequence[Outcome]) -> str:
    """A line for each file, then the tally. Failures come last, where they stay in view."""
    ordered = sorted(outcomes, key=lambda outcome: outcome.exit_code != 0)
    rows = [("File", "Status", "Result")]
    rows += [(_printable(o.path.name), o.status, _printable(_result(o))) for o in ordered]
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"{name:{first}}  {status:{second}}  {result}" for name, status, result in rows]
    return "\n".join([*lines, tally(ordered)]) + "\n"


def _result(outcome: Outcome) -> str:
    if not outcome.claim:
        return outcome.message
    claim = {key: _short(str(value)) for key, value in outcome.claim.items()}
    if outcome.kind == "approximation":
        return f"error <= {claim['error_at_most']} with {claim['units']} units"
    what = "rank" if outcome.kind == "rank" else "width"
    low, high = claim[f"{what}_at_least"], claim.get(f"{what}_at_most")
    if what == "width" and high is not None and outcome.options.get("shared"):
        what = "unshared width"  # the upper bound does not hold for a shared shallow network
    bounds = f"{what} >= {low}" if high is None else f"{low} <= {what} <= {high}"
    if outcome.claim.get("exact"):
        bounds = f"{what} = {low}"
    if outcome.kind == "precision":
        return f"{bounds} on all but {claim['except_fraction']} of the grid"
    return f"{claim['pieces']} pieces, {bounds}" if outcome.kind == "pieces" else bounds


def _short(number: str) -> str:
    return number if len(number) <= _LONGEST_NUMBER else f"{number[:_LONGEST_NUMBER]}[...]"


def as_csv(outcomes: Sequence[Outcome]) -> str:
    """The same columns whatever the manifest holds, so that scripts can rely on them."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", "status", "kind", *READERS, *_CLAIMS, "message"])
    for o in outcomes:
        options = (spell(o.options.get(key, "")) for key in READERS)
        claims = (o.claim.get(key, "") for key in _CLAIMS)
        writer.writerow(map(_cell, [o.path.name, o.status, o.kind, *options, *claims, o.message]))
    return text.getvalue()


def _cell(text: str) -> str:
    """Spreadsheets run a cell that begins like a formula, unless an apostrophe comes first.

    >>> _cell("-x^2"), _cell("x^2")
    ("'-x^2", 'x^2')
    """
    text = _printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _printable(text: str) -> str:
    text = text.replace("\n", " ")
    return text if text.isprintable() else ascii(text)[1:-1]
