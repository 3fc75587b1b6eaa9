"""A flat list of weights in a `.txt` or `.csv` file, as people and their programs save it.

The layout alone decides what is a title, a header or an index; docs/circuits.md has the rules.
The network's number of weights settles one thing only: whether a bare `3,5` is one number or two.
"""

import csv
import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import NamedTuple

from cacsym.errors import InputError
from cacsym.files.arrays import Array
from cacsym.files.layout import CellLayout, Row, find_layout
from cacsym.files.numbers import to_ratio
from cacsym.files.places import Place, describe

#: Words allowed for titles and comments, beyond a few for each weight.
SPARE_WORDS = 2**20

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,5}[!?]).*")  # but not a spreadsheet's #N/A or #DIV/0!
_TOKEN = re.compile(r'[^\s,;"]+')
_VALUE = re.compile(r"[-+−]?(?:\.?[0-9]|(?:nan|inf|infinity|n/?a|null|none)$)|#", re.IGNORECASE)
_WORD = re.compile(r"\b[^\W\d]{2,}\b")
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+")
_SPACED_THOUSANDS = re.compile(r"(?<![0-9.,])([0-9]{1,3})[ \xa0\u202f]([0-9]{3})\b")
_NO_INTEGERS = re.compile("^[-−]0,|,0[0-9]")  # nobody writes -0, or 5 as 05


class Heading(NamedTuple):
    """A comment or title above or beside some rows."""

    text: str
    line: int


@dataclass(frozen=True)
class WeightTable(Array):
    """The weights of a text file, not yet read as numbers."""

    layout: CellLayout
    starts: list[int]  #: for each row and for the end, how many weights come before it
    headings: Sequence[Heading] = ()  #: the one that each row stands under, if there are any

    @classmethod
    def of(cls, layout: CellLayout, place: Place) -> "WeightTable":
        entries = [cell for row in layout.rows for cell in row.cells]
        starts = accumulate((len(row.cells) for row in layout.rows), initial=0)
        return cls((len(entries),), entries, place, layout, list(starts))

    def take(self, rows: Sequence[int]) -> "WeightTable":
        """The table of these rows alone."""
        starts, lines = self.starts, self.layout.rows
        taken = [Row(lines[r].line, self.entries[starts[r] : starts[r + 1]]) for r in rows]
        return self.of(self.layout._replace(rows=taken), self.place)

    def place_of(self, index: int) -> Place:
        row = bisect(self.starts, index) - 1
        columns = self.layout.columns
        column = f", column {columns[index - self.starts[row]] + 1}" if columns != [0] else ""
        return Place(f"{self.place}, line {self.layout.rows[row].line}{column}, weight {index}")


def read_table(text: str, name: str, count: int) -> WeightTable:
    """The weights in some text, for a network that has `count` of them.

    >>> read_table(";first;second\\n0;0,5;1/3\\n", "w.csv", 2).entries
    ['0.5', '1/3']
    """
    most = 4 * count + SPARE_WORDS  # checked first, since cutting text up multiplies its size
    if len(text) > 8 * most and next(islice(_TOKEN.finditer(text), most, None), None):
        raise InputError(f"{name}: expected {count:,} weights, found over {most:,} words")
    whole = text.replace("\x1a", "").splitlines()
    lines = [_COMMENT.sub("", line) if "#" in line else line for line in whole]
    first = _first_data_line(lines)
    body = "\n".join(lines[first:])
    if ";" in body or "," not in body:
        table = _table(lines, first, ";" if ";" in body else None, name)
    else:
        table = _table_with_commas(lines, first, name, count)
    _replace_decimal_commas(table, points_may_group=";" in body)
    if len(table.entries) != count:
        if ";" in body and (grouped := _SPACED_THOUSANDS.search(body)):
            table.layout.notes.insert(
                0, f'the space in "{grouped[1]} {grouped[2]}" separates numbers'
            )
        for index, entry in enumerate(table.entries):  # a stray word explains more than the count
            if not _VALUE.match(entry) or not entry[-1].isdigit():
                to_ratio(entry, table.place_of(index))
    if lines[first:] != whole[first:] and not table.layout.labels:
        return replace(table, headings=_headings(whole, first, [r.line for r in table.layout.rows]))
    return table


def _headings(lines: Sequence[str], first: int, rows: Sequence[int]) -> list[Heading]:
    """For the row on each of these lines, the latest run of titles and comments."""
    above, heading, said = dict.fromkeys(rows, Heading("", 0)), Heading("", 0), []
    for number, line in enumerate(lines, 1):
        said.append(line if number <= first else "".join(_COMMENT.findall(line)))
        if number in above:
            text = " ".join(" ".join(said).replace("#", " ").split())
            above[number] = heading = Heading(text, number) if text else heading
            said.clear()
    return list(above.values())


def _first_data_line(lines: Sequence[str]) -> int:
    """Where the titles end: at a line that begins with a value and has no words."""
    for index, line in enumerate(lines):
        tokens = _TOKEN.findall(line)
        if len(tokens) > 1 and re.fullmatch("[wW][0-9]+", tokens[0]):
            del tokens[0]
        if tokens and _VALUE.match(tokens[0]):
            if all(map(_VALUE.match, _WORD.findall(line))) or tokens[0][0] == "#":
                return index
            # In a row with a float, or with as many cells as the line above, a word is a bad cell.
            cell = re.match(r'"?[-+]?[0-9]*(\.)?[0-9]+"?([,;\t])', line)
            above = lines[index - 1] if index else ""
            if cell and (cell[1] or above.count(cell[2]) == line.count(cell[2])):
                return index
    # Every row has a name, or no cell is a plain number. A header may begin with an empty cell.
    rows = (i for i, line in enumerate(lines) if re.match(r'(?!""|[,;\t]).*[0-9]', line))
    return next(rows, len(lines))


def _table_with_commas(lines: Sequence[str], first: int, name: str, count: int) -> WeightTable:
    """Commas separate cells, unless each one could be a decimal sign."""
    words = " ".join(lines[first:]).split()
    commas = [word for word in words if "," in word]
    two_names = first and re.fullmatch(r"[^\s,]*,[^\s,]+", lines[first - 1])
    if two_names or any("." in w for w in words) or not all(map(_DECIMAL_COMMA.fullmatch, commas)):
        return _table(lines, first, ",", name)
    joined = _table(lines, first, None, name)
    two_columns = len(commas) == len(words) == len(joined.layout.rows)
    if any(map(_NO_INTEGERS.search, commas)) or (len(joined.entries) == count and not two_columns):
        return joined
    apart = _table(lines, first, ",", name)
    note = f"there are {len(joined.entries):,} if the commas are decimal signs; then use points"
    apart.layout.notes.append(note)
    return apart


def _table(lines: Sequence[str], first: int, delimiter: str | None, name: str) -> WeightTable:
    """The table whose cells are separated by `delimiter`, and by white space."""
    delimiter = delimiter or _blank_delimiter(lines, first)
    titles = (Row(i + 1, [lines[i]]) for i in reversed(range(first)) if _TOKEN.search(lines[i]))
    layout = find_layout(_rows(lines, first, delimiter, name), next(titles, None), delimiter, name)
    return WeightTable.of(layout, Place(name))


def _blank_delimiter(lines: Sequence[str], first: int) -> str | None:
    """A tab or a space, if each one ends a cell. Otherwise they only align the numbers."""
    body = [line for line in lines[first:] if line.strip()]
    for blank in "\t ":
        headed = first > 0 and re.match(rf"{blank}\S", lines[first - 1])
        table = [lines[first - 1], *body] if headed else body
        if len(table) < 2 or (blank == " " and (table[0][:1], table[1][:2]) != (" ", "0 ")):
            continue  # spaces count only in pandas's layout, with a corner and an index
        if blank in table[0] and len({line.count(blank) for line in table}) == 1:
            return blank
    return None


def _rows(lines: Sequence[str], first: int, delimiter: str | None, name: str) -> list[Row]:
    """The cells of each line from `first` on. `csv` takes one delimiter, so spaces become it."""
    sign = delimiter or ";"
    space = rf"[^\S{sign}]"
    text = rf'|[^\W\d]{{2}}[^{sign}"]*' if delimiter else ""  # a row's name may hold spaces
    gap = re.compile(rf'("[^"]*"{text})|^{space}+|{space}++$|({space}*+{sign}{space}*|{space}+)')

    def closed(match: re.Match[str]) -> str:
        if match[1]:
            return '"' + match[1].strip('"').strip() + '"'
        return sign if match[2] else ""

    tidy = (line if line.split() == [line] else gap.sub(closed, line) for line in lines[first:])
    reader = csv.reader((line + "\n" for line in tidy), delimiter=sign, strict=True)
    try:
        return [Row(first + reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{name}, line {first + reader.line_num}: not CSV: {error}") from None


def _replace_decimal_commas(table: WeightTable, points_may_group: bool) -> None:
    """Decimal commas become points, unless they or the points may be grouping thousands."""
    entries: list[str] = table.entries
    signed = [entry for entry in entries if "," in entry]
    point = next((entry for entry in entries if "." in entry), None)
    if odd := [entry for entry in signed if not _DECIMAL_COMMA.fullmatch(entry)]:
        signed, cause = odd, "is not one number with a decimal comma"
    elif signed and point is not None:
        cause = f"has a comma and {describe(point)} a point, and either may group thousands"
    else:
        signed = signed or [entry for entry in entries if points_may_group and "." in entry]
        if not signed or not all(map(_THOUSANDS.fullmatch, signed)):
            entries[:] = [entry.replace(",", ".") for entry in entries]
            return
        cause = "may have a decimal sign or group thousands"
    raise InputError(
        f"{table.place_of(entries.index(signed[0]))}: {describe(signed[0])} {cause}; "
        "use decimal points, commas between the numbers, and no grouping"
    )
