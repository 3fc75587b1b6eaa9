"""A network of any size in a few bands. Layer l holds the convolutions with l below them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from cacsym.bounds.steps import Step, places, postorder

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
    """The convolutions that read a vector with a writer on the other side. Children come first."""
    writers: dict[Step, int] = {}  # a set of sides, as bits
    found = set()
    for step in steps:
        if len(step.of) == 2:
            writers[step] = writers[step.of[0]] | writers[step.of[1]]
            continue
        writers[step] = own = 0 if step.side is None else 1 << step.side
        if own and step.of and writers[step.of[0]] != own:
            found.add(step)
    return found


def bands(root: Step) -> list[Band]:
    """From the inputs upwards. The outermost layers, and the first cut ones, stay apart."""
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
