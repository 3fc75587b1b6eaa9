"""The search for a partition of the variables with a high score."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, product
from typing import Any, Generic, TypeVar

from cacsym.network.partition import Partition

#: Anything that `<` orders.
Score = TypeVar("Score", bound=Any)
#: Up to here two spellings of one partition, or its two ways round, are seen to be the same.
_MOST_INPUTS_TO_COMPARE = 2**12


class Search(Generic[Score]):
    """Scores each partition that is entered, once. Of equal scores the earliest is best.

    >>> search = Search(4, lambda rows: -abs(sum(rows.variables(4)) - 4))
    >>> print(search.explore([Partition("even")], tries=8)[0])
    0,1,3
    """

    best: Partition

    def __init__(self, inputs: int, score: Callable[[Partition], Score]) -> None:
        self.inputs, self._score = inputs, score
        self.scores: dict[Partition, Score] = {}
        self._seen: set[Hashable] = set()

    def is_new(self, rows: Partition) -> bool:
        return self._key(rows) not in self._seen

    def enter(self, rows: Partition) -> None:
        if self.is_new(rows):
            self.record(rows, self._score(rows))

    def record(self, rows: Partition, score: Score) -> None:
        """Enter a partition whose score is known."""
        self._seen.add(self._key(rows))
        if not self.scores or self.scores[self.best] < score:
            self.best = rows
        self.scores[rows] = score

    def explore(
        self, starts: Iterable[Partition], tries: int, is_over: Callable[[], bool] = lambda: False
    ) -> list[Partition]:
        """Enter the starts; then all partitions if the tries suffice, or else climb from the best.

        Returns those that were entered, the best first.
        """
        for rows in starts:
            self.enter(rows)
            if is_over():
                break
        every = Partition.every(self.inputs) if self.inputs <= tries.bit_length() else ()
        for rows in chain(every, self.climb(swaps=True)):
            if len(self.scores) >= tries or is_over():
                break
            self.enter(rows)
        return sorted(self.scores, key=self.scores.__getitem__, reverse=True)

    def climb(self, swaps: bool) -> Iterator[Partition]:
        """The best partition with one variable moved or two swapped, until a round gains nothing.

        The caller enters each before it takes the next.
        """
        start, variables = None, range(self.inputs)
        while start is not self.best:
            start = self.best
            rows = set(start.variables(self.inputs))
            pairs = product(sorted(rows), sorted(set(variables) - rows)) if swaps else ()
            for moved in chain(zip(variables), pairs):
                if changed := set(self.best.variables(self.inputs)).symmetric_difference(moved):
                    yield Partition.listing(changed)

    def _key(self, rows: Partition) -> Hashable:
        if self.inputs > _MOST_INPUTS_TO_COMPARE:
            return rows
        sides = rows.sides(self.inputs)
        return bytes(side == sides[0] for side in sides)
