"""For orthonormal U and V, C = U^T M V has singular values at most M's, and loses |M|^2 - |C|^2.

The columns of U are products of one orthonormal vector of each row leaf, and V's likewise. Neither
is ever written out: each leaf is replaced by its channels' coordinates, and the rest contracted.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.spectrum import lines
from cacsym.check.arguments.spectrum.evidence import Compression, FramedLeaf
from cacsym.check.arguments.spectrum.frames import orthonormal_coordinates
from cacsym.check.core.facts import Fact
from cacsym.check.engine.balls import BALLS, Balls, enclosed
from cacsym.check.engine.plans import contract_all, run
from cacsym.check.engine.tensors import Sizes, Tensor
from cacsym.check.network.norms import load, operands, squared_norm, tie
from cacsym.check.network.partitions import SIDES
from cacsym.check.network.tensors import TensorNetwork

if TYPE_CHECKING:
    from flint import arb


COMPRESSION = Fact("compression")
#: The precision doubles until the balls of C / |M| have radii below 2 to minus this.
_ACCURACY = 80


class Compressed(NamedTuple):
    entries: list[arb]  #: of C / |M|, row by row
    lost: arb  #: 1 - |C|^2 / |M|^2
    norm: arb  #: |M|, which is above 0


def compression(network: TensorNetwork, evidence: Compression) -> Compressed:
    found = enclosed(partial(_compressed, network, evidence), bool)
    if found is None:
        evidence.place.reject(
            f"{limits.MAX_BALL_BITS:,} bits cannot tell the tensor from zero, or its frames apart"
        )
    return found


def _compressed(network: TensorNetwork, evidence: Compression) -> Compressed | None:
    """None if this precision is too low."""
    from flint import arb

    entries, is_whole = _contracted(network, evidence)
    kept = sum(map(mul, entries, entries), arb(0))
    square = kept if is_whole else squared_norm(network)
    if not square > 0:
        return None
    inverse, tolerance = square.rsqrt(), arb(2) ** -_ACCURACY
    entries = [entry * inverse for entry in entries]
    lost = arb(0) if is_whole else 1 - kept / square
    is_accurate = all(ball.is_finite() and ball.rad() < tolerance for ball in (lost, *entries))
    return Compressed(entries, lost, square.sqrt()) if is_accurate else None


def _contracted(network: TensorNetwork, evidence: Compression) -> tuple[list[arb], bool]:
    """The entries of C, and whether the frames are known to span all rows and columns of M."""
    core, sides = evidence.core, dict(zip(SIDES, (evidence.rows, evidence.columns), strict=True))
    leaves = [(side, *each) for side in sides for each in enumerate(sides[side].leaves)]
    is_whole = all(
        _is_at_least(len(side.kept), (leaf.vectors for leaf in side.leaves))
        for side in sides.values()
    )

    def make(number: int) -> lines.LineTensor:
        nonlocal is_whole
        positions = {name: [0] * len(side.kept) for name, side in sides.items()}
        if number < len(core):
            balls = load(network, core[number], BALLS)
        else:
            side, leaf_number, leaf = leaves[number - len(core)]
            balls, spans = _coordinates(network, leaf, side)
            positions[side] = [line.get(leaf_number, 0) for line in sides[side].kept]
            is_whole &= spans
        return lines.for_lines(balls.squeezed(), list(positions.values()))

    axes = [tensor.indices for tensor in core] + [leaf.boundary for *_, leaf in leaves]
    entries = lines.entries_of(run(evidence.order, axes, make, lines.join))
    return entries, is_whole


def _coordinates(network: TensorNetwork, leaf: FramedLeaf, side: str) -> tuple[Balls, bool]:
    """The channels in the leaf's orthonormal vectors, and whether those must span the channels."""
    sizes = network.sizes
    if leaf.frame is None:
        return BALLS.identity(side, leaf.boundary[0], leaf.vectors), True
    own, twins = replace(network, tensors=leaf.tensors), [("twin", i) for i in leaf.boundary]
    copy = operands(own, BALLS, lambda index: index if index in leaf.indices else ("twin", index))
    ties = [tie(i, ("twin", i), sizes[i], BALLS) for i in leaf.boundary if i in leaf.indices]
    gram = contract_all([*operands(own, BALLS), *copy, *ties], BALLS, [*leaf.boundary, *twins])
    entries, found = orthonormal_coordinates(gram, leaf.frame)
    spans = any(_is_at_least(found, (sizes[i] for i in x)) for x in (leaf.boundary, leaf.indices))
    axes: Sizes = {side: leaf.vectors, **{i: sizes[i] for i in leaf.boundary}}
    return Tensor(axes, entries, BALLS), spans


def _is_at_least(count: int, factors: Iterable[int]) -> bool:
    """Whether the count reaches their product, which may be too long to take."""
    for factor in factors:
        count //= factor
    return count > 0
