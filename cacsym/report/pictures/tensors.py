"""A tensor network with its partition, its cut and its paths."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from cacsym.bounds.tensors.flow import Flows
from cacsym.certificate.evidence import PathRow
from cacsym.network.partition import COLUMN, ROW, Partition
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers
from cacsym.report.pictures import draw
from cacsym.report.pictures.placement import Placement, place
from cacsym.words import count, counted

_WIDTH, _HEIGHT = 720, 720
_LONGEST_BOND, _LONGEST_PITCH = 92, 52
_LEAST_WIDTH = 400  #: room for the legend
_MARGIN = 22
_MAX_LINES = 8000  #: beyond this, the lines between two layers are one band


class _Marking(NamedTuple):
    """The side of each variable and of each tensor, and the indices that touch both sides."""

    variables: Sequence[int | None]
    tensors: Sequence[int | None]
    cut: Sequence[int]


class _Mark(NamedTuple):
    x: float
    y: float
    side: int | None
    words: str
    title: str


class Drawing(NamedTuple):
    picture: Markup
    key: str  #: the sentences that say how to read it
    cut_cost: Powers | None = None


def _marking(
    network: TensorNetwork, rows: Partition | None, row_tensors: Collection[int] | None
) -> _Marking:
    if rows is None:
        return _Marking([None] * network.inputs, [None] * len(network.tensors), [])
    is_row = [rows.is_row(variable, network.inputs) for variable in range(network.inputs)]
    if row_tensors is None:
        row_tensors = Flows(network, is_row).minimum_cut().row_tensors
    chosen = set(row_tensors)
    variables = [ROW if each else COLUMN for each in is_row]
    tensors = [ROW if number in chosen else COLUMN for number in range(len(network.tensors))]
    touched = {ROW: set[int](), COLUMN: set[int]()}
    for index, side in zip(network.variables, variables, strict=True):
        touched[side].add(index)
    for tensor, side in zip(network.tensors, tensors, strict=True):
        touched[side].update(tensor.indices)
    return _Marking(variables, tensors, sorted(touched[ROW] & touched[COLUMN]))


def draw_tensors(
    network: TensorNetwork,
    rows: Partition | None = None,
    row_tensors: Collection[int] | None = None,
    paths: Sequence[PathRow] = (),
) -> Drawing:
    """The network's graph, with the partition `rows` and the `paths`, if those are given.

    A partition is shown with the cut that has these `row_tensors`, or else with a cheapest one.
    """
    title = f"{counted(len(network.tensors), 'tensor')} and {counted(network.inputs, 'variable')}"
    placement = place(network)
    if placement is None:
        return Drawing(draw("too-large.svg", title=title), "The network is too large to draw.")
    placement, unit, size = _in_pixels(placement)
    mark = min(22.0, unit * (0.75 if placement.layered else 0.3))
    marking = _marking(network, rows, row_tensors)
    cut, variables = marking.cut, set(network.variables)
    points = [
        _Mark(at.real, at.imag, None, "", _index_title(network, index))
        for index, at in enumerate(placement.indices)
    ]
    one_size = len(set(network.sizes)) == 1
    picture = draw(
        "tensors.svg",
        title=f"A network of {title}",
        width=size.real,
        height=size.imag,
        mark=mark,
        layered=placement.layered,
        partitioned=rows is not None,
        **_lines(network, placement),
        paths=[_line(_route(network, placement, path)) for path in paths],
        tensors=[] if placement.layered else list(_tensors(network, placement, marking)),
        variables=list(_variables(network, points, marking)),
        summed=[p for i, p in enumerate(points) if i not in variables and i not in placement.bonds],
        ticks="".join(_tick(placement, i, mark) for i in cut if i in placement.bonds),
        rings=[points[index] for index in cut if index not in placement.bonds],
        sizes=[] if one_size or mark < 16 else list(_sizes(network, placement, mark)),
    )
    key = "A line is an index, and a box a tensor. A dot is a summed index that is no plain bond."
    if placement.layered:
        key = "A mark is an index, and a line a matrix. The variables are in the lowest layer."
    elif len(variables) + len(placement.bonds) == len(points):
        key = key.partition(" A dot")[0]
    if one_size:
        key += f" Every index has size {count(network.sizes[0])}."
    elif mark >= 16:
        key += " The small numbers are sizes."
    cost = Powers((network.sizes[index], 1) for index in cut)
    return Drawing(picture, key, None if rows is None else cost)


def _in_pixels(placement: Placement) -> tuple[Placement, float, complex]:
    """The placement on the page, the distance between neighbours there, and the page's size."""
    points = [*placement.tensors, *placement.indices]
    xs, ys = [p.real for p in points], [p.imag for p in points]
    corner, extent = complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))
    longest = _LONGEST_PITCH if placement.layered else _LONGEST_BOND
    unit = min(longest, _WIDTH / (extent.real or 1), _HEIGHT / (extent.imag or 1))
    width = max(_LEAST_WIDTH, unit * extent.real + 2 * _MARGIN)
    shift = complex((width - unit * extent.real) / 2, _MARGIN) - unit * corner
    moved = placement._replace(
        tensors=[unit * point + shift for point in placement.tensors],
        indices=[unit * point + shift for point in placement.indices],
    )
    return moved, unit, complex(round(width), round(unit * extent.imag + 2 * _MARGIN))


def _line(points: Iterable[complex]) -> str:
    return "M" + " ".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)


def _lines(network: TensorNetwork, placement: Placement) -> dict[str, object]:
    """Each tensor's lines to its indices, which are the fainter the more of them cross."""
    at = placement.indices
    if not placement.layered:
        pairs = zip(placement.tensors, network.tensors, strict=True)
        lines = [_line([point, at[index]]) for point, tensor in pairs for index in tensor.indices]
        return {"lines": "".join(lines), "bands": "", "opacity": "0.7"}
    if len(network.tensors) <= _MAX_LINES:
        lines = [_line(at[i] for i in t.indices) for t in network.tensors if len(t.indices) == 2]
        opacity = min(0.6, 3 / len(lines) ** 0.5)
        return {"lines": "".join(lines), "bands": "", "opacity": f"{opacity:.2f}"}
    ends = [
        sorted((point for point in at if point.imag == y), key=lambda point: point.real)
        for y in sorted({point.imag for point in at})
    ]
    bands = "".join(_line([a[0], a[-1], b[-1], b[0]]) + "z" for a, b in pairwise(ends))
    return {"lines": "", "bands": bands, "opacity": "0"}


def _route(network: TensorNetwork, placement: Placement, path: PathRow) -> Iterator[complex]:
    yield placement.indices[network.variables[path.first]]
    for tensor, index in path.steps:
        yield from (placement.tensors[tensor], placement.indices[index])


def _tick(placement: Placement, bond: int, mark: float) -> str:
    direction = placement.bonds[bond] or 1
    across = 1j * direction / abs(direction) * max(4, mark / 2)
    return _line([placement.indices[bond] - across, placement.indices[bond] + across])


def _tensors(network: TensorNetwork, placement: Placement, marking: _Marking) -> Iterator[_Mark]:
    """A mark for each tensor, with its name. Without one, T3 is tensor 3, and A3 uses array 3."""
    for number, (at, (array, _)) in enumerate(zip(placement.tensors, network.tensors, strict=True)):
        side = marking.tensors[number]
        name = network.array_name(array) or f"{'A' if network.shared else 'T'}{array}"
        yield _Mark(at.real, at.imag, side, _plain(name, 7), _plain(network.describe(number), 200))


def _variables(
    network: TensorNetwork, points: Sequence[_Mark], marking: _Marking
) -> Iterator[_Mark]:
    for variable, index in enumerate(network.variables):
        yield points[index]._replace(side=marking.variables[variable], words=str(variable))


def _sizes(network: TensorNetwork, placement: Placement, mark: float) -> Iterator[_Mark]:
    for index, at in enumerate(placement.indices):
        direction = placement.bonds.get(index)
        if direction:  # beside the line, and clear of a cut across it
            along = direction / abs(direction)
            at += 10 * along + 9j * (-along if along.real >= 0 else along)
        else:
            at += complex(mark / 2 + 7, mark / 2 + 2)
        yield _Mark(at.real, at.imag, None, count(network.sizes[index]), "")


def _index_title(network: TensorNetwork, index: int) -> str:
    return f"index {_plain(network.index_name(index), 40)}, of size {count(network.sizes[index])}"


def _plain(name: str, longest: int) -> str:
    """A user's name, short and without the characters that XML cannot hold."""
    shown = "".join(c if c.isprintable() else "?" for c in name[: longest + 1])
    return shown if len(shown) <= longest else shown[: longest - 1] + "…"
