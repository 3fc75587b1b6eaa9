"""The rank without counting, where every entry of the diagonal is a sum of positive terms.

A *leaf* is an input, or a convolution that reads a leaf. docs/theory.md proves the rule.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits import leaves
from cacsym.bounds.circuits.diagonal import steps_with_bases
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Lower, Positivity
from cacsym.certificate.tables import StepTable
from cacsym.engine import step_prices
from cacsym.engine.linear import pay_for_independence
from cacsym.engine.steps import Step, given, places, postorder
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Input, Network, Pool
from cacsym.network.matrices import RationalMatrix
from cacsym.powers import Powers


class _Vector(NamedTuple):
    """What is known of the inputs and convolutions whose product a step's vector is."""

    only_leaves: bool
    spanned: frozenset[int | None]  #: the sides on which one is a leaf with independent channels
    positive: bool  #: they are positive where every input is all ones


def positivity_bounds(
    matricization: Matricization[Network], _: Powers | int
) -> Iterator[Bound[Lower]]:
    with suppress(TooCostly):
        if bound := _positivity(matricization.derived(steps_with_bases), matricization.network):
            yield bound


def _positivity(root: Step, network: Network) -> Bound[Lower] | None:
    """The rank by the rule `positivity`, or None if the signs of the weights do not allow it.

    Raises `TooCostly` past the checker's allowance.
    """
    ledger = step_prices.Ledger(network, root)
    vectors: dict[Step, _Vector] = {}
    widths: dict[Step, int] = {}
    for step in postorder(root):
        below = [vectors[child] for child in step.of]
        match step.node:
            case Input():
                vectors[step] = _Vector(True, frozenset([step.side]), True)
            case Pool():
                a, b = below
                vectors[step] = _Vector(
                    a.only_leaves and b.only_leaves,
                    a.spanned | b.spanned,
                    a.positive and b.positive,
                )
            case Conv(of=child):
                matrix, (read,) = given(step, network), below
                if (least := _least_weight(matrix)) is None:
                    return None
                ledger.pay(step_prices.of_listing(matrix))
                if child.inputs == 1:
                    if (leaf := _leaf(step, read, least, network, ledger)) is None:
                        return None
                    vectors[step] = leaf
                    continue
                if read.only_leaves and len(read.spanned) == 2 and least > 0:
                    widths[step] = child.output_size
                elif least < 0 or not read.positive:
                    return None
                vectors[step] = _Vector(False, frozenset(), True)
    counts = places(root)
    rank = Powers((width, counts[step]) for step, width in widths.items())
    return Bound(rank, lambda: Positivity(StepTable(root, network).rows), ledger.spent)


def _leaf(
    step: Step, below: _Vector, least: float, network: Network, ledger: Meter
) -> _Vector | None:
    """What is known of a leaf's vector, or None if one of its channels is zero.

    The product of its matrices is paid for only where the checker needs it.
    """
    chain, matrix = leaves.convolutions(step), given(step, network)
    positive = below.positive and least >= 0
    if not positive or (step.basis and not below.spanned):
        whole = leaves.product(chain, network, ledger)
        if _least_weight(whole) is None:
            return None
        positive = positive or min(map(sum, whole.integer_rows())) > 0
        matrix = matrix if below.spanned else whole
    if step.basis:
        pay_for_independence(matrix, ledger)
    return _Vector(True, frozenset([chain[-1].of[0].side] * step.basis), positive)


def _least_weight(matrix: RationalMatrix) -> float | None:
    """The sign of the least entry. None if a row is zero."""
    if matrix.nonzero_count == matrix.shape.entries:
        return int(matrix.signs().min())
    nonzeros = matrix.nonzeros()
    has_zero_row = len(set(nonzeros.rows.tolist())) < len(matrix)
    return None if has_zero_row else min(0, int(nonzeros.signs().min()))
