"""Which cells of a table hold weights. Nothing here knows how many weights are wanted."""

import csv
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from cacsym.errors import InputError
from cacsym.files.places import describe

_LABEL = re.compile(r"[wW]?([0-9]{1,9})")
_FLOAT = re.compile(r"[-+−]?[0-9]*[.,eE][-+0-9eE]+")
_INDEX_NAME = re.compile(r"index|idx|id|row|unnamed: 0", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    rows: list[Row]  #: with only the cells that hold weights
    columns: list[int]  #: the file's columns that these come from
    notes: list[str]  #: what was left out, which may explain a wrong number of weights
    doubts: list[str]  #: what to warn of, if the weights are taken


def counts_up(cells: Sequence[str], starts: Sequence[int] = (0, 1)) -> bool:
    """Whether these are 0, 1, 2, ... or w0, w1, w2, ..., from one of the `starts`."""
    return bool(cells) and any(
        all((m := _LABEL.fullmatch(cell)) and int(m[1]) == n for n, cell in enumerate(cells, start))
        for start in starts
    )


def find_layout(lines: list[Row], title: Row | None, delimiter: str | None, name: str) -> Layout:
    """Leave out the header, the index and the padding. Any other empty cell is an error.

    `title` is the last line of text above the `lines`, as one cell.
    """
    rows = [row for row in lines if any(row.cells) or row.cells == [""]]  # "" is a missing value
    if not rows:
        return Layout([], [], [], [])
    notes, doubts, header = [], [], []
    width = max(len(row.cells) for row in rows)
    if title:
        notes.append(f"line {title.line}, {describe(title.cells[0])}, was taken for a header")
        header = _header(title.cells[0], delimiter, rows, width)
    full = all(cells and "" not in cells for _, cells in lines)  # then nothing need be searched
    columns = list(range(width)) if full else _used_columns(rows, width, header)
    if len(columns) < width:
        rows = [Row(n, [cells[c] for c in columns if c < len(cells)] or [""]) for n, cells in rows]
        header = header and [header[c] for c in columns]
    if numbered := _numbers_the_columns(rows):
        notes.append(f"line {rows[0].line} counts up, and was taken for a header")
        header = ["", *rows.pop(0).cells][-len(columns) :]
    elif len(rows) > 2 and _may_be_a_header(rows):
        doubts.append(
            f"line {rows[0].line} was read as weights; if it is pandas's header, save the table "
            "with header=False"
        )
    labels = [row.cells[0] for row in rows]
    if index := _index_width(rows, header, len(columns)):
        notes.append(f"column {columns[0] + 1} was taken for an index")
        if index == 1 and all(map(str.isdigit, labels)) and not counts_up(labels):
            doubts.append("the index does not count up; the rows were read in the file's order")
        rows, columns = [Row(line, cells[index:]) for line, cells in rows], columns[index:]
    elif len(columns) > 2 and len(rows) > 2 and counts_up(labels):
        doubts.append('the first column was read as weights; if it is an index, name it "index"')
    if index or not full:
        notes = _first_empty(lines[numbered:], rows[-1].line) + notes
        _refuse_holes(rows, columns, name, ragged=not (numbered or index))
    return Layout(rows, columns, notes + doubts, doubts)


def _header(title: str, delimiter: str | None, rows: list[Row], width: int) -> list[str]:
    """The name of each column, or none if the title does not name them."""
    cells = csv.reader([title[: csv.field_size_limit()]], delimiter=delimiter or " ")
    names = [cell.strip() for cell in next(cells)]
    no_prose = title.startswith('"') or (len(names) > 1 and " " not in title)
    if no_prose and len(names) == width - 1 and counts_up([row.cells[0] for row in rows]):
        closing_delimiters = not any(row.cells[-1] for row in rows)
        if not closing_delimiters or (width > 3 and _all_floats(rows, start=1)):
            names.insert(0, "")  # R's write.table leaves out the cell above the index
    last = max(len(row.cells) - _corner(row.cells[::-1]) for row in rows) - 1  # with an entry
    return names if len(names) == width and any(names[last:]) else []


def _used_columns(rows: list[Row], width: int, names: list[str]) -> list[int]:
    """All but the margins and spacers: columns with no name and no entry."""
    used = sorted({c for cells in (names, *(r.cells for r in rows)) for c in _filled(cells)})
    if len(rows) == 1:  # a gap in the only row is a hole
        return list(range(used[0], used[-1] + 1))
    if used == [0] and counts_up([row.cells[0] for row in rows]):  # an index without its weights
        return list(range(width))
    return used


def _filled(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell]


def _first_empty(lines: list[Row], last: int) -> list[str]:
    """A note on the first empty cell or line up to line `last`, in case it is no padding."""
    for line, cells in lines:
        if not (cells and all(cells)) and line <= last:
            column = f", column {cells.index('') + 1}" if cells else ""
            return [f"line {line}{column} is empty"]
    return []


def _numbers_the_columns(rows: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2, ... and the rest of the table sets it apart."""
    top, body = rows[0].cells, rows[1:]
    names = top[_corner(top) :]
    if not counts_up(names) or len(widths := {len(row.cells) for row in body}) != 1:
        return False
    labels = [row.cells[0] for row in body]
    if widths != {len(top)}:  # with spaces between the cells, the empty corner is lost
        fits = widths == {len(top) + 1} and len(top) + len(body) > 2
        return fits and counts_up(top, [0]) and counts_up(labels, [0])
    if _corner(top):
        distinct = len({tuple(row.cells[: _corner(top)]) for row in body}) == len(body)
        return distinct and not any(map(_FLOAT.fullmatch, labels))
    if len(body) == 1 and len(top) > 2:
        return not counts_up([*filter(None, top + body[0].cells)])
    # One 0 is set apart only by a program that would have spelled the weight 0.0.
    apart = len(top) > 1 or any(re.search("[.,]0$", label) for label in labels)
    return counts_up(top, [0]) and apart and _all_floats(body)


def _may_be_a_header(rows: list[Row]) -> bool:
    """Whether pandas could have written this table with its first row as the header."""
    top, body = rows[0].cells, rows[1:]
    if not counts_up(top, [0]) or any(len(row.cells) != len(top) for row in body):
        return False
    cells = [cell for row in body for cell in row.cells]
    integers = all(cell.lstrip("-").isdigit() for cell in cells)
    return _all_floats(body) or (integers and not counts_up(top + cells))


def _index_width(rows: list[Row], header: list[str], width: int) -> int:
    """How many columns on the left only name the rows."""
    labels = [row.cells[0] for row in rows]
    if header and _INDEX_NAME.fullmatch(header[0]) and (width > 1 or counts_up(labels)):
        return 1
    if width < 2:
        return 0
    if _corner(header) and all(header[_corner(header) :]):
        return _corner(header)
    if all(label[:1] in ("w", "W") and _LABEL.fullmatch(label) for label in labels):
        return int(counts_up(labels) or width > 2)
    return int(counts_up(labels) and len(rows) > 2 and (width == 2 or _all_floats(rows, start=1)))


def _corner(cells: list[str]) -> int:
    """How many empty cells a row begins with."""
    return len([*takewhile("".__eq__, cells)])


def _all_floats(rows: list[Row], start: int = 0) -> bool:
    """Whether each entry from column `start` on has a decimal sign or an exponent."""
    return all(_FLOAT.fullmatch(cell) for row in rows for cell in row.cells[start:] if cell)


def _refuse_holes(rows: list[Row], columns: list[int], name: str, ragged: bool) -> None:
    """Where rows may be `ragged`, the empty cells that end one are padding, and are removed."""
    holes: list[tuple[int, int]] = []
    for line, cells in rows:
        while ragged and len(cells) > 1 and not cells[-1]:
            cells.pop()
        if not all(cells) or not (ragged or len(cells) == len(columns)):
            filled = set(_filled(cells))
            span = len(cells) if ragged else len(columns)
            holes += [(line, columns[c] + 1) for c in range(span) if c not in filled]
            if len(holes) > 4:
                break
    if holes:
        first, *others = (f"line {line}, column {column}" for line, column in holes[:4])
        more = f" (so are {'; '.join(others)}{'; ...' * (len(holes) > 4)})" if others else ""
        raise InputError(f"{name}, {first}: the cell is empty{more}; write 0 for a weight of zero")
