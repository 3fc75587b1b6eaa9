"""Given weights whose lowest matrices have independent rows, which makes the matrix diagonal."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cacsym.bounds.linear import PRIMES, dense_rank, pay_for_independence, pivots, rank_modulo
from cacsym.bounds.steps import Step, given, places, upwards
from cacsym.check import prices
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Input, Network, Pool


def with_bases(root: Step, network: Network) -> Step:
    """Mark each convolution that reads a whole input and has full row rank."""
    meter = _meter(network)

    def has_basis(step: Step) -> bool:
        if step is not root and _reads_a_whole_input(step) and step.width <= step.of[0].width:
            with suppress(TooCostly):
                pay_for_independence(given(step, network).numerators, meter)
                return rank_modulo(given(step, network).numerators) == step.width
        return False

    return upwards(root, lambda s, below: replace(s, of=tuple(below), basis=has_basis(s)))[root]


def with_spans(root: Step, network: Network) -> Step:
    """Where such a convolution is singular instead, keep only columns that span the others."""
    meter = _meter(network)

    def span(step: Step) -> list[int] | None:
        if step is not root and _reads_a_whole_input(step) and not step.basis:
            rows = given(step, network).numerators
            with suppress(TooCostly):
                pay_for_independence(rows, meter)
                columns = pivots([[x % PRIMES[0] for x in row] for row in rows], PRIMES[0])
                if len(columns) < len(rows[0]) and dense_rank(rows, None, meter) == len(columns):
                    return columns or [0]
        return None

    return upwards(root, lambda s, below: replace(s, of=tuple(below), span=span(s)))[root]


def _meter(network: Network) -> Meter:
    """No rank is computed that the checker could not afford to confirm."""
    return Meter(prices.allowance(network.weight_space_dim, len(network.weights or ())))


def _reads_a_whole_input(step: Step) -> bool:
    node = step.node
    return isinstance(node, Conv) and isinstance(node.of, Input) and step.of[0].probes is None


def is_worth_counting(root: Step) -> bool:
    """Whether a good share of the inputs that are not fixed meet in pairs, each with a basis."""
    free = paired = 0
    for step, count in places(root).items():
        if isinstance(step.node, Input) and step.probes is None:
            free += count
        elif isinstance(step.node, Pool):
            paired += count * all(child.basis or isinstance(child.node, Input) for child in step.of)
    return 8 * paired >= free


class _Entries(NamedTuple):
    in_a_channel: int
    in_any_channel: int


def entries_left(root: Step, cap: int) -> int:
    """At most how many nonzero entries the sparse evaluation meets in one matrix, up to a cap."""

    def count(step: Step, below: list[_Entries]) -> _Entries:
        if length := step.probes or len(step.span or ()):
            return _Entries(length, length)
        if step.basis or isinstance(step.node, Input):
            return _Entries(1, step.width)
        if isinstance(step.node, Conv):
            return _Entries(below[0].in_any_channel, below[0].in_any_channel)
        left, right = below
        each = min(cap, left.in_a_channel * right.in_a_channel)
        return _Entries(
            each, min(cap, left.in_any_channel * right.in_any_channel, step.width * each)
        )

    return upwards(root, count)[root].in_a_channel
