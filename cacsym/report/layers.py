"""A network of any size in a few bands of layers.

A convolution is in layer l if the longest path from it down to an input passes l others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cacsym.engine.steps import Step, places, postorder

#: With more layers than this, those in the middle are merged.
MAX_LAYERS = 10


class Band(NamedTuple):
    """One layer, or a run of them."""

    layers: range
    sides: Counter[int | None]  #: how many convolutions lie on each side of the cut
    shapes: set[tuple[int, int]]
    cuts: int  #: how many of them read a cut vector

    @property
    def convolutions(self) -> int:
        return self.sides.total()

    @property
    def name(self) -> str:
        first, last = self.layers[0], self.layers[-1]
        return str(first) if first == last else f"{first} to {last}"

    @property
    def shape(self) -> str:
        if len(self.shapes) > 2:
            return f"{len(self.shapes)} shapes"
        return ", ".join(f"{rows}x{columns}" for rows, columns in sorted(self.shapes))


def cut_readers(steps: Iterable[Step]) -> set[Step]:
    """The convolutions that read a cut vector, from steps in which children come first.

    A vector is cut if an input or a convolution that feeds it, through any pools, is not on the
    side of the convolution that reads it.
    """
    feeding: dict[Step, set[int | None]] = {}  # the sides that feed each step's vector
    found = set()
    for step in steps:
        if len(step.of) == 2:
            feeding[step] = feeding[step.of[0]] | feeding[step.of[1]]
            continue
        feeding[step] = {step.side}
        if step.side is not None and step.of and feeding[step.of[0]] != {step.side}:
            found.add(step)
    return found


def bands(root: Step) -> list[Band]:
    """The bands from the inputs upwards.

    Past `MAX_LAYERS`, layers are merged, but for the lowest three, the highest two, and the lowest
    three that read a cut vector.
    """
    order = postorder(root)
    heights: dict[Step, int] = {}
    layers: defaultdict[int, list[Step]] = defaultdict(list)
    for step in order:
        heights[step] = max(map(heights.__getitem__, step.of), default=0)
        if len(step.of) == 1:
            layers[heights[step]].append(step)
            heights[step] += 1
    counts, cut, depth = places(root), cut_readers(order), heights[root]

    def band(run: range) -> Band:
        steps = [step for layer in run for step in layers[layer]]
        sides: Counter[int | None] = Counter()
        for step in steps:
            sides[step.side] += counts[step]
        shapes = {(step.width, step.of[0].width) for step in steps}
        return Band(run, sides, shapes, sum(counts[step] for step in steps if step in cut))

    apart: Sequence[int] = range(depth)
    if depth > MAX_LAYERS:
        apart = [0, 1, 2, *sorted({heights[step] - 1 for step in cut})[:3], depth - 2, depth - 1]
    ends = sorted({*apart, *(layer + 1 for layer in apart)})
    return [band(range(start, end)) for start, end in pairwise(ends)]
