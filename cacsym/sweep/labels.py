"""The words that say which set a table's row or a plot's curve is about."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from cacsym.kinds.summaries import UNTIED
from cacsym.sweep.keys import READERS, Value, short_names
from cacsym.sweep.outcomes import Outcome
from cacsym.sweep.tradeoffs import Tradeoff

_SUBJECTS = ("expression", "network")
_WORDS = {"y": "output", "weights": "weights file"}
_NUMBERS = re.compile(r"\d[\d.,/^]*")
Column = tuple[str, Sequence[str]]  #: its title, and its cells


def model_columns(tradeoff: Tradeoff) -> tuple[list[Column], list[str]]:
    """The columns that name each row's model, and sentences on what all have in common."""
    sets = settings([next(iter(row.values())).options for row in tradeoff.rows])
    for each, row in zip(sets, tradeoff.rows, strict=True):
        each.pop(tradeoff.measure, None)
        if any(outcome.summary.is_rounded for outcome in row.values()):
            each["network"] = f"{each.get('network', '')} (rounded)"
    labels, notes = setting_columns(sets, tradeoff.outcomes)
    if any(outcome.summary.is_rounded for outcome in tradeoff.outcomes):
        notes.append(
            "Where it says so, exponentials were rounded to 53 bits, except for an exact claim."
        )
    return labels, notes


def setting_columns(
    sets: Sequence[Mapping[str, str]], outcomes: Sequence[Outcome]
) -> tuple[list[Column], list[str]]:
    """The columns that tell the sets apart, and sentences for the caption.

    A setting stands in the caption if all sets agree, and in a column if all have it. Any other
    stands beside the network of each set that has it.
    """
    common = [key for key in sets[0] if key not in _SUBJECTS and all(key in s for s in sets)]
    fixed = {key: sets[0][key] for key in common if len({each[key] for each in sets}) == 1}
    names = [_listed({k: v for k, v in each.items() if k not in common}) for each in sets]
    title = "Function" if "expression" in sets[0] else "Network"
    labels: list[Column] = [(title, names)] if any(names) else []
    for key in (key for key in common if key not in fixed):
        labels.append((_WORDS.get(key, key).capitalize(), [each[key] for each in sets]))
    notes = [f"Throughout: {_listed(fixed)}."] * bool(fixed)
    if any(outcome.summary.defaults.get("y") == 0 for outcome in outcomes):
        notes.append("Output 0 is meant where none is named.")
    if any(outcome.summary.is_untied for outcome in outcomes):
        notes.append(UNTIED)
    return labels, notes


def settings(sets: Sequence[Mapping[str, Value]]) -> list[dict[str, str]]:
    """Each set's keys and values, as prose."""
    names = short_names(sets)

    def shown(key: str, value: Value) -> str:
        if isinstance(value, Path):
            return quoted(names[value])
        if isinstance(value, bool):
            return "yes" if value else "no"
        if key == "expression" or not _NUMBERS.fullmatch(str(value)):
            return quoted(str(value))
        return f"rs = {value}" if key in ("network", "other", "against") else str(value)

    return [
        {k: shown(k, each[k]) for k in READERS if k in each and (k, each[k]) != ("y", 0)}
        for each in sets
    ]


def _listed(values: Mapping[str, str]) -> str:
    def phrase(key: str, value: str) -> str:
        if key == "generic":
            return "weights left aside" if value == "yes" else "weights as given"
        if key == "shared":
            return "shared weights" if value == "yes" else "unshared weights"
        return value if key in _SUBJECTS else f"{_WORDS.get(key, key)} {value}"

    keys = sorted(values, key=lambda key: key != "expression")
    return "; ".join(phrase(key, values[key]) for key in keys)


def quoted(text: str) -> str:
    """A user's text as code, which it cannot end."""
    return "`{}`".format(text.replace("`", r"\x60"))
