"""A matrix as a grid of cells, with its entries where they fit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from cacsym.network.matrices import Matrix
from cacsym.report.markup import Content, Markup, tag
from cacsym.report.pictures.canvas import BLUE, INK, ORANGE, WHITE, box, label, svg

SHADES = 16
_LEGIBLE_SIDE = 16


def is_legible(matrix: Matrix) -> bool:
    """Whether it is small, with entries that are short integers."""
    small = max(len(matrix), len(matrix[0])) <= _LEGIBLE_SIDE
    return small and all(x.denominator == 1 and -10 < x < 100 for row in matrix for x in row)


def draw_matrix(matrix: Matrix, name: str) -> Markup:
    rows, columns = len(matrix), len(matrix[0])
    cell = min(24, 340 // max(rows, columns))
    width = max(columns * cell + 24, 100)
    left, largest = (width - columns * cell) / 2, max(abs(x) for row in matrix for x in row) or 1
    shades = [
        [ceil(abs(x) * SHADES / largest) * (1 if x > 0 else -1) for x in row] for row in matrix
    ]
    entries: list[Content] = []
    if is_legible(matrix):
        entries = [
            label(
                left + (j + 0.5) * cell,
                (i + 0.5) * cell,
                str(x).replace("-", "−"),
                WHITE if abs(shades[i][j]) > 0.7 * SHADES else INK,
                opacity=None if x else 0.45,
            )
            for i, row in enumerate(matrix)
            for j, x in enumerate(row)
        ]
    return svg(
        f"{name}, {rows} by {columns}",
        width,
        rows * cell + 28,
        heat_map(shades, left, 0, cell),
        entries,
        label(width / 2, rows * cell + 15, name),
    )


def heat_map(shades: Sequence[Sequence[int]], left: float, top: float, cell: float) -> Content:
    """Cells from -SHADES (orange) through 0 (blank) to SHADES (blue), one path for each shade."""
    rows, columns = len(shades), len(shades[0])
    ground = box(columns / 2, rows / 2, columns, rows, "#888", rx=0, opacity=0.12)
    return tag(
        "g",
        ground,
        _paths(shades),
        transform=f"translate({left:g} {top:g}) scale({cell:g})",
        shape_rendering="crispEdges",
        class_="cells",
    )


def _paths(shades: Sequence[Sequence[int]]) -> Iterator[Markup]:
    runs: defaultdict[int, list[str]] = defaultdict(list)
    for i, row in enumerate(shades):
        j = 0
        for shade, run in groupby(row):
            length = len(list(run))
            runs[shade].append(f"M{j} {i}h{length}v1H{j}z")
            j += length
    for shade in sorted(runs.keys() - {0}):
        colour, strength = BLUE if shade > 0 else ORANGE, 0.06 + 0.94 * abs(shade) / SHADES
        yield tag("path", d="".join(runs[shade]), fill=colour, fill_opacity=strength)
