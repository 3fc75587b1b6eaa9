"""Which cells of a table hold weights. Nothing here knows how many weights are wanted."""

import csv
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from cacsym.errors import InputError
from cacsym.files.names import match_names, natural_order
from cacsym.files.places import describe

_LABEL = re.compile(r"[wW]?([0-9]{1,9})")
_FLOAT = re.compile(r"[-+−]?[0-9]*[.,eE][-+0-9eE]+")
_ROW_NUMBER = re.compile(r"(?:row[ _]?)?[0-9]+(?:[.,]0+)?", re.IGNORECASE)
_WEIGHT_NUMBER = re.compile(f"w[0-9]+|(?i:{_ROW_NUMBER.pattern})")
_TWO_NUMBERS = re.compile(r"[^\W\d][ _.\[]?[0-9]+[^0-9]+[0-9]")
_INDEX_NAME = re.compile(r"index|idx|id|row|unnamed: 0", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


class CellLayout(NamedTuple):
    rows: list[Row]  #: with only the cells that hold weights, in the order of their numbers
    columns: list[int]  #: the file's columns that these come from
    notes: list[str]  #: what was left out, which may explain a wrong number of weights
    header: Sequence[str] = ()  #: the name of each column
    labels: Sequence[str] = ()  #: the name of each row, where that is more than its number


def counts_up(cells: Sequence[str], starts: Sequence[int] = (0, 1)) -> bool:
    """Whether these are 0, 1, 2, ... or w0, w1, w2, ..., from one of the `starts`."""
    return bool(cells) and any(
        all((m := _LABEL.fullmatch(cell)) and int(m[1]) == n for n, cell in enumerate(cells, start))
        for start in starts
    )


def find_layout(
    lines: list[Row], title: Row | None, delimiter: str | None, name: str
) -> CellLayout:
    """Leave out the header, the index and the padding. Any other empty cell is an error.

    `title` is the last line of text above the `lines`, as one cell.
    """
    rows = [row for row in lines if any(row.cells) or row.cells == [""]]  # "" is a missing value
    if not rows:
        return CellLayout([], [], [])
    notes, header = [], []
    width, last = max(len(row.cells) for row in rows), rows[-1].line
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
    index = _index_width(rows, header, len(columns))
    if not (index or numbered or natural_order(header)):
        _refuse_doubt(rows, any(header), delimiter, name)
    labels = [" ".join(row.cells[:index]) for row in rows] if index else []
    if index:
        notes.append(f"column {columns[0] + 1} was taken for an index")
        rows = [Row(line, cells[index:]) for line, cells in rows]
        columns, header = columns[index:], header[index:]
    if index or not full:
        gaps = [n for n, cells in lines[numbered:] if not (cells and all(cells)) and n <= last]
        notes[:0] = [f"line {line} has an empty cell" for line in gaps[:1]]
        _refuse_holes(rows, columns, name, ragged=not (numbered or index))
    return _in_order(CellLayout(rows, columns, notes, header, labels), name)


def _in_order(layout: CellLayout, name: str) -> CellLayout:
    """The rows and columns by their numbers. Labels that say more than a number are kept."""
    rows, columns, notes, header, labels = layout
    if len(rows) == 1 and any(map(_TWO_NUMBERS.search, header)):  # each weight has its own label
        [(line, cells)] = rows
        return CellLayout(
            [Row(line, [cell]) for cell in cells], [0], notes, (), header[: len(cells)]
        )
    if (across := natural_order(header) or []) != sorted(across):
        _refuse_holes(rows, columns, name, ragged=False)
        rows = [Row(line, [cells[c] for c in across]) for line, cells in rows]
        columns = [columns[c] for c in across]
    # Beside several columns, w0 and w1 may as well be layers.
    if all(map((_WEIGHT_NUMBER if len(columns) == 1 else _ROW_NUMBER).fullmatch, labels)):
        if labels and not counts_up(labels):
            rows = [rows[i] for i in match_names(labels, (), f"{name}, in the index")]
        labels = ()
    return CellLayout(rows, columns, notes, header, labels)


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


def _numbers_the_columns(rows: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2, ... and the rest of the table sets it apart."""
    top, body = rows[0].cells, rows[1:]
    names = top
    if _corner(top):  # in any order, and a spreadsheet may have made them 0.0, 1.0, ...
        names = [re.sub("[.,]0+$", "", cell) for cell in top[_corner(top) :]]
        names.sort(key=lambda cell: cell.zfill(9))
    if not counts_up(names) or len(widths := {len(row.cells) for row in body}) != 1:
        return False
    labels = [row.cells[0] for row in body]
    if widths != {len(top)}:  # with spaces between the cells, the empty corner is lost
        fits = widths == {len(top) + 1} and len(top) + len(body) > 2
        return fits and counts_up(top, [0]) and counts_up(labels, [0])
    if _corner(top):
        distinct = len({tuple(row.cells[: _corner(top)]) for row in body}) == len(body)
        return distinct and all(
            re.fullmatch("[0-9]+[.,]0+", c) for c in filter(_FLOAT.fullmatch, labels)
        )
    if len(body) == 1 and len(top) > 2:
        return not counts_up([*filter(None, top + body[0].cells)])
    # One 0 is set apart only by a program that would have spelled the weight 0.0.
    apart = len(top) > 1 or any(re.search("[.,]0$", label) for label in labels)
    return counts_up(top, [0]) and apart and _all_floats(body)


def _refuse_doubt(rows: list[Row], headed: bool, delimiter: str | None, name: str) -> None:
    """Raise if the first row or column counts up as pandas's would, and may as well be weights."""
    top, width = rows[0].cells, len(rows[0].cells)
    if len(rows) < 3 or (width > 1 and not delimiter) or any(len(r.cells) != width for r in rows):
        return
    fix = "if they are weights, write them as 0.0, 1.0, ...; if not, leave them out"
    cells = (
        [cell for row in rows for cell in row.cells] if counts_up(top, [0]) and not headed else []
    )
    integers = all(cell.lstrip("-").isdigit() for cell in cells)
    if cells and (_all_floats(rows[1:]) or (integers and not counts_up(cells))):
        raise InputError(f"{name}, line {rows[0].line}: the cells may be a header; {fix}")
    if width > 2 and counts_up([row.cells[0] for row in rows]):
        raise InputError(f"{name}: the cells of the first column may be an index; {fix}")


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
        return 1
    return int(counts_up(labels) and len(rows) > 2 and (width == 2 or _all_floats(rows, start=1)))


def _corner(cells: list[str]) -> int:
    """How many empty cells a row begins with."""
    return len([*takewhile("".__eq__, cells)])


def _all_floats(rows: list[Row], start: int = 0) -> bool:
    """Whether each entry from column `start` on has a decimal sign or an exponent."""
    return all(_FLOAT.fullmatch(cell) for row in rows for cell in row.cells[start:] if cell)


def _refuse_holes(rows: list[Row], columns: list[int], name: str, ragged: bool) -> None:
    """Where rows may be `ragged`, the empty cells that end one are padding, and are removed."""
    for line, cells in rows:
        while ragged and len(cells) > 1 and not cells[-1]:
            cells.pop()
        if "" in cells or not (ragged or len(cells) == len(columns)):
            column = columns[[*cells, ""].index("")] + 1
            raise InputError(
                f"{name}, line {line}, column {column}: the cell is empty; "
                "write 0 for a weight of zero"
            )
