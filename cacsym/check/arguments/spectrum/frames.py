"""Orthonormal vectors from approximate ones. Call this under `working_precision`."""

from __future__ import annotations

from operator import mul
from typing import TYPE_CHECKING

from cacsym.check import prices
from cacsym.check.core import meter
from cacsym.check.engine.balls import Balls, true_values
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.precision import precision

if TYPE_CHECKING:
    from flint import arb


def orthonormal_coordinates(channels: Balls, frame: StoredMatrix) -> tuple[list[arb], int]:
    """The inner products of orthonormal vectors with channels, and how many vectors are not 0.

    `channels` is their Gram matrix. The frame's rows combine the channels, each scaled to norm 1,
    and Gram-Schmidt's process makes those vectors orthonormal. One that may be 0 becomes 0.
    """
    from flint import arb, arb_mat

    count, size = frame.shape
    meter.spend(prices.ball_conversion(size * size, precision()))
    meter.spend(prices.gram_schmidt(count, size, precision()))
    gram = arb_mat(size, size, channels.entries)
    scales = [gram[i, i].rsqrt() if gram[i, i] > 0 else arb(0) for i in range(size)]
    given = list(map(mul, true_values(frame, 1), scales * count))
    done: list[tuple[arb_mat, arb_mat]] = []  # a vector, and its products with the channels
    coordinates: list[arb] = []
    for start in range(0, count * size, size):
        vector = guess = arb_mat(size, 1, given[start : start + size])
        for unit, products in done:
            vector = vector - unit * (products * guess)[0, 0]
        products = vector.transpose() * gram
        if (square := (products * vector)[0, 0]) > 0:
            done.append((vector * square.rsqrt(), products * square.rsqrt()))
        coordinates += done[-1][1].entries() if square > 0 else [arb(0)] * size
    return coordinates, len(done)
