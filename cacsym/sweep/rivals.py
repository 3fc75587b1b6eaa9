"""Architectures against each other: a row for each network, and a column for each rival."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cacsym.kinds.numbers import exactly
from cacsym.sweep.keys import Value, short_names, spell

if TYPE_CHECKING:
    from cacsym.sweep.outcomes import Outcome

CAPTION = (
    "The width that each rival's tree needs at its widest edge, with any tensors at its nodes, to "
    "compute each network exactly, or to come within the relative Frobenius error epsilon."
)


class RivalRow(NamedTuple):
    network: str  #: with the set's other keys
    scope: str  #: the weights that the row is about
    widths: Sequence[str]  #: for each rival; the status of a set that failed


def rival_table(outcomes: Sequence[Outcome]) -> tuple[list[str], list[RivalRow]]:
    """The rivals' names and the rows. There are none unless the sets have several rivals."""
    sets = [outcome for outcome in outcomes if "against" in outcome.options]
    names = short_names(each.options for each in sets)

    def shown(value: Value) -> str:
        return names[value] if isinstance(value, Path) else spell(value)

    rows: dict[str, dict[str, Outcome]] = {}
    for each in sets:
        label = "; ".join(
            shown(value) if key == "network" else f"{key} {shown(value)}"
            for key, value in each.options.items()
            if key != "against"
        )
        rows.setdefault(label, {})[shown(each.options["against"])] = each
    rivals = list(dict.fromkeys(rival for row in rows.values() for rival in row))
    if len(rivals) < 2:
        return [], []
    return rivals, [
        RivalRow(
            label,
            next((_scope(outcome) for outcome in row.values() if outcome.claim), ""),
            [_width(row[rival]) if rival in row else "" for rival in rivals],
        )
        for label, row in rows.items()
    ]


def _scope(outcome: Outcome) -> str:
    rounded = ", exponentials rounded" * outcome.summary.is_rounded
    return f"{outcome.claim['for'].replace('-', ' ')}{rounded}"


def _width(outcome: Outcome) -> str:
    if not outcome.claim:
        return outcome.status
    least, most = outcome.bounds("width")
    if most is None:
        return f">= {exactly(least)}"
    return exactly(least) if least == most else f"{exactly(least)} to {exactly(most)}"
