"""A sweep's results as tables for a paper: one for each sort of claim, which its caption states."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from pathlib import Path

from cacsym.kinds import exactly
from cacsym.powers import Powers
from cacsym.report.document import Table, count
from cacsym.report.writers import render
from cacsym.sweep import Outcome
from cacsym.sweep.keys import READERS, Value, spell
from cacsym.sweep.rivals import CAPTION, rival_table

_SUBJECTS = ("expression", "network")
_WORDS = {"y": "output", "weights": "weights file"}
_NUMBERS = re.compile(r"\d[\d.,/^]*")
_EXACT = {"width": "Width needed", "rank": "Rank"}
#: The numbers of a claim that stand beside its bounds.
_BESIDE = {"except_fraction": "Excepted", "pieces": "Pieces", "units": "Units"}

_Column = tuple[str, Sequence[str]]


def as_latex(outcomes: Sequence[Outcome]) -> str:
    """Sets that failed are listed last, so that none goes missing unseen."""
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.claim:
            groups[outcome.summary.caption].append(outcome)
    tables = [_table(caption, group) for caption, group in groups.items()]
    rivals, rows = rival_table(outcomes)
    if rivals:
        cells = [[_quoted(name), scope, *widths] for name, scope, widths in rows]
        tables.append(Table(["Network", "For", *map(_quoted, rivals)], cells, CAPTION, 2))
    if failed := [[_quoted(o.path.name), o.status] for o in outcomes if o.kind and not o.claim]:
        tables.append(Table(["File", "Status"], failed, "Sets with no verified result.", 2))
    return str(render("tables.tex", tables=tables))


def _table(caption: str, outcomes: Sequence[Outcome]) -> Table:
    """A setting stands in the caption if all sets agree, and in a column if all have it.

    Any other stands beside the network of each set that has it.
    """
    sets = _settings(outcomes)
    common = [key for key in sets[0] if key not in _SUBJECTS and all(key in s for s in sets)]
    fixed = {key: sets[0][key] for key in common if len({each[key] for each in sets}) == 1}
    names = [_listed({k: v for k, v in each.items() if k not in common}) for each in sets]
    title = "Function" if "expression" in sets[0] else "Network"
    labels: list[_Column] = [(title, names)] if any(names) else []
    for key in (key for key in common if key not in fixed):
        labels.append((_WORDS.get(key, key).capitalize(), [each[key] for each in sets]))
    head, columns = zip(*labels, *_results(outcomes), strict=True)
    notes = [f"Throughout: {_listed(fixed)}."] * bool(fixed)
    if any(outcome.summary.defaults.get("y") == 0 for outcome in outcomes):
        notes.append("Output 0 is meant where none is named.")
    notes.append("Each log_2 is that of the number to its left, rounded.")
    return Table(head, list(zip(*columns, strict=True)), " ".join([caption, *notes]), len(labels))


def _settings(outcomes: Sequence[Outcome]) -> list[dict[str, str]]:
    """Each set's keys and values, as prose. A file goes by its name if no other has that name."""
    sets = [{**outcome.summary.defaults, **outcome.options} for outcome in outcomes]
    files = {value for each in sets for value in each.values() if isinstance(value, Path)}
    names = Counter(file.name for file in files)

    def shown(key: str, value: Value) -> str:
        if isinstance(value, Path):
            return _quoted(value.name if names[value.name] == 1 else spell(value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        if key == "expression" or not _NUMBERS.fullmatch(str(value)):
            return _quoted(str(value))
        return f"rs = {value}" if key in ("network", "other", "against") else str(value)

    return [
        {k: shown(k, each[k]) for k in READERS if k in each and (k, each[k]) != ("y", 0)}
        for each in sets
    ]


def _listed(settings: Mapping[str, str]) -> str:
    def phrase(key: str, value: str) -> str:
        if key == "shared":
            return "shared weights" if value == "yes" else "unshared weights"
        return value if key in _SUBJECTS else f"{_WORDS.get(key, key)} {value}"

    keys = sorted(settings, key=lambda key: key != "expression")
    return "; ".join(phrase(key, settings[key]) for key in keys)


def _results(outcomes: Sequence[Outcome]) -> Iterator[_Column]:
    def numbers(field: str) -> list[str]:
        return [exactly(Powers.parse(o.claim[field])) if field in o.claim else "" for o in outcomes]

    yield "Weights", [count(outcome.weight_count or 0) for outcome in outcomes]
    yield from ((title, numbers(field)) for field, title in _BESIDE.items() if any(numbers(field)))
    logarithms = [outcome.log2 for outcome in outcomes]
    for quantity in ("width", "rank", "error", "distance"):
        least, most = f"{quantity}_at_least", f"{quantity}_at_most"
        bounds = [("At least", least, numbers(least)), ("At most", most, numbers(most))]
        if bounds[0][2] == bounds[1][2]:
            bounds = [(_EXACT.get(quantity, "Error"), least, bounds[0][2])]
        for title, field, cells in bounds:
            if any(cells):
                yield title, cells
                yield "log_2", [_logarithm(each.get(field)) for each in logarithms]


def _logarithm(value: float | None) -> str:
    if value is None or not isfinite(value):
        return ""
    return f"{value:,.1f}" if abs(value) < 1e7 else f"{value:.1e}"


def _quoted(text: str) -> str:
    """A user's text as code, which it cannot end."""
    return "`{}`".format(text.replace("`", r"\x60"))
