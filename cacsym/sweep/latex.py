"""A sweep's results as LaTeX, with a table for each sort of claim."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isfinite

from cacsym.kinds import ROUNDING
from cacsym.kinds.numbers import DOWN, UP, exactly, power_of_2
from cacsym.powers import Powers
from cacsym.report.document import Table
from cacsym.report.writers import render
from cacsym.sweep.labels import Column, model_columns, quoted, setting_columns, settings
from cacsym.sweep.outcomes import Outcome
from cacsym.sweep.rivals import CAPTION, rival_table
from cacsym.sweep.tradeoffs import Error, Tradeoff, tradeoffs
from cacsym.words import count

_EXACT = {"width": "Width needed", "rank": "Rank"}
#: The numbers of a claim that stand beside its bounds.
_BESIDE = {"except_fraction": "Excepted", "pieces": "Pieces", "units": "Units"}

_FLOATING = 40  #: lines of a table that fit a page; a longer one breaks across pages
_ACROSS = 80  #: characters of a line that fit a page


def as_latex(outcomes: Sequence[Outcome]) -> str:
    """The tables, to be input into a paper. A last one lists the sets that failed."""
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
        cells = [[quoted(name), scope, *widths] for name, scope, widths in rows]
        tables.append(Table(["Network", "For", *map(quoted, rivals)], cells, CAPTION, 2))
    if failed := [[quoted(o.path.name), o.status] for o in outcomes if o.kind and not o.claim]:
        tables.append(Table(["File", "Status"], failed, "Sets with no verified result.", 2))
    banded = [bands for each in by_error for bands in _by_error(each)]
    banded += [[table] for table in tables]
    return str(render("tables.tex", tables=banded, floating=_FLOATING))


def _by_error(tradeoff: Tradeoff) -> Iterator[list[Table]]:
    """Models by errors, in bands of as many errors as fit a line. Each list fits a page."""
    labels, notes = model_columns(tradeoff)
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


def _length(column: Column) -> int:
    return 2 + max(len(cell.replace("`", "")) for cell in (column[0], *column[1]))


def _heading(error: Error, measure: str) -> str:
    if isinstance(error, str):
        return quoted(error)
    return "Exact" if error == 0 and measure == "epsilon" else exactly(error)


def _entry(tradeoff: Tradeoff, outcome: Outcome) -> str:
    if not outcome.claim:
        return outcome.status
    least, most = outcome.bounds(tradeoff.quantity)
    if least == most:
        return exactly(least)
    lower = _outwards(least, DOWN)
    return f"at least {lower}" if most is None else f"{lower} to {_outwards(most, UP)}"


def _outwards(bound: Powers, rounding: str) -> str:
    """A bound as it is, or if that is long, as a power of 2 that is a bound too."""
    spelled = exactly(bound)
    return spelled if len(spelled) <= 7 or bound.log2() > 1e6 else power_of_2(bound, rounding)


def _table(caption: str, outcomes: Sequence[Outcome]) -> Table:
    sets = settings([{**outcome.summary.defaults, **outcome.options} for outcome in outcomes])
    labels, notes = setting_columns(sets, outcomes)
    head, columns = zip(*labels, *_results(outcomes), strict=True)
    notes.append("Each log_2 is that of the number to its left, rounded.")
    return Table(head, list(zip(*columns, strict=True)), " ".join([caption, *notes]), len(labels))


def _results(outcomes: Sequence[Outcome]) -> Iterator[Column]:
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
