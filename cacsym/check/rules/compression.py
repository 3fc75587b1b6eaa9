"""For orthonormal U and V, C = U^T M V has singular values at most M's, and loses |M|^2 - |C|^2.

The columns of U are products of one orthonormal vector of each row leaf, and V's likewise. Neither
is ever written out: each leaf is replaced by its channels' coordinates, and the rest contracted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic import lines
from cacsym.check.arithmetic.balls import Balls, Label, enclosed, hold, identity, release
from cacsym.check.arithmetic.elimination import Deferred, contract_all
from cacsym.check.arithmetic.frames import orthonormal_coordinates
from cacsym.check.values.facts import Fact
from cacsym.check.values.norms import operands, squared_norm, tensor_balls
from cacsym.check.values.spectra import Compression, Leaf
from cacsym.check.values.tensors import TensorNetwork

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
    sides = dict(zip(lines.SIDES, (evidence.rows, evidence.columns), strict=True))
    leaves = [(side, *each) for side in sides for each in enumerate(sides[side].leaves)]
    holders: Counter[Label] = Counter(i for tensor in evidence.core for i in set(tensor.indices))
    holders.update(index for *_, leaf in leaves for index in leaf.boundary)
    is_whole = all(
        _is_at_least(len(side.kept), (leaf.vectors for leaf in side.leaves))
        for side in sides.values()
    )
    waiting: dict[int, lines.Partial] = {}

    def take(number: int) -> lines.Partial:
        nonlocal is_whole
        if number in waiting:
            release(waiting[number].balls)
            return waiting.pop(number)
        places = {name: [0] * len(side.kept) for name, side in sides.items()}
        if number < len(evidence.core):
            balls = tensor_balls(network, evidence.core[number])
        else:
            side, position, leaf = leaves[number - len(evidence.core)]
            balls, spans = _coordinates(network, leaf, side)
            places[side] = [line.get(position, 0) for line in sides[side].kept]
            is_whole &= spans
        return lines.partial(balls, list(places.values()))

    number = 0
    for number, pair in enumerate(evidence.order, len(evidence.core) + len(leaves)):
        first, second = map(take, pair)
        indices = [*first.balls.sizes, *second.balls.sizes]
        holders.subtract(indices)
        keep = {index for index in indices if holders[index] > 0}
        holders.update(keep)
        waiting[number] = lines.join(first, second, keep)
        hold(waiting[number].balls)
    entries = lines.matrix(take(number))
    return entries, is_whole


def _coordinates(network: TensorNetwork, leaf: Leaf, side: str) -> tuple[Balls, bool]:
    """The channels in the leaf's orthonormal vectors, and whether those must span the channels."""
    sizes = network.sizes
    if leaf.frame is None:
        return identity(side, leaf.boundary[0], leaf.vectors), True
    own, twins = replace(network, tensors=leaf.tensors), [("twin", i) for i in leaf.boundary]
    copy = operands(own, lambda index: index if index in leaf.indices else ("twin", index))
    ties = [
        Deferred({i: sizes[i], twin: sizes[i]}, partial(identity, i, twin, sizes[i]))
        for i, twin in zip(leaf.boundary, twins, strict=True)
        if i in leaf.indices
    ]
    gram = contract_all([*operands(own), *copy, *ties], [*leaf.boundary, *twins])
    entries, found = orthonormal_coordinates(gram.matrix(leaf.boundary, twins), leaf.frame)
    spans = any(_is_at_least(found, (sizes[i] for i in x)) for x in (leaf.boundary, leaf.indices))
    return Balls({side: leaf.vectors, **{i: sizes[i] for i in leaf.boundary}}, entries), spans


def _is_at_least(count: int, factors: Iterable[int]) -> bool:
    """Whether the count reaches their product, which may be too long to take."""
    for factor in factors:
        count //= factor
    return count > 0
