"""A flat list of weights in a `.txt` or `.csv` file, as people and spreadsheets save it.

The numbers are read line by line. Titles and headers above them, `#` comments, empty cells and
a column or row that only numbers the weights are left out.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from cacsym.errors import InputError
from cacsym.files.arrays import Array
from cacsym.files.numbers import to_ratio
from cacsym.files.places import Place, describe

#: Words allowed for titles and comments, beyond a few for each weight.
SPARE_WORDS = 2**20

_CELL = re.compile(r'"[^"]*"|[^\s,;"]+')
_CELL_WITH_COMMAS = re.compile(r'"[^"]*"|[^\s;"]+')
_NUMERIC = re.compile(r"[-+−]?(?:\.?[0-9]|(?:nan|inf|infinity)$)", re.IGNORECASE)
_WORD = re.compile(r"\b[^\W\d]{2,}\b")
_LABEL = re.compile(r"[wW]?([0-9]{1,9})")
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")
_LEADING_ZERO = re.compile(r",0[0-9]")


@dataclass(frozen=True)
class _Cells(Array):
    """Entries that know their line."""

    lines: Sequence[int] = ()

    def place_of(self, index: int) -> Place:
        return Place(f"{self.place}, line {self.lines[index]}, weight {index}")

    def only(self, kept: slice) -> "_Cells":
        entries = self.entries[kept]
        return replace(self, shape=(len(entries),), entries=entries, lines=self.lines[kept])


def read_text(text: str, name: str, count: int) -> Array:
    """The weights in some text, for a network that has `count` of them.

    >>> read_text("first;second\\n0,5;1/3\\n", "w.csv", 2).entries
    ['0.5', '1/3']
    """
    _refuse_surplus(text, name, count)
    lines = [line.partition("#")[0] for line in text.replace("\x1a", "").splitlines()]
    first = next((i for i, line in enumerate(lines) if _is_data(line)), len(lines))
    cells = _with_points(_without_labels(_split(lines, first, name, count), count), lines)
    if len(cells.entries) == count:
        return cells
    for index, entry in enumerate(cells.entries):  # a stray word explains more than a count does
        if not _NUMERIC.match(entry):
            to_ratio(entry, cells.place_of(index))
    if header := [i for i in range(first) if _CELL.search(lines[i])]:
        last = f"line {header[-1] + 1}, {describe(lines[header[-1]])},"
        return replace(cells, note=f"{last} is not just numbers, and was taken for a header")
    if len(cells.entries) == count + 1 and cells.entries[0] == "0" and len(set(cells.lines)) > 1:
        return replace(cells, note="if the first 0 is a column's name, remove it")
    return cells


def _refuse_surplus(text: str, name: str, count: int) -> None:
    """A file that is far too long is refused before it is cut up, which multiplies its size."""
    most = 4 * count + SPARE_WORDS
    if len(text) > 8 * most and next(islice(_CELL.finditer(text), most, None), None):
        raise InputError(f"{name}: expected {count:,} weights, found over {most:,} words")


def _is_data(line: str) -> bool:
    cells = [cell.strip('" ') for cell in _CELL.findall(line)]
    cells = [cell for cell in cells if cell]
    if len(cells) > 1 and _LABEL.fullmatch(cells[0]):
        del cells[0]
    words = (word for word in _WORD.findall(line) if not _NUMERIC.match(word))
    return bool(cells and _NUMERIC.match(cells[0])) and not any(words)


def _cells(lines: list[str], first: int, name: str, pattern: re.Pattern[str]) -> _Cells:
    entries: list[str] = []
    numbers: list[int] = []
    for number, line in enumerate(islice(lines, first, None), first + 1):
        found = pattern.findall(line)
        if '"' in line:
            found = [bare for cell in found if (bare := cell.strip('" '))]
        entries += found
        numbers += [number] * len(found)
    return _Cells((len(entries),), entries, Place(name), lines=numbers)


def _split(lines: list[str], first: int, name: str, count: int) -> _Cells:
    """Beside semicolons a comma is a decimal sign. Otherwise the count must settle what it is."""
    if any(";" in line for line in islice(lines, first, None)):
        return _cells(lines, first, name, _CELL_WITH_COMMAS)
    apart = _cells(lines, first, name, _CELL)
    if any("." in entry for entry in apart.entries) or not any("," in line for line in lines):
        return apart
    joined = _cells(lines, first, name, _CELL_WITH_COMMAS)
    commas = [entry for entry in joined.entries if "," in entry]
    if not commas or not all(map(_DECIMAL_COMMA.fullmatch, commas)):
        return apart
    if any(map(_LEADING_ZERO.search, commas)):  # nobody writes the integer 5 as 05
        return joined
    if len(joined.entries) == count and not _counts_up(e.split(",")[0] for e in joined.entries):
        return joined
    if len(apart.entries) == count or _is_labelled(apart.only(slice(-2 * count, None))):
        return apart
    raise InputError(
        f"{name}: expected {count:,} weights, found {len(apart.entries):,} if commas separate "
        f"them and {len(joined.entries):,} if they are decimal commas"
    )


def _counts_up(entries: Iterable[str]) -> bool:
    """Whether these are at least three labels in a row from 0 or 1, such as w0, w1, w2."""
    numbers: list[int] = []
    for entry in entries:
        if not (label := _LABEL.fullmatch(entry)):
            return False
        numbers.append(int(label[1]))
    return len(numbers) > 2 and any(numbers == list(range(s, s + len(numbers))) for s in (0, 1))


def _is_labelled(cells: _Cells) -> bool:
    """Whether each line holds a label and one weight."""
    starts = cells.lines[::2]
    paired = starts == cells.lines[1::2] and len(set(starts)) == len(starts)
    return paired and _counts_up(cells.entries[::2])


def _without_labels(cells: _Cells, count: int) -> _Cells:
    found = len(cells.entries)
    named = found % 2 == 1 and cells.entries[0] == "0"  # pandas calls an unnamed column 0
    body = cells.only(slice(1, None)) if named else cells
    if _is_labelled(body):
        if found == count:
            raise InputError(
                f"{cells.place}: the first column counts up, so it may be weights or their "
                f"numbers; write the {count:,} weights one on each line"
            )
        return body.only(slice(1, None, 2))
    in_two_lines = found == 2 * count and cells.lines[0] == cells.lines[count - 1]
    if in_two_lines and cells.lines[0] != cells.lines[count] and _counts_up(cells.entries[:count]):
        return cells.only(slice(count, None))
    return cells


def _with_points(cells: _Cells, lines: list[str]) -> _Cells:
    """Decimal commas become points, unless they or the points may be grouping thousands."""
    entries: list[str] = cells.entries
    commas = [index for index, entry in enumerate(entries) if "," in entry]
    if not commas:
        return cells
    point = next((entry for entry in entries if "." in entry), None)
    odd = next((index for index in commas if not _DECIMAL_COMMA.fullmatch(entries[index])), None)
    grouped = all(_THOUSANDS.fullmatch(entries[index]) for index in commas)
    if odd is not None:
        cause = "is not one number with a decimal comma"
    elif point is not None:
        cause = f"has a comma and {describe(point)} a point, and either may group thousands"
    elif grouped and not any(";" in line for line in lines):
        cause = "has a comma that may be a decimal sign or group thousands"
    else:
        return replace(cells, entries=[entry.replace(",", ".") for entry in entries])
    index = commas[0] if odd is None else odd
    raise InputError(
        f"{cells.place_of(index)}: {describe(entries[index])} {cause}; "
        "use one decimal sign and one separator, and no grouping"
    )
