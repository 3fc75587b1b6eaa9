"""The rank of a tensor that is written out: modulo a prime from below, and by relations from above.

Elimination modulo the prime shows which lines depend on which. The checker then solves for each
exactly, and refuses a relation that holds only modulo that prime.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.restrictions import Restriction
from cacsym.certificate.evidence import Contraction, Relations
from cacsym.certificate.tables import SIDES
from cacsym.engine.exact_prices import relation_meter, relation_price
from cacsym.engine.floats import unfolded
from cacsym.engine.linear import PRIMES, echelon
from cacsym.engine.writing_out import WritingOut
from cacsym.network.partition import COLUMN, ROW


class WholeRank(NamedTuple):
    least: int
    most: int
    lower: Contraction
    upper: Relations
    work: int  #: the checker's, for the relations


def whole_ranks(writing: WritingOut, is_row: Sequence[bool], budget: int) -> Iterator[WholeRank]:
    """Both bounds on the rank, by each prime in turn. There are none past the budget."""
    rows = [variable for variable, is_one in enumerate(is_row) if is_one]
    height = prod(writing.shape[variable] for variable in rows)
    if min(height, prod(writing.shape) // height) > budget:
        return
    whole = writing.network
    [array] = whole.weights or ()
    if not Minor(whole, is_row, Restriction(whole.sizes)).affordable:
        return
    for prime in PRIMES:
        matrix = unfolded(array.residues(prime).reshape(whole.sizes), rows)
        sides = (ROW, matrix.T), (COLUMN, matrix)
        found = (_by_relations(writing, side, lines, prime) for side, lines in sides)
        yield min(found, key=lambda each: (each.most, each.work))


def _by_relations(
    writing: WritingOut, side: int, lines: NDArray[np.int64], prime: int
) -> WholeRank:
    """The bounds from the relations between the lines of one side, the columns of `lines`.

    The shortest relations are kept, for as long as the checker can afford them.
    """
    (length, count), meter = lines.shape, relation_meter(writing.network, writing.bits)
    is_used = echelon(lines, prime) != 0
    pivots = is_used.argmax(axis=1)
    dependent = np.setdiff1d(np.arange(count), pivots).tolist()
    relations = [(line, pivots[np.flatnonzero(is_used[:, line])].tolist()) for line in dependent]
    kept = []
    for line, earlier in sorted(relations, key=lambda relation: len(relation[1])):
        if (price := relation_price(writing.network, len(earlier), length)) > meter.left:
            break
        meter.pay(price)
        kept.append((line, earlier))
    lower = Contraction(modulus=prime, order=())
    upper = Relations(SIDES[side], sorted(kept) or None)
    return WholeRank(len(pivots), count - len(kept), lower, upper, meter.spent)
