"""Orthonormal vectors for each leaf, and how much of the whole tensor each of them carries."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import log2
from typing import NamedTuple

import numpy as np

from cacsym.bounds.spectrum.leaves import MAX_CHANNELS, Reduction
from cacsym.engine.elimination import plan_narrow
from cacsym.engine.floats import Array, Labelled, einsum, reciprocals, rescaled
from cacsym.engine.plan import ContractionPlan, Join
from cacsym.engine.sweep import ScaledSweep
from cacsym.engine.trees import Branch
from cacsym.errors import LimitError

#: A leaf's directions below this, relative to its largest, are rounding errors.
_NEGLIGIBLE = 2.0**-47
_MOST_ENTRIES = 2**25


class LeafFrame(NamedTuple):
    """A leaf's orthonormal vectors. Both matrices have a row for each, and a column per channel."""

    #: The inner product of each vector with each channel.
    coordinates: Array
    #: Each vector as a combination of the channels at norm 1. None for a bare leaf's unit vectors.
    combinations: Array | None

    def rotated(self, rotation: Array) -> LeafFrame:
        given = self.coordinates if self.combinations is None else self.combinations
        return LeafFrame(rotation @ self.coordinates, rotation @ given)


def spanning_frame(reduction: Reduction, arrays: Sequence[Array], number: int) -> LeafFrame:
    """Vectors that span the channels of one leaf. `arrays` are the network's tensors in floats."""
    if reduction.leaves[number].is_bare:
        return LeafFrame(np.eye(reduction.entries(reduction.boundaries[number])), None)
    root = _root_of_gram(reduction, arrays, number)
    unit = root * reciprocals(abs(root).max(0))  # so that no channel's square underflows
    unit = unit * reciprocals(np.linalg.norm(unit, axis=0))
    vectors, values, weights = np.linalg.svd(unit, full_matrices=False)
    count = max(1, int((values > _NEGLIGIBLE * values[0]).sum()))
    combinations = weights[:count] / np.where(values > 0, values, 1)[:count, None]
    return LeafFrame(vectors.T[:count] @ root, combinations)


def _root_of_gram(reduction: Reduction, arrays: Sequence[Array], number: int) -> Array:
    """A matrix R with a column for each channel of a leaf, whose R^T R is their Gram matrix.

    The leaf is contracted with an extra first axis for the states of its variables, which QR
    shortens at each step. The Gram matrix itself would lose half the digits.
    """
    network, leaf = reduction.network, reduction.leaves[number]
    operands = [(arrays[n][None], network.tensors[n].indices) for n in sorted(leaf.tensors)]
    operands += ((np.eye(network.sizes[index]), (index,)) for index in sorted(leaf.indices))
    own: dict[int, int] = {}  # the leaf's indices, numbered from 0
    inputs = [tuple(own.setdefault(i, len(own)) for i in indices) for _, indices in operands]
    boundary = tuple(own[index] for index in reduction.boundaries[number])
    plan = plan_narrow(inputs, boundary, [network.sizes[index] for index in own])

    def length_of_axis(step: Join, left: int, right: int) -> int:
        _require_room(left * right * plan.entries(step.result))
        return min(left * right, plan.entries(step.result))

    def load(number: int) -> Array:
        return operands[number][0].reshape(-1, *plan.shape(plan.inputs[number]))

    def join(step: Join, left: Array, right: Array) -> Array:
        matrix = einsum(
            (left, ("left", *plan.indices(step.left))),
            (right, ("right", *plan.indices(step.right))),
            keep=("left", "right", *step.result),
        ).reshape(-1, plan.entries(step.result))
        if len(matrix) > matrix.shape[1]:
            matrix = np.asarray(np.linalg.qr(matrix, "r"))
        return rescaled(matrix)[0].reshape(-1, *plan.shape(step.result))

    plan.fold(lambda number: len(operands[number][0]), length_of_axis)
    last = plan.fold(load, join), ("states", *plan.indices(plan.last))
    return einsum(last, keep=("states", *plan.output)).reshape(len(last[0]), -1)


class Weighing(NamedTuple):
    """Each leaf's singular vectors, as a matrix against all the rest of the tensor."""

    log2_norm: float  #: of the tensor
    frames: list[LeafFrame]  #: with the heaviest vector first
    weights: list[Array]  #: for each leaf, its squared singular values over the largest


def weigh_leaves(
    plan: ContractionPlan, core: Sequence[Array], frames: Sequence[LeafFrame]
) -> Weighing:
    """`plan` contracts the core's tensors and the leaves to a number."""
    _require_room(plan.largest**2)
    sweep, weighed = _GramsAlongPlan(plan, core), dict[int, tuple[LeafFrame, Array]]()
    leaves = dict(enumerate(frames, len(core)))
    sweep.up({number: sweep.gram(number, frame.coordinates) for number, frame in leaves.items()})
    square = float(einsum(*sweep.at(plan.last)))
    log2_norm = (sweep.log2_scale + (log2(square) if square > 0 else 0)) / 2

    def weigh(number: int, environment: list[Labelled]) -> list[Labelled]:
        frame, (ours, (array, (_, *twin))) = leaves[number], sweep.at(number)
        density = einsum(ours, *environment, (array, ("twin", *twin)), keep=(ours[1][0], "twin"))
        if len(density) > MAX_CHANNELS:
            values = density.diagonal()
        else:
            values, vectors = np.linalg.eigh(density)
            values, frame = values[::-1], frame.rotated(vectors.T[::-1])
        weighed[number] = frame, rescaled(abs(values))[0]
        return sweep.at(number)

    sweep.down(plan.last, weigh)
    return Weighing(log2_norm, [weighed[n][0] for n in leaves], [weighed[n][1] for n in leaves])


class _GramsAlongPlan(ScaledSweep[int, list[Labelled]]):
    """Gram matrices along a plan, which is a tree even if the network has cycles.

    Each step is a branch, with the core's tensors that it multiplies. The leaves are the sources.
    A message is a list of tensors whose product is the Gram matrix. Index i has the twin ~i.
    """

    def __init__(self, plan: ContractionPlan, core: Sequence[Array]) -> None:
        branches = [
            Branch(k, step.number, tuple(n for n in (step.left, step.right) if n >= len(core)))
            for k, step in enumerate(plan.steps)
        ]
        super().__init__(branches, {n: n for n in range(len(core), len(plan.inputs))})
        self._plan, self._core = plan, core

    def gram(self, number: int, array: Array) -> list[Labelled]:
        """That of a given operand. Any first axis beside its indices is summed."""
        indices, own = self._plan.inputs[number], ("own", number)
        array = array.reshape(-1, *self._plan.shape(indices))
        return [(array, (own, *indices)), (array, (own, *(~index for index in indices)))]

    def through(
        self, branch: Branch, target: int, others: Mapping[int, list[Labelled]]
    ) -> list[Labelled]:
        step, indices = self._plan.steps[branch.tensor], self._plan.indices(target)
        core = [self.gram(n, self._core[n]) for n in (step.left, step.right) if n < len(self._core)]
        tensors = [tensor for each in (*others.values(), *core) for tensor in each]
        labels = (*indices, *(~index for index in indices))
        return [(self.scaled(einsum(*tensors, keep=labels)), labels)]

    def times(self, first: list[Labelled], second: list[Labelled]) -> list[Labelled]:
        return first + second

    def one(self, index: int) -> list[Labelled]:
        return []


def _require_room(entries: int) -> None:
    if entries > _MOST_ENTRIES:
        raise LimitError(
            f"contracting this network with itself takes a tensor of {entries:,} entries, past the "
            f"limit of {_MOST_ENTRIES:,}; a claim within an error needs a network with fewer or "
            "narrower cycles"
        )
