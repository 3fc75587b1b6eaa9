"""`python -m tools.tutorial` draws the pictures of docs/tutorial.md, from the files on it."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import sympy

import cacsym
from cacsym.network import (
    Conv,
    Convnet,
    Input,
    evaluate_net,
    matricize,
    tensors_from_net,
    witness,
)
from cacsym.report import network_svg
from cacsym.report.pictures import BLUE, GREY, INK, ORANGE, RED

DOCS = Path(__file__).parents[1] / "docs"
Rows = Sequence[Sequence[Any]]

LINE = 17  #: the height of a matrix's row
COLUMN = 116  #: the room for each input of a circuit
MARGIN = 104  #: the room for the names of the layers


def pictures() -> dict[Path, str]:
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r'^```json title="(.+?)\.json"\n(.*?)^```', page, re.MULTILINE | re.DOTALL)
    files = {name: json.loads(body) for name, body in blocks}
    deep: Any = cacsym.load_network("2,3,2,2", weights=files["weights"])
    shallow: Any = cacsym.flatten(deep)
    inputs = files["inputs"]
    drawn = {
        "figure-2": evaluation("The deep circuit 2,3,2,2", deep.convnet(), inputs),
        "shallow": evaluation("An equal shallow network", shallow.convnet(), inputs),
        "witness": evaluation("The paper's witness", witness(deep.rs), inputs),
        "matricizations": matricizations(deep.convnet()),
        "cut-first-half": network_svg(deep.rs, "first-half"),
        "cut-even": network_svg(deep.rs, "even"),
        "zeros": zeros(deep),
    }
    return {DOCS / "images" / f"tutorial-{name}.svg": svg for name, svg in drawn.items()}


def evaluation(title: str, net: Convnet, inputs: Rows) -> str:
    """A layered circuit with its matrices, and the vector that leaves each node."""
    wires: list[str] = []
    marks: list[str] = []
    names: dict[int, str] = {}

    def draw(node: Convnet, first: int, top: int) -> int:
        """Draws the node over the inputs from `first` on, and gives the height where they end."""
        x = centre(node, first)
        vector = evaluate_net(node, inputs[first : first + node.inputs])
        marks.append(text(x, top + 10, f"({', '.join(map(number, vector))})", BLUE, bold=True))
        if isinstance(node, Input):
            marks.append(text(x, top + 29, f"input {first}"))
            return top + 42
        if isinstance(node, Conv):
            rows: Any = node.matrix
            middle, bottom = top + 34 + LINE * len(rows) // 2, top + 48 + LINE * len(rows)
            wires.append(f"M{x} {top + 20}V{bottom}")
            marks.append(matrix_box(x, middle, rows))
            names[middle] = "convolution"
            return draw(node.of, first, bottom)
        middle = top + 40
        names[middle] = "pool"
        wires.append(f"M{x} {top + 20}V{middle - 9}")
        marks.append(f'<circle cx="{x}" cy="{middle}" r="9" fill="none" stroke="{INK}"/>')
        marks.append(f'<circle cx="{x}" cy="{middle}" r="2"/>')
        for child in pooled(node):
            below = centre(child, first)
            wires.append(f"M{x + (9 if below > x else -9)} {middle}H{below}v16")
            end = draw(child, first, middle + 16)
            first += child.inputs
        return end

    height = draw(net, 0, 4)
    marks += [text(4, y, name, anchor="start") for y, name in ({14: "output"} | names).items()]
    return picture(title, MARGIN + COLUMN * net.inputs, height, [path("".join(wires)), *marks])


def centre(node: Convnet, first: int) -> int:
    return MARGIN + COLUMN * first + COLUMN * node.inputs // 2


def pooled(node: Convnet) -> list[Convnet]:
    """What a pool multiplies, where nested pools count as one."""
    if isinstance(node, Conv | Input):
        return [node]
    return pooled(node.left) + pooled(node.right)


def matrix_box(x: int, y: int, rows: Rows) -> str:
    width, height = 20 * len(rows[0]) + 12, LINE * len(rows) + 8
    left, top = x - width // 2, y - height // 2
    entries = (
        text(left + 16 + 20 * j, top + 12 + LINE * i, number(entry), "#fff")
        for i, row in enumerate(rows)
        for j, entry in enumerate(row)
    )
    return rectangle(left, top, width, height, GREY) + "".join(entries)


def matricizations(net: Convnet) -> str:
    """The tensor of output 0 of a circuit with four inputs of size 2, laid out in two ways."""
    tensor = tensors_from_net(net)[0]
    indices = [f"{first} {second}" for second, first in product(range(2), repeat=2)]
    marks = []
    for left, rows, columns in (120, (0, 1), (2, 3)), (410, (0, 2), (1, 3)):
        matrix = sympy.Matrix(matricize(rows, tensor))
        marks += [
            text(left + 72, 12, "inputs {} and {}".format(*columns), ORANGE),
            text(left - 76, 112, "inputs", BLUE),
            text(left - 76, 130, "{} and {}".format(*rows), BLUE),
            text(left + 72, 214, f"rank {matrix.rank()}", bold=True),
        ]
        for i, index in enumerate(indices):
            marks.append(text(left + 18 + 36 * i, 36, index, ORANGE))
            marks.append(text(left - 20, 68 + 36 * i, index, BLUE))
            for j, entry in enumerate(matrix.row(i)):
                marks.append(rectangle(left + 1 + 36 * j, 51 + 36 * i, 34, 34, GREY))
                marks.append(text(left + 18 + 36 * j, 68 + 36 * i, number(entry), "#fff"))
    return picture("Two matricizations of one tensor", 568, 228, marks)


def zeros(network: Any) -> str:
    """Where p is 0 as w0 and w2 run from -2 to 2. Each of its factors is linear in those two."""
    weights = [sympy.Rational(w) for matrix in network.weights for row in matrix for w in row]
    values = {sympy.Symbol(f"w{i}"): weight for i, weight in enumerate(weights)}
    across, up = sympy.symbols("w0 w2")
    ours = values.pop(across), values.pop(up)
    p = cacsym.polynomial(network.rs).sympy().subs(values)

    def place(a: Any, b: Any) -> tuple[int, int]:
        return int(210 + 55 * a), int(134 - 55 * b)

    marks = [f'<rect x="100" y="24" width="220" height="220" fill="{BLUE}" opacity="0.12"/>']
    for tick in range(-2, 3):
        marks.append(text(place(tick, 0)[0], 258, number(tick)))
        marks.append(text(92, place(0, tick)[1], number(tick), anchor="end"))
    for factor, _ in sympy.factor_list(p)[1]:
        a, b = factor.coeff(up), -factor.coeff(across)
        reach = 2 / max(abs(a), abs(b))
        ends = *place(reach * a, reach * b), *place(-reach * a, -reach * b)
        marks.append(path("M{} {}L{} {}".format(*ends), RED, 2))
    x, y = place(*ours)
    marks += [
        text(210, 278, across.name),
        text(50, 134, up.name),
        text(328, 134, "p = 0", RED, anchor="start", bold=True),
        f'<circle cx="{x}" cy="{y}" r="4" fill="{BLUE}"/>',
        text(x, y - 34, "our weights", BLUE, bold=True),
        text(x, y - 17, f"p = {p.subs({across: ours[0], up: ours[1]})}", BLUE, bold=True),
    ]
    return picture("The zeros of p in a plane of weights", 390, 292, marks)


def picture(title: str, width: int, height: int, marks: Iterable[str]) -> str:
    """It has no background, and its colours read on light and on dark."""
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" fill="{INK}" font-size="14" text-anchor="middle" '
        'font-family="system-ui, Segoe UI, Liberation Sans, sans-serif">'
    )
    return "\n".join([start, f"<title>{title}</title>", *marks, "</svg>\n"])


def text(
    x: int, y: int, words: str, fill: str = INK, anchor: str = "middle", bold: bool = False
) -> str:
    style = f'fill="{fill}" text-anchor="{anchor}"' + (' font-weight="700"' if bold else "")
    return f'<text x="{x}" y="{y}" dy="0.35em" {style}>{words}</text>'


def rectangle(x: int, y: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5" fill="{fill}"/>'


def path(steps: str, stroke: str = INK, width: int = 1) -> str:
    return f'<path d="{steps}" fill="none" stroke="{stroke}" stroke-width="{width}"/>'


def number(value: object) -> str:
    return str(value).replace("-", "−")


if __name__ == "__main__":
    for file, svg in pictures().items():
        file.write_text(svg, encoding="utf-8")
