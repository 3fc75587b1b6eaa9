"""Given weights whose lowest matrices have independent rows, which makes the matrix diagonal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.circuits import leaves, sparse
from cacsym.bounds.circuits.placed import weighted_steps
from cacsym.bounds.circuits.trimming import trim
from cacsym.bounds.matricization import Matricization
from cacsym.certificate.evidence import Lower
from cacsym.engine import step_prices
from cacsym.engine.linear import PRIMES, dense_rank, pay_for_independence, pivots, rank_modulo
from cacsym.engine.steps import Step, places, postorder, upwards
from cacsym.meter import Meter, TooCostly
from cacsym.network import Conv, Input, Network, Pool
from cacsym.powers import Powers

#: A limit on the prover's own time for one sparse evaluation, with 2 more for each given weight.
#: The checker's prices do not bound that time, since the checker packs 40 products into one.
MAX_SPARSE_PRODUCTS = 8_000_000


def diagonal_bounds(
    matricization: Matricization[Network], _: Powers | int
) -> Iterator[Bound[Lower]]:
    """Count the nonzero entries of the diagonal, or of as much of it as the budget allows."""
    network, marked = matricization.network, matricization.derived(_steps_with_spans)
    goal = _longest_diagonal(matricization)
    while (bound := _count(matricization, marked, PRIMES[0])) is None:
        goal = matricization.cut.value.at_most(goal) // 4
        if goal <= matricization.budget or not _is_worth_counting(marked):
            return
        trimmed = trim(matricization.derived(weighted_steps), goal, whole_inputs=True)
        marked = _with_spans(_with_bases(trimmed, network), network)
    yield bound


def lossless_bounds(
    matricization: Matricization[Network], _: Powers | int
) -> Iterator[Bound[Lower]]:
    """The rank itself, by evaluating the whole diagonal in the integers."""
    if bound := _count(matricization, matricization.derived(_steps_with_spans), None):
        yield bound


def steps_with_bases(matricization: Matricization[Network]) -> Step:
    return _with_bases(matricization.derived(weighted_steps), matricization.network)


def _steps_with_spans(matricization: Matricization[Network]) -> Step:
    return _with_spans(matricization.derived(steps_with_bases), matricization.network)


def _longest_diagonal(matricization: Matricization[Network]) -> int:
    """A diagonal is cheap, so it may be a quarter as long as a dense minor has entries."""
    return max(matricization.budget, matricization.budget**2 // 4)


def _count(
    matricization: Matricization[Network], marked: Step, modulus: int | None
) -> Bound[Lower] | None:
    """The bound from evaluating these steps, or None if that is too much work."""
    network, longest = matricization.network, _longest_diagonal(matricization)
    if _entries_left(marked, longest + 1) > longest:
        return None
    products = Meter(MAX_SPARSE_PRODUCTS + 2 * network.stored_weights)
    try:
        return sparse.evaluate(marked, network, modulus, products)
    except TooCostly:
        return None
    finally:
        matricization.work += min(products.spent, products.allowance)


def _with_bases(root: Step, network: Network) -> Step:
    """Mark each convolution of one whole input whose channels are linearly independent."""
    meter = _meter(network)

    def mark(step: Step, below: list[Step]) -> Step:
        new = replace(step, of=tuple(below))
        if step is not root and (chain := _since_basis(new)):
            with suppress(TooCostly):
                if step.width <= min(each.of[0].width for each in chain):
                    matrix = leaves.product(chain, network, meter)
                    pay_for_independence(matrix, meter)
                    new.basis = rank_modulo(matrix) == step.width
        return new

    return upwards(root, mark)[root]


def _with_spans(root: Step, network: Network) -> Step:
    """Mark each leaf whose top convolution has dependent columns with some that span the rest."""
    meter = _meter(network)
    inner = {step.of[0] for step in postorder(root) if isinstance(step.node, Conv)}

    def span(step: Step) -> list[int] | None:
        is_last = step is not root and (step not in inner or step in root.of)
        if is_last and not step.basis and (chain := _since_basis(step)):
            with suppress(TooCostly):
                matrix = leaves.product(chain, network, meter)
                pay_for_independence(matrix, meter)
                columns = pivots(matrix.residues(PRIMES[0]), PRIMES[0])
                if len(columns) == matrix.shape.columns:
                    return None
                if dense_rank(matrix, None, meter) == len(columns):
                    return columns or [0]
        return None

    return upwards(root, lambda s, below: replace(s, of=tuple(below), span=span(s)))[root]


def _meter(network: Network) -> Meter:
    """No rank is computed that the checker could not afford to confirm."""
    return step_prices.allowance(network, len(network.weights or ()))


def _since_basis(step: Step) -> list[Step]:
    """A leaf's convolutions down to unit vectors, from the top. Empty if its input has probes."""
    chain = leaves.convolutions(step, lambda lower: lower.basis)
    return chain if chain and chain[-1].of[0].probes is None else []


def _is_worth_counting(root: Step) -> bool:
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


def _entries_left(root: Step, cap: int) -> int:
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
