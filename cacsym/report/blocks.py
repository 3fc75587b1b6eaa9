"""What a report says of the rule `blocks`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cacsym.certificate import CircuitDocument
from cacsym.certificate.evidence import Blocks
from cacsym.network.partition import COLUMN, ROW
from cacsym.report.document import Block, Drawn, Figure, Table
from cacsym.report.pictures import CHARACTER, draw
from cacsym.words import count, counted

_WIDTH, _MOST_LINES, _MOST_MARKS = 640, 12, 12
_PITCH, _LINE = 26, 44


class _Closed(NamedTuple):
    """A block with a factor above 1."""

    variables: list[int]  #: those that are not fixed, and lie in no earlier block
    earlier: int  #: how many blocks hand their lines on to it
    factor: int


class _Tile(NamedTuple):
    x: float
    y: float
    width: float
    marks: Sequence[tuple[int | None, str]]  #: a side and a variable, or no side for earlier blocks
    words: str


def explanation(document: CircuitDocument, lower: Blocks) -> Iterator[Block]:
    closed = _closed(document, lower)
    fixed = f"fixes {counted(len(lower.fixed), 'variable')} and " if lower.fixed else ""
    yield (
        f"The certificate {fixed}closes {counted(len(closed), 'block')}, computing exactly modulo "
        f"the prime {lower.modulus}. A block is a part of the network that hands the rest a vector "
        "from some space of dimension d. Restrict its variables on one side to r vectors. If those "
        "on the other side can then make it hand on any r vectors of that space, then the "
        "matricization contains r copies of a smaller one along a diagonal, in which the block is "
        "one variable with d values. So each block multiplies the rank by its r."
    )
    factors = sorted(Counter(block.factor for block in closed).items(), reverse=True)
    if closed:
        table = Table(["Factor r", "Blocks"], [list(map(count, pair)) for pair in factors[:12]])
        yield Drawn(lambda: [_picture(document, closed)], [table])


def _closed(document: CircuitDocument, lower: Blocks) -> list[_Closed]:
    network, fixed = document.tensor_network, dict(lower.fixed or ())
    inside = [_Closed([], 0, 1)] * len(network.tensors)
    inside += (_Closed([v] * (v not in fixed), 0, 1) for v in range(network.inputs))
    found = []
    for part in lower.parts:
        operands = [inside[number] for number in part.of]
        variables = [variable for each in operands for variable in each.variables]
        whole = _Closed(variables, sum(each.earlier for each in operands), part.factor or 1)
        if whole.factor > 1:
            found.append(whole)
        inside.append(_Closed([], 1, 1) if whole.factor > 1 else whole)
    return found


def _picture(document: CircuitDocument, closed: Sequence[_Closed]) -> Figure:
    is_row = document.partition.sides(document.tensor_network.inputs)
    tiles: list[_Tile] = []
    x, y = 2.0, _LINE / 2
    for variables, earlier, factor in closed:
        marks: list[tuple[int | None, str]] = [(None, "")] * min(earlier, _MOST_MARKS // 2)
        shown = sorted(variables)[:_MOST_MARKS]
        marks += ((ROW if is_row[v] else COLUMN, str(v)) for v in shown)
        more = f"+{len(variables) - len(shown)} " if len(shown) < len(variables) else ""
        words = f"{more}×{factor}"
        width = 14 + _PITCH * len(marks) + CHARACTER * len(words)
        if x + width > _WIDTH:
            x, y = 2.0, y + _LINE
        if y > _LINE * _MOST_LINES:
            break
        tiles.append(_Tile(x, y, width, marks, words))
        x += width + 8
    which = "The blocks" if len(tiles) == len(closed) else f"The first {len(tiles)} blocks"
    picture = draw("closed.svg", tiles=tiles, width=_WIDTH, pitch=_PITCH, bottom=tiles[-1].y + 40)
    return Figure([picture], f"{which}, each with its own variables and its factor.")
