"""A sweep's results for a paper: a table for each sort of claim, and a plot against the error."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from pathlib import Path

from cacsym.atomic import write_atomically
from cacsym.errors import InputError
from cacsym.extensions import PICTURES, format_for
from cacsym.kinds import ROUNDING
from cacsym.kinds.numbers import DOWN, UP, exactly, power_of_2
from cacsym.powers import Powers
from cacsym.report.document import Table
from cacsym.report.writers import render
from cacsym.sweep import Outcome
from cacsym.sweep.keys import READERS, Value, spell
from cacsym.sweep.rivals import CAPTION, rival_table
from cacsym.sweep.tradeoffs import Error, Tradeoff, tradeoffs
from cacsym.words import count

_SUBJECTS = ("expression", "network")
_WORDS = {"y": "output", "weights": "weights file"}
_NUMBERS = re.compile(r"\d[\d.,/^]*")
_EXACT = {"width": "Width needed", "rank": "Rank"}
#: The numbers of a claim that stand beside its bounds.
_BESIDE = {"except_fraction": "Excepted", "pieces": "Pieces", "units": "Units"}

_FLOATING = 40  #: lines of a table that fit a page; a longer one breaks across pages
_ACROSS = 80  #: characters of a line that fit a page
_AXES = {"epsilon": "relative Frobenius error", "nats": "loss in nats"}

_Column = tuple[str, Sequence[str]]


def as_latex(outcomes: Sequence[Outcome]) -> str:
    """Sets that failed are listed last, so that none goes missing unseen."""
    rivals, rows = rival_table(outcomes)
    by_error = [
        each
        for each in tradeoffs(outcomes)
        if len(each.errors) > 1 and not (rivals and "against" in each.outcomes[0].options)
    ]
    placed = {outcome.path for each in by_error for outcome in each.outcomes}
    outcomes = [outcome for outcome in outcomes if outcome.path not in placed]
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.claim:
            groups[outcome.summary.caption].append(outcome)
    tables = [_table(caption, group) for caption, group in groups.items()]
    if rivals:
        cells = [[_quoted(name), scope, *widths] for name, scope, widths in rows]
        tables.append(Table(["Network", "For", *map(_quoted, rivals)], cells, CAPTION, 2))
    if failed := [[_quoted(o.path.name), o.status] for o in outcomes if o.kind and not o.claim]:
        tables.append(Table(["File", "Status"], failed, "Sets with no verified result.", 2))
    banded = [bands for each in by_error for bands in _by_error(each)]
    banded += [[table] for table in tables]
    return str(render("tables.tex", tables=banded, floating=_FLOATING))


def save_curves(outcomes: Sequence[Outcome], path: str) -> None:
    """Plot each model's bounds against the error, with a panel for each sort of claim."""
    from cacsym.report.pictures.canvas import picture_file
    from cacsym.report.pictures.tradeoffs import Panel, draw_tradeoffs

    panels = []
    for each in tradeoffs(outcomes):
        is_relative, (labels, _) = each.measure == "epsilon", _models(each)
        names = [
            [cell if at == 0 else f"{title.lower()} {cell}" for cell in cells]
            for at, (title, cells) in enumerate(labels)
        ]
        models = []
        for row, *words in zip(each.rows, *names, strict=True):
            points = {
                error: each.bounds(outcome)
                for error, outcome in row.items()
                if outcome.claim and isinstance(error, Fraction) and (error or not is_relative)
            }
            if points:
                models.append(("; ".join(words).replace("`", ""), points))
        up = each.quantity if is_relative or each.quantity == "rank" else "mixture components"
        if rival := each.outcomes[0].options.get("against"):
            up += f" against {Path(spell(rival)).name}"
        if models:
            panels.append(Panel(_AXES[each.measure], up, is_relative, models))
    if not panels:
        raise InputError(f"cannot write {path}: no set at an error has a verified result")
    write_atomically(path, picture_file(draw_tradeoffs(panels), format_for(path, PICTURES)))


def _by_error(tradeoff: Tradeoff) -> Iterator[list[Table]]:
    """Models by errors, in bands of as many errors as fit a line. Each list fits a page."""
    labels, notes = _models(tradeoff)
    verified = [outcome for outcome in tradeoff.outcomes if outcome.claim]
    within = [outcome for outcome in verified if tradeoff.measure in outcome.options]
    captions = dict.fromkeys(outcome.summary.caption.removesuffix(ROUNDING) for outcome in within)
    heading = "epsilon" if tradeoff.measure == "epsilon" else "number of nats"
    caption = " ".join([*captions, f"Each column is for the {heading} at its head.", *notes])
    caption += " Entries are proved, and long bounds are rounded outwards to powers of 2."
    counts = [max(outcome.weight_count or 0 for outcome in row.values()) for row in tradeoff.rows]
    first = [*labels, ("Weights", [count(number) if number else "" for number in counts])]
    bands, room = [list(first)], _ACROSS - sum(min(_length(column), 26) for column in first)
    for error in tradeoff.errors:
        cells = [_entry(tradeoff, row[error]) if error in row else "" for row in tradeoff.rows]
        column = _heading(error, tradeoff.measure), cells
        taken = sum(map(_length, bands[-1][len(first) :]))
        if taken and taken + _length(column) > room:
            bands.append(list(first))
        bands[-1].append(column)
    step = max(1, _FLOATING // len(bands) - 1)
    for start in range(0, len(tradeoff.rows), step):
        yield [
            Table(
                [title for title, _ in band],
                list(zip(*(cells[start : start + step] for _, cells in band), strict=True)),
                "(continued) " * (start > 0) + caption,
                len(labels),
            )
            for band in bands
        ]


def _models(tradeoff: Tradeoff) -> tuple[list[_Column], list[str]]:
    """The columns that name each row's model, and sentences on what all have in common."""
    sets = _settings([next(iter(row.values())).options for row in tradeoff.rows])
    for each, row in zip(sets, tradeoff.rows, strict=True):
        each.pop(tradeoff.measure, None)
        if any(outcome.summary.caption.endswith(ROUNDING) for outcome in row.values()):
            each["network"] = f"{each.get('network', '')} (rounded)"
    labels, notes = _labels(sets, tradeoff.outcomes)
    if any(outcome.summary.caption.endswith(ROUNDING) for outcome in tradeoff.outcomes):
        notes.append(
            "Where it says so, exponentials were rounded to 53 bits, except for an exact claim."
        )
    return labels, notes


def _length(column: _Column) -> int:
    return 2 + max(len(cell.replace("`", "")) for cell in (column[0], *column[1]))


def _heading(error: Error, measure: str) -> str:
    if isinstance(error, str):
        return _quoted(error)
    return "Exact" if error == 0 and measure == "epsilon" else exactly(error)


def _entry(tradeoff: Tradeoff, outcome: Outcome) -> str:
    if not outcome.claim:
        return outcome.status
    least, most = tradeoff.bounds(outcome)
    if least == most:
        return exactly(least)
    lower = _outwards(least, DOWN)
    return f"at least {lower}" if most is None else f"{lower} to {_outwards(most, UP)}"


def _outwards(bound: Powers, rounding: str) -> str:
    """A bound as it is, or if that is long, as a power of 2 that is a bound too."""
    spelled = exactly(bound)
    return spelled if len(spelled) <= 7 or bound.log2() > 1e6 else power_of_2(bound, rounding)


def _table(caption: str, outcomes: Sequence[Outcome]) -> Table:
    sets = _settings([{**outcome.summary.defaults, **outcome.options} for outcome in outcomes])
    labels, notes = _labels(sets, outcomes)
    head, columns = zip(*labels, *_results(outcomes), strict=True)
    notes.append("Each log_2 is that of the number to its left, rounded.")
    return Table(head, list(zip(*columns, strict=True)), " ".join([caption, *notes]), len(labels))


def _labels(
    sets: Sequence[Mapping[str, str]], outcomes: Sequence[Outcome]
) -> tuple[list[_Column], list[str]]:
    """A setting stands in the caption if all sets agree, and in a column if all have it.

    Any other stands beside the network of each set that has it.
    """
    common = [key for key in sets[0] if key not in _SUBJECTS and all(key in s for s in sets)]
    fixed = {key: sets[0][key] for key in common if len({each[key] for each in sets}) == 1}
    names = [_listed({k: v for k, v in each.items() if k not in common}) for each in sets]
    title = "Function" if "expression" in sets[0] else "Network"
    labels: list[_Column] = [(title, names)] if any(names) else []
    for key in (key for key in common if key not in fixed):
        labels.append((_WORDS.get(key, key).capitalize(), [each[key] for each in sets]))
    notes = [f"Throughout: {_listed(fixed)}."] * bool(fixed)
    if any(outcome.summary.defaults.get("y") == 0 for outcome in outcomes):
        notes.append("Output 0 is meant where none is named.")
    return labels, notes


def _settings(sets: Sequence[Mapping[str, Value]]) -> list[dict[str, str]]:
    """Each set's keys and values, as prose. A file goes by its name if no other has that name."""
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
        if key == "generic":
            return "weights left aside" if value == "yes" else "weights as given"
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
