"""A network of any size in a few bands. Layer l holds the convolutions with l below them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cacsym.prove.steps import Step, places, upwards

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


def cut_readers(root: Step) -> set[Step]:
    """The convolutions that read a vector with a writer on the other side."""

    def writers(step: Step, below: list[int]) -> int:
        """A set of sides, as bits."""
        if len(below) == 2:
            return below[0] | below[1]
        return 0 if step.side is None else 1 << step.side

    sides = upwards(root, writers)
    return {s for s, own in sides.items() if len(s.of) == 1 and own and sides[s.of[0]] != own}


def bands(root: Step) -> list[Band]:
    """From the inputs upwards. The outermost layers, and the first cut ones, stay apart."""
    heights = upwards(root, lambda step, below: max(below, default=0) + (len(below) == 1))
    layers: defaultdict[int, list[Step]] = defaultdict(list)
    for step, height in heights.items():
        if len(step.of) == 1:
            layers[height - 1].append(step)
    counts, cut, depth = places(root), cut_readers(root), heights[root]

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
