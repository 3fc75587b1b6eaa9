"""A small network's whole tensor, exactly, at a cost that follows the nonzeros.

The places of the nonzeros are contracted first. That gives the checker's price before any long
number is multiplied.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cacsym.check import limits, prices
from cacsym.engine.exact_prices import reading_price
from cacsym.engine.plan import Indices, Join, plan_contraction
from cacsym.errors import CacsymError
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network, matrix_shape, one_tensor

#: NumPy's arrays have at most 64 axes, and a network's inner product with itself has each twice.
MAX_VARIABLES = 32
_MOST_TERMS, _SUMS_AT_A_TIME = 2**23, 2**12
_Numbers = NDArray[np.intp]


class _Pattern(NamedTuple):
    """Where a tensor may be nonzero: the value of each index at each of these places."""

    at: dict[int, _Numbers]
    places: int
    bits: int  #: at least those of any entry

    @property
    def room(self) -> int:
        return prices.sparse_room(self.places, prices.words(self.bits))


class _Meetings(NamedTuple):
    """Entry k of a product sums `left[t] * right[t]`, for t from `starts[k]` to the next start."""

    left: _Numbers
    right: _Numbers
    starts: _Numbers


class WritingOut:
    """The plan to write out a network with given weights. It raises `TooCostly` past a limit."""

    def __init__(self, network: TensorNetwork) -> None:
        self._given = network
        self.shape = network.input_sizes
        self.meter = Meter(prices.writing_allowance(network.stored_weights, len(network.tensors)))
        self._held, self._taken, self._sums = 0, dict[int, _Numbers](), dict[int, _Meetings]()
        denominators = [matrix.denominator for matrix in network.tensor_weights]
        self._require(sum(map(int.bit_length, denominators)), limits.MAX_DENOMINATOR_BITS)
        read = dict.fromkeys(network.variables)
        self.plan = plan_contraction((t.indices for t in network.tensors), read, network.sizes)
        self._require(self.plan.largest, limits.MAX_INDEX)
        self._whole = self.plan.fold(self._load, self._join)
        entries = prod(network.input_sizes)
        self.meter.pay(prices.rearranging(self._whole.places, network.inputs) + entries)
        self._require(3 * entries * prices.words(self._whole.bits), limits.MAX_ENTRIES)

    @staticmethod
    def is_small(network: TensorNetwork) -> bool:
        """Whether the tensor has few enough entries."""
        is_short = network.inputs <= MAX_VARIABLES and max(network.sizes) <= limits.MAX_WIDTH
        return is_short and prod(network.input_sizes) <= limits.MAX_WRITTEN_OUT

    @classmethod
    def if_small(cls, subject: Network | TensorNetwork) -> WritingOut | None:
        """None if the tensor has too many entries, or the checker could not afford them."""
        with suppress(CacsymError):  # nor has every circuit a tensor network
            if subject.inputs <= MAX_VARIABLES and cls.is_small(
                general := as_tensor_network(subject)
            ):
                return cls(general)
        return None

    @cached_property
    def network(self) -> TensorNetwork:
        """One tensor, with an axis for each variable."""
        read = tuple(index for index in self._given.variables if index in self.plan.output)
        entries = np.zeros(prod(self.shape), object)
        values = self.plan.fold(self._values, self._products)
        np.add.at(entries, self._offsets(self._whole, read), values)
        numerators = entries.reshape(matrix_shape(self.shape)).tolist()
        return one_tensor(self.shape, RationalMatrix(numerators, self._given.denominator))

    @property
    def bits(self) -> int:
        """At least those of any numerator, as the checker has them."""
        return self._whole.bits

    def _load(self, number: int) -> _Pattern:
        indices = self._given.tensors[number].indices
        matrix, long = self._given.tensor_weights[number], self.plan.inputs[number]
        bits = matrix.largest.bit_length()
        reading = reading_price(matrix.stored, bits)
        self.meter.pay(reading + prices.rearranging(matrix.stored, 3 * len(indices)))
        offsets = matrix.nonzero_offsets()
        places = np.unravel_index(offsets, self.plan.shape(long)) if long else ()
        at, on_diagonal = dict(zip(long, places, strict=True)), np.ones(len(offsets), bool)
        for index, place in zip(long, places, strict=True):
            on_diagonal &= place == at[index]
        taken = self._taken[number] = np.flatnonzero(on_diagonal)
        return self._hold(_Pattern({index: at[index][taken] for index in at}, len(taken), bits))

    def _join(self, step: Join, left: _Pattern, right: _Pattern) -> _Pattern:
        """Each nonzero on the left meets those on the right that agree on the shared indices."""
        ours, theirs = (self._offsets(each, step.batch + step.summed) for each in (left, right))
        by_offset = np.argsort(theirs, kind="stable")
        first, end = (np.searchsorted(theirs[by_offset], ours, side) for side in ("left", "right"))
        self._require(terms := int((meetings := end - first).sum()), _MOST_TERMS)
        words = prices.words(left.bits), prices.words(right.bits)
        self.meter.pay(sum(prices.rearranging(x.places, 2 * len(x.at)) for x in (left, right)))
        self.meter.pay(prices.sparse_contraction(terms, prod(words)))

        lefts = np.repeat(np.arange(left.places), meetings)
        rights = by_offset[np.arange(terms) + np.repeat(end - meetings.cumsum(), meetings)]
        offsets = self._offsets(left, step.batch + step.rows)[lefts]
        offsets *= self.plan.entries(step.columns)
        offsets += self._offsets(right, step.columns)[rights]
        by_offset = np.argsort(offsets, kind="stable")
        starts = np.flatnonzero(np.diff(offsets[by_offset], prepend=-1))
        self._sums[step.number] = _Meetings(lefts[by_offset], rights[by_offset], starts)

        firsts = by_offset[starts]
        at = {index: left.at[index][lefts[firsts]] for index in step.batch + step.rows}
        at |= {index: right.at[index][rights[firsts]] for index in step.columns}
        longest_sum = int(np.diff(starts, append=terms).max(initial=1))
        bits = left.bits + right.bits + (longest_sum - 1).bit_length()
        most = min(terms, self.plan.entries(step.result))
        self._require(self._held + prices.sparse_room(most, sum(words)), limits.MAX_ENTRIES)
        self._held -= left.room + right.room
        return self._hold(_Pattern(at, len(starts), bits))

    def _values(self, number: int) -> NDArray[np.object_]:
        """The numerators of a given tensor, at its pattern's places."""
        matrix = self._given.tensor_weights[number]
        numerators = [x for row in matrix.sparse_rows() for _, x in row]
        return np.array(numerators, object)[self._taken[number]]

    def _products(
        self, step: Join, left: NDArray[np.object_], right: NDArray[np.object_]
    ) -> NDArray[np.object_]:
        lefts, rights, starts = self._sums[step.number]
        result, edges = np.zeros(len(starts), object), np.append(starts, len(lefts))
        for first, end in pairwise([*range(0, len(starts), _SUMS_AT_A_TIME), len(starts)]):
            terms = slice(edges[first], edges[end])
            products = left[lefts[terms]] * right[rights[terms]]
            result[first:end] = np.add.reduceat(products, starts[first:end] - edges[first])
        return result

    def _offsets(self, pattern: _Pattern, indices: Indices) -> _Numbers:
        """Where each place falls in an array over these indices, with the last one fastest."""
        offsets = np.zeros(pattern.places, np.intp)
        for index in indices:
            offsets = offsets * self.plan.sizes[index] + pattern.at[index]
        return offsets

    def _hold(self, pattern: _Pattern) -> _Pattern:
        self._held += pattern.room
        self._require(self._held, limits.MAX_ENTRIES)
        return pattern

    def _require(self, amount: int, most: int) -> None:
        if amount > most:
            raise TooCostly(self.meter.refusal)
