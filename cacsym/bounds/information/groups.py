"""Which variables share a table, and which of their states share a bin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import inf, log, prod
from typing import NamedTuple

import numpy as np

from cacsym.engine.floats import Array, reciprocals
from cacsym.engine.trees import Tree
from cacsym.network.tensor_network import TensorNetwork

#: Bins are merged anyway where a table e times as small loses less than this many nats.
_NEGLIGIBLE = 1e-3
_MOST_BINS = 256


class Group(NamedTuple):
    """The variables of a table, in increasing order, with the bin of each one's states."""

    variables: tuple[int, ...]
    bins: tuple[tuple[int, ...], ...]

    @property
    def shape(self) -> list[int]:
        return [max(bins) + 1 for bins in self.bins]


class Binning:
    """Ever coarser bins for one variable, from its joint distribution with the channels near it.

    The states are put in a row by the channels that they favour. Then the two neighbours merge
    whose union loses the least information about the channels.
    """

    def __init__(self, profile: Array) -> None:
        self._order = _in_a_row(profile)
        rows, starts = profile[self._order], np.arange(len(profile))
        if len(rows) > _MOST_BINS:
            starts = np.linspace(0, len(rows), _MOST_BINS, endpoint=False).astype(int)
            rows = np.add.reduceat(rows, starts)
        #: For each number of bins: where they start, and the nats that one fewer loses.
        self._starts, self._losses = {len(rows): starts}, {1: inf}
        while len(rows) > 1:
            alone, merged = _uncertainty(rows), rows[:-1] + rows[1:]
            losses = _uncertainty(merged) - alone[:-1] - alone[1:]
            at = int(losses.argmin())
            self._losses[len(rows)] = float(losses[at])
            rows = np.concatenate([rows[:at], merged[at : at + 1], rows[at + 2 :]])
            starts = self._starts[len(rows)] = np.delete(starts, at + 1)
        self.information = sum(loss for count, loss in self._losses.items() if count > 1)
        #: The bins that are worth having.
        self.count = max(self._starts)
        while self.rate(self.count) < _NEGLIGIBLE * min(1, 10 * self.information) + 1e-12:
            self.count -= 1

    def rate(self, count: int) -> float:
        """The nats that one bin fewer loses, against the logarithm of the room that it saves."""
        return self._losses[count] / log(count / (count - 1)) if count > 1 else inf

    def bins(self, count: int) -> tuple[int, ...]:
        places = self._order.argsort()
        return tuple((self._starts[count].searchsorted(places, side="right") - 1).tolist())


def _in_a_row(profile: Array) -> Array:
    """The states by their first axis in a correspondence analysis."""
    states, channels = profile.sum(1), profile.sum(0)
    down, across = reciprocals(np.sqrt(states)), reciprocals(np.sqrt(channels))
    residual = down[:, None] * (profile - np.outer(states, channels)) * across
    order: Array = (np.linalg.svd(residual, full_matrices=False)[0][:, 0] * down).argsort()
    return order


def _uncertainty(rows: Array) -> Array:
    """Each row's mass, times the entropy of the channel given that row."""
    logarithms = np.log(rows.sum(1, keepdims=True).clip(1e-300)) - np.log(rows.clip(1e-300))
    result: Array = (rows * logarithms).sum(1)
    return result


def neighbourhoods(
    network: TensorNetwork, tree: Tree, variables: Sequence[int], most: int
) -> list[list[int]]:
    """The variables in sets of two to `most` that lie close together in the tree."""
    waiting, done = defaultdict[int, list[list[int]]](list), []
    for variable in variables:
        waiting[network.variables[variable]].append([variable])

    def packed(parts: Sequence[list[int]]) -> list[int]:
        """What goes on upwards: all if it fits in one set, and otherwise only a small rest."""
        sets: list[list[int]] = [[]]
        for part in sorted(parts, key=len, reverse=True):
            if len(sets[-1]) + len(part) > most:
                sets.append([])
            sets[-1] += part
        goes_on = len(sets) == 1 or len(sets[-1]) <= max(1, most // 4)
        rest = sets.pop() if goes_on else []
        done.extend(sets)
        return rest

    for branch in tree.branches:
        parts = [packed(waiting.pop(child, [])) for child in branch.children]
        waiting[branch.parent].append(packed(parts))
    done.extend([packed(waiting[root]) for root in tree.roots])
    return [sorted(each) for each in done if len(each) > 1]


def binned(variables: Sequence[int], binnings: Sequence[Binning], entries: int) -> Group:
    """With the bins that lose least in a table of this size. A variable with one bin drops out."""
    counts = {variable: binnings[variable].count for variable in variables}
    while prod(counts.values()) > entries:
        counts[min(counts, key=lambda v: binnings[v].rate(counts[v]))] -= 1
    kept = tuple(variable for variable in variables if counts[variable] > 1)
    return Group(kept, tuple(binnings[variable].bins(counts[variable]) for variable in kept))
