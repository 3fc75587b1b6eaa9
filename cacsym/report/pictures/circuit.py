"""A circuit with its partition and cut: node by node if it is small, and otherwise by layer.

It is laid out here since a graph library places every node, and a circuit may have 2^128.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from cacsym.engine.steps import Step, postorder, upwards
from cacsym.report.layers import bands, cut_readers
from cacsym.report.pictures import CHARACTER, draw
from cacsym.words import counted

#: A network with more inputs, or more nodes above one another, is drawn by layer.
MAX_INPUTS = 20
MAX_HEIGHT = 24
_INPUTS_UNDER_LAYERS = 12


class _PlacedStep(NamedTuple):
    """A step at one of its places in the picture. Nested pools are one node."""

    step: Step
    x: float
    y: float
    below: Sequence[_PlacedStep]
    words: str


def draw_circuit(root: Step, output: int, variables: Sequence[int] | None) -> Markup:
    """The circuit as SVG, with the partition and the cut if its steps have sides."""
    inputs, variables = root.node.inputs, variables or range(root.node.inputs)
    common = {
        "title": f"A network with {counted(inputs, 'input')}",
        "output": output,
        "partitioned": next(leaves(root)).side is not None,
    }
    if fits(root):
        width, nodes = _layout(root, variables)
        cut = cut_readers(postorder(root))
        return draw("tree.svg", width=width, nodes=nodes, cut=cut, **common)
    first = list(islice(zip(leaves(root), variables, strict=True), _INPUTS_UNDER_LAYERS))
    return draw("bands.svg", bands=bands(root)[::-1], inputs=inputs, first_inputs=first, **common)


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
    """How many nodes of the picture lie below each step. Nested pools are one node."""

    def height(step: Step, below: list[int]) -> int:
        nested = (len(step.of) == len(child.of) == 2 for child in step.of)
        return max((h + (not same) for h, same in zip(below, nested, strict=True)), default=0)

    return upwards(root, height)


def _operands(pool: Step) -> Iterator[Step]:
    for child in pool.of:
        yield from _operands(child) if len(child.of) == 2 else [child]


def _shape(step: Step) -> str:
    return f"{step.width}x{step.of[0].width}" if len(step.of) == 1 else ""


def _layout(root: Step, variables: Sequence[int]) -> tuple[float, list[_PlacedStep]]:
    """The picture's width, and its nodes, children first. Each is centred over its children."""
    heights, inputs = _heights(root), root.node.inputs
    widest = CHARACTER * max(len(_shape(step)) for step in heights)
    pitch = max(widest + 20, 44, min(76, 480 // inputs))
    width = max(260, pitch * inputs + 16)
    positions = iter(range(inputs))
    nodes: list[_PlacedStep] = []

    def visit(step: Step) -> _PlacedStep:
        below = list(map(visit, _operands(step) if len(step.of) == 2 else step.of))
        if below:
            x, words = (below[0].x + below[-1].x) / 2, _shape(step)
        else:
            position = next(positions)
            x, words = width / 2 + pitch * (position - (inputs - 1) / 2), str(variables[position])
        nodes.append(_PlacedStep(step, x, 54 + 43 * (heights[root] - heights[step]), below, words))
        return nodes[-1]

    visit(root)
    return width, nodes
