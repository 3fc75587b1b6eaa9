"""Given weights whose lowest matrices have independent rows, which makes the matrix diagonal."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cacsym.bounds.linear import PRIMES, dense_rank, pivots, rank_modulo
from cacsym.bounds.steps import Bound, Step, given, places, upwards
from cacsym.meter import Meter, TooCostly
from cacsym.network import Network
from cacsym.powers import Powers

_MAX_PRODUCTS = 2_000_000


def with_bases(root: Step, network: Network) -> Step:
    """Mark each convolution that reads a whole input and has full row rank."""

    def mark(step: Step, below: list[Step]) -> Step:
        basis = (
            _reads_a_whole_input(step)
            and step is not root
            and step.width <= below[0].width
            and rank_modulo(given(step, network).numerators, PRIMES[0]) == step.width
        )
        return replace(step, of=tuple(below), basis=basis)

    return upwards(root, mark)[root]


def with_spans(root: Step, network: Network) -> Step:
    """Where such a convolution is singular instead, keep only columns that span the others."""
    meter = Meter(_MAX_PRODUCTS)

    def mark(step: Step, below: list[Step]) -> Step:
        new = replace(step, of=tuple(below))
        if _reads_a_whole_input(step) and step is not root and not step.basis:
            rows = given(step, network).numerators
            columns = pivots([[x % PRIMES[0] for x in row] for row in rows], PRIMES[0])
            with suppress(TooCostly):
                if len(columns) < len(rows[0]) and dense_rank(rows, None, meter) == len(columns):
                    new.span = columns or [0]
        return new

    return upwards(root, mark)[root]


def _reads_a_whole_input(step: Step) -> bool:
    return len(step.of) == 1 and not step.of[0].of and step.of[0].probes is None


def is_worth_counting(root: Step) -> bool:
    """Whether a good share of the inputs that are not fixed meet in pairs, each with a basis."""
    counts = places(root)
    free = sum(n for step, n in counts.items() if not step.of and step.probes is None)
    pools = ((step.of, n) for step, n in counts.items() if len(step.of) == 2)
    paired = sum(n for of, n in pools if all(child.basis or not child.of for child in of))
    return 8 * paired >= free


def entries_left(root: Step, cap: int) -> int:
    """At most how many nonzero entries the sparse evaluation meets in one matrix, up to a cap."""

    def count(step: Step, below: list[tuple[int, int]]) -> tuple[int, int]:
        """The entries in one channel, and the positions that any channel fills."""
        if length := step.probes or len(step.span or ()):
            return length, length
        if step.basis or not below:
            return 1, step.width
        if len(below) == 1:
            return below[0][1], below[0][1]
        (a, left), (b, right) = below
        return min(cap, a * b), min(cap, left * right, step.width * a * b)

    return upwards(root, count)[root][0]


class _Vector(NamedTuple):
    low: bool  #: only single inputs lie under its writers
    spanned: frozenset[int | None]  #: the sides on which one of those writers has full row rank
    positive: bool


def positivity(root: Step, network: Network) -> Bound | None:
    """The rank without counting, where every entry of the diagonal is a sum of positive terms."""
    widths: dict[Step, int] = {}

    def classify(step: Step, below: list[_Vector | None]) -> _Vector | None:
        if not below:
            return _Vector(True, frozenset([step.side]), True)
        a, b = below[0], below[-1]
        if a is None or b is None:
            return None
        if len(below) == 2:
            return _Vector(a.low and b.low, a.spanned | b.spanned, a.positive and b.positive)
        rows = given(step, network).numerators
        if not all(any(row) for row in rows) or (step.node.inputs == 1 and step.of[0].of):
            return None
        if step.node.inputs == 1:
            spanned = a.spanned if step.basis else frozenset()
            return _Vector(True, spanned, min(map(sum, rows)) > 0)
        least = min(map(min, rows))
        if a.low and len(a.spanned) == 2 and least > 0:
            widths[step] = step.of[0].width
        elif least < 0 or not a.positive:
            return None
        return _Vector(False, frozenset(), True)

    if upwards(root, classify)[root] is None:
        return None
    counts = places(root)
    return Bound(Powers((k, counts[step]) for step, k in widths.items()), root, "positivity")
