"""What became of each set, and the table and the CSV file that say so."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cacsym.kinds.summaries import Summary
from cacsym.powers import Powers
from cacsym.sweep.keys import READERS, spell
from cacsym.sweep.rivals import CAPTION, rival_table
from cacsym.words import aligned, printable

_PRECEDENCE = (4, 1, 2, 3)
#: Scripts count on the positions of these columns, so any other comes after them.
_FIRST_COLUMNS = """
    file status kind network expression inputs width input-size weights shared y against-depth rows
    bits loss epsilon activation budget for width_at_least width_at_most paper_width_at_least
    rank_at_least rank_at_most except_fraction error_at_most units pieces message rival vacuous
    error_at_least distance_at_least distance_at_most
"""
_BOUNDS = [name for name in _FIRST_COLUMNS.split() if name.endswith(("_at_least", "_at_most"))]
_LOGARITHMS = [f"log2_{name}" for name in ("weight_count", *_BOUNDS)]
_COLUMNS = list(dict.fromkeys([*_FIRST_COLUMNS.split(), *READERS, "weight_count", *_LOGARITHMS]))
_COLUMNS += ["information_at_least", "infinite"]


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
    summary: Summary = field(default_factory=Summary)

    @property
    def weight_count(self) -> int | None:
        """The number of weights of the set's network, if the file is verified."""
        return self.summary.weight_count

    @property
    def log2(self) -> dict[str, float]:
        """The binary logarithm of each bound in `claim`, and of `weight_count`, rounded."""
        numbers = {name: self.claim[name] for name in _BOUNDS if name in self.claim}
        if self.weight_count is not None:
            numbers["weight_count"] = str(self.weight_count)
        return {name: Powers.parse(number).log2() for name, number in numbers.items()}

    def bounds(self, quantity: str) -> tuple[Powers, Powers | None]:
        """A verified set's lower bound on its width or rank, and the upper one if it has one."""
        least, most = self.claim[f"{quantity}_at_least"], self.claim.get(f"{quantity}_at_most")
        return Powers.parse(least), None if most is None else Powers.parse(most)


def gravest(codes: Iterable[int]) -> int:
    """The exit code of a whole sweep.

    >>> gravest([0, 3, 1, 2]), gravest([0])
    (1, 0)
    """
    found = set(codes)
    return next((code for code in _PRECEDENCE if code in found), 0)


def table(outcomes: Sequence[Outcome]) -> str:
    """A line for each file, then the counts. Failures come last, where they stay in view."""
    ordered = sorted(outcomes, key=lambda outcome: outcome.exit_code != 0)
    rows = [("File", "Status", "Result")]
    rows += [(o.path.name, o.status, o.summary.words or o.message) for o in ordered]
    lines = [*_lines(rows), *_rivals(outcomes)]
    counts = Counter(outcome.status for outcome in ordered)
    return "\n".join([*lines, ", ".join(f"{n:,} {status}" for status, n in counts.items())]) + "\n"


def _rivals(outcomes: Sequence[Outcome]) -> list[str]:
    rivals, rows = rival_table(outcomes)
    if not rivals:
        return []
    cells = [["Network", "For", *rivals], *([name, scope, *widths] for name, scope, widths in rows)]
    return ["", CAPTION, *_lines(cells), ""]


def _lines(rows: Sequence[Sequence[str]]) -> list[str]:
    return aligned([list(map(_one_line, row)) for row in rows])


def as_csv(outcomes: Sequence[Outcome]) -> str:
    """A row for each file. The columns are the same for every manifest, for scripts' sake."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for outcome in outcomes:
        row = {**vars(outcome), **outcome.claim, "file": outcome.path.name}
        row |= {key: outcome.options.get(key, "") for key in READERS}  # a claim has `rows` too
        row["rival"] = outcome.summary.rival
        cells = {key: _cell(spell(row.get(key, ""))) for key in _COLUMNS}
        numbers = {f"log2_{name}": value for name, value in outcome.log2.items()}
        writer.writerow({**cells, **numbers, "weight_count": outcome.weight_count})
    return text.getvalue()


def _cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula.

    >>> _cell("-x^2"), _cell("x^2")
    ("'-x^2", 'x^2')
    """
    text = _one_line(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))
