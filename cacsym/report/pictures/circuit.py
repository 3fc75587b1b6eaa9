"""A circuit with its partition and cut: node by node if it is small, and otherwise by layer."""

from collections.abc import Iterator, Sequence
from itertools import islice

from cacsym.bounds.steps import COLUMN, ROW, Step, postorder, upwards
from cacsym.report.document import counted
from cacsym.report.layers import Band, bands, cut_readers
from cacsym.report.markup import Content, Markup, tag
from cacsym.report.pictures.canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    WHITE,
    box,
    dot,
    label,
    legend,
    stroke,
    svg,
    text_width,
)

#: A network with more inputs, or more nodes above one another, is drawn by layer.
MAX_INPUTS = 20
MAX_HEIGHT = 24

_COLOURS = {ROW: BLUE, COLUMN: ORANGE, None: GREY}
_INPUTS_IN_STRIP = 12


def draw_circuit(root: Step, output: int, variables: Sequence[int] | None) -> Markup:
    """The steps' sides give the partition and the cut. They may have none."""
    names = variables or range(root.node.inputs)
    return _Tree(root, output, names).picture() if fits(root) else _by_layer(root, output, names)


def fits(root: Step) -> bool:
    """Whether it is drawn node by node."""
    return root.node.inputs <= MAX_INPUTS and _heights(root)[root] <= MAX_HEIGHT


def leaves(root: Step) -> Iterator[Step]:
    """The inputs from left to right."""
    stack = [root]
    while stack:
        step = stack.pop()
        stack += reversed(step.of)
        if not step.of:
            yield step


def _heights(root: Step) -> dict[Step, int]:
    """Nested pools count as one."""

    def height(step: Step, below: list[int]) -> int:
        nested = (len(step.of) == len(child.of) == 2 for child in step.of)
        return max((h + (not same) for h, same in zip(below, nested, strict=True)), default=0)

    return upwards(root, height)


def _operands(pool: Step) -> Iterator[Step]:
    for child in pool.of:
        yield from _operands(child) if len(child.of) == 2 else [child]


def _symbol(x: float, y: float, side: int | None, size: float) -> Markup:
    """Columns are square, so that the sides differ without colour too."""
    radius = 2 if side == COLUMN else size / 2
    return box(x, y, size, size, _COLOURS[side], rx=radius)


def _input(x: float, y: float, side: int | None, variable: int) -> Markup:
    number = label(x, y, str(variable), WHITE, room=22)
    return tag("g", _symbol(x, y, side, 24), number, class_="input")


def _cut(x: float, y: float, reach: float) -> Markup:
    return stroke(f"M{x - reach} {y}h{2 * reach}", RED, 2.5, stroke_dasharray="5 2.5")


def _key(x: float, y: float, root: Step, is_cut: bool) -> Content:
    if next(leaves(root)).side is None:
        return ()
    sides = [(_symbol(0, 0, ROW, 14), "rows"), (_symbol(0, 0, COLUMN, 14), "columns")]
    return legend(x, y, sides + [(_cut(0, 0, 10), "cut")] * is_cut)


class _Tree:
    _STEP = 43

    def __init__(self, root: Step, output: int, variables: Sequence[int]) -> None:
        self.root, self.output, self.variables = root, output, variables
        self.heights, self.cut = _heights(root), cut_readers(postorder(root))
        shapes = [self._shape(step) for step in postorder(root) if len(step.of) == 1]
        widest = max(map(text_width, shapes), default=40)
        self.pitch = max(widest + 20, min(76, 480 // root.node.inputs))
        self.width = max(260, self.pitch * root.node.inputs + 16)
        self.wires: list[str] = []
        self.nodes: list[Content] = []

    def picture(self) -> Markup:
        x, y = self._draw(self.root, 0)
        self.wires.append(f"M{x} {y}V26")
        bottom = self._y(0) + 56
        key = _key(self.width / 2, bottom, self.root, bool(self.cut))
        return svg(
            f"A network with {counted(self.root.node.inputs, 'input')}",
            self.width,
            bottom + (14 if key else -24),
            stroke("".join(self.wires), opacity=0.7),
            label(x, 14, f"output {self.output}"),
            self.nodes,
            key,
        )

    def _y(self, height: int) -> float:
        return 54 + self._STEP * (self.heights[self.root] - height)

    def _shape(self, conv: Step) -> str:
        return f"{conv.width}x{conv.of[0].width}"

    def _draw(self, step: Step, first: int) -> tuple[float, float]:
        """Draw the subnetwork whose inputs start at `first`. Returns where its wire starts."""
        y = self._y(self.heights[step])
        if not step.of:
            x = self.width / 2 + self.pitch * (first - (self.root.node.inputs - 1) / 2)
            size = label(x, y + 23, f"size {step.width}", font_size=10)
            self.nodes += _input(x, y, step.side, self.variables[first]), size
            return x, y - 12
        if len(step.of) == 1:
            return self._convolution(step, first, y), y - 11
        ends = []
        for child in _operands(step):
            ends.append(self._draw(child, first))
            first += child.node.inputs
        x = (ends[0][0] + ends[-1][0]) / 2
        for start, below in ends:
            turn = 9 if start < x else -9
            if abs(start - x) < 18:
                self.wires.append(f"M{start} {below}V{y + 20}L{x} {y + 9}")
            else:
                self.wires.append(f"M{start} {below}V{y + 9}q0 -9 {turn} -9H{x - turn}")
        ring = dot(x, y, 9, "none", stroke=INK, stroke_width=1.2)
        self.nodes.append(tag("g", tag("title", "pool"), ring, dot(x, y, 2, INK), class_="pool"))
        return x, y - 9

    def _convolution(self, step: Step, first: int, y: float) -> float:
        x, below = self._draw(step.of[0], first)
        self.wires.append(f"M{x} {below}V{y + 11}")
        shape = self._shape(step)
        radius = 2 if step.side == COLUMN else 11 if step.side == ROW else 5
        frame = box(x, y, text_width(shape) + 14, 22, _COLOURS[step.side], rx=radius)
        self.nodes.append(tag("g", frame, label(x, y, shape, WHITE), class_="convolution"))
        if step in self.cut:
            cost = label(x + 14, y + 22, str(step.of[0].width), RED, text_anchor="start")
            self.nodes.append(tag("g", _cut(x, y + 22, 10), cost, class_="cut", font_weight=700))
        return x


def _by_layer(root: Step, output: int, variables: Sequence[int]) -> Markup:
    width, layers = 500, bands(root)[::-1]
    middle, y = width / 2 + 50, 54
    shapes: list[Content] = [label(middle, 14, f"output {output}")]
    for i, band in enumerate(layers):
        length = 250 + 130 * i / max(1, len(layers) - 1)
        name = f"layer{'s' * (len(band.layers) > 1)} {band.name}"
        shapes += stroke(f"M{middle} {y - 28}v14", opacity=0.7), _bar(band, middle, y, length)
        shapes.append(label(4, y, name, room=middle - length / 2 - 8, text_anchor="start"))
        if band.cuts:
            words = f"{counted(band.cuts, 'vector')}{' within' * (len(band.layers) > 1)}"
            cost = label(
                middle + 66, y + 29, words, RED, room=width - middle - 76, text_anchor="start"
            )
            shapes.append(stroke(f"M{middle} {y + 14}v16", opacity=0.7))
            shapes.append(tag("g", _cut(middle, y + 29, 58), cost, class_="cut", font_weight=700))
            y += 16
        y += 42
    shown = list(islice(leaves(root), _INPUTS_IN_STRIP))
    left = middle - 14.5 * len(shown)
    shapes += (_input(left + 29 * i, y, step.side, variables[i]) for i, step in enumerate(shown))
    key = _key(width / 2, y + 42, root, any(band.cuts for band in layers))
    return svg(
        f"A network with {counted(root.node.inputs, 'input')}, by layer",
        width,
        y + (56 if key else 18),
        shapes,
        stroke(f"M{middle} {y - 28}v12", opacity=0.7),
        label(left + 29 * len(shown), y, "…" * (root.node.inputs > len(shown))),
        label(4, y, counted(root.node.inputs, "input"), room=108, text_anchor="start"),
        key,
    )


def _bar(band: Band, x: float, y: float, length: float) -> Markup:
    """Coloured by the share of its convolutions on each side."""
    parts, left = [], x - length / 2
    for side, colour in _COLOURS.items():
        if share := length * band.sides[side] / band.convolutions:
            parts.append(box(left + share / 2, y, share, 28, colour, rx=0))
            left += share
    words = f"{counted(band.convolutions, 'convolution')}: {band.shape}"
    return tag("g", parts, label(x, y, words, WHITE, room=length - 8), class_="layer")
