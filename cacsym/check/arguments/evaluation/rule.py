"""The rank of a matricization at known weights, without building it.

Invariant: up to linear maps of its rows and of its columns, channel c of a subnetwork is E_c ⊗ K.
The E_c are the step's channels. K is the product of the factors closed below it, and is the same
for all channels, so only its rank is kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from cacsym.check import prices
from cacsym.check.arguments.evaluation.channels import Channels
from cacsym.check.arguments.evaluation.evidence import (
    Basis,
    ChangeOfBasis,
    Close,
    Evaluation,
    Keep,
    Probes,
    Spanning,
    read_evaluation,
)
from cacsym.check.arguments.evaluation.store import StepValue, Store
from cacsym.check.arguments.points.rule import rank_at_weights
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.engine.linear import SparseMatrix, rank
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization, read_name
from cacsym.check.network.partitions import Side
from cacsym.check.network.steps import Conv, Input, Note, Pool, Step
from cacsym.check.network.weights import count_given

STRUCTURAL_EVALUATION = Fact("structural_evaluation")


@dataclass(frozen=True)
class Evaluated:
    evaluation: Evaluation
    factors: Mapping[Step[StoredMatrix], SparseMatrix]  #: what each closing step moved into K
    left: SparseMatrix  #: what is left at the centre
    rank: Product  #: at most the matricization's, and equal to it if the evaluation is lossless


def rank_from_evaluation(evaluation: Evaluation, about: Matricization[Circuit]) -> AtLeast:
    """The fact carries the evaluation only if that is lossless and at the given weights."""
    evaluated = structural_evaluation(evaluation, about.network.y)
    whole = evaluated if about.network.weights is not None and evaluation.lossless else None
    lemma, modulus = STRUCTURAL_EVALUATION, evaluation.modulus
    return rank_at_weights(about, lemma, evaluated.rank, modulus, found=whole)


def evaluation_is_lossless(place: Place, about: Matricization[Circuit], rank: AtLeast) -> AtMost:
    """An evaluation that drops nothing gives the rank itself."""
    if not isinstance(rank.found, Evaluated):
        place.reject("only a lossless evaluation at given weights bounds from above")
    return AtMost("evaluation_is_lossless", rank, STRUCTURAL_EVALUATION, bound=rank.bound)


def shallow_from_evaluation(place: Place, about: Matricization[Circuit], rank: AtLeast) -> AtMost:
    """If what is left is the tensor itself, in another basis for some inputs, then each of its
    nonzero entries is a rank-one term."""
    whole = rank.found
    if not isinstance(whole, Evaluated) or not all(
        isinstance(note, ChangeOfBasis) for note in whole.evaluation.notes
    ):
        place.reject("this needs a lossless evaluation at given weights that closes nothing")
    if any(step.notes and step.node.inputs > 1 for step in whole.evaluation.steps):
        place.reject("this needs every change of basis to concern one input")
    premises, width = (rank, STRUCTURAL_EVALUATION), Product.of(len(whole.left))
    return AtMost("shallow_from_evaluation", *premises, bound=width, y=about.network.y)


def structural_evaluation(evaluation: Evaluation, y: int) -> Evaluated:
    """Evaluate towards the centre: from the inputs upwards, and from output y downwards."""
    steps, modulus, above = evaluation.steps, evaluation.modulus, _path_to_centre(evaluation)
    store = Store(child for step in steps for child in step.children)
    factors, ranks = {}, []
    for step in steps:
        if step not in above:
            below = [store[child] for child in step.children]
            value = store.once(_operation(step), below, partial(_upwards, step, below, modulus))
            store.put(step, value.channels)
            store.done_with(*step.children)
            if value.factor is not None:
                factors[step] = value.factor
                ranks.append((value.factor_rank, step.occurrences))

    outside = Channels.selecting(y, steps[-1].node.width, modulus)
    for step, child in reversed(above.items()):
        outside = _downwards(step, child, outside, store)

    keep = evaluation.keep or Keep(evaluation.place, None, None)
    left = outside.contracted(store[evaluation.centre], keep.rows, keep.columns)
    return Evaluated(evaluation, factors, left, Product([*ranks, (rank(left, modulus), 1)]))


def _path_to_centre(evaluation: Evaluation) -> dict[Step[StoredMatrix], Step[StoredMatrix]]:
    """For each step above the centre, from the lowest up, its child on the way there."""
    path, last = {}, evaluation.centre
    for step in evaluation.steps:
        if last in step.children:
            path[step], last = last, step
    return path


def _operation(step: Step[StoredMatrix]) -> object:
    """All that a step's value depends on, apart from its children's channels."""
    own = step.side if isinstance(step, Input) else step.label if isinstance(step, Conv) else None
    return step.node.width, own, step.notes


def _upwards(step: Step[StoredMatrix], below: list[Channels], modulus: int | None) -> StepValue:
    """What the network does at this step, then what its notes do."""
    width = step.node.width
    match step:
        case Input(notes=[Probes(count=count, seed=seed)]):
            return StepValue(Channels.seeded(step.side, width, count, seed, modulus))
        case Input():
            return StepValue(Channels.units(step.side, width, modulus))
        case Pool():
            return _noted(below[0].kronecker(below[1]), step.notes)
        case Conv(label=matrix):
            value = _noted(below[0].combined(matrix.distinct_rows()), step.notes)
            return value._replace(channels=value.channels.picked(matrix.pick, width))


def _downwards(
    step: Step[StoredMatrix], child: Step[StoredMatrix], outside: Channels, store: Store
) -> Channels:
    """From what the rest of the network does with a step's channels, to what it does with those
    of its child."""
    for note in step.notes:
        if not isinstance(note, Keep):
            note.place.reject("a step above the centre may only keep rows and columns")
    if isinstance(step, Conv):
        return _noted(outside.combined(step.label.columns()), step.notes).channels
    [sibling] = (other for other in step.children if other is not child)
    product = outside.kronecker(store[sibling])
    store.done_with(sibling)
    return _noted(product, step.notes).channels


def _noted(channels: Channels, notes: tuple[Note, ...]) -> StepValue:
    factor = None
    for note in notes:
        match note:
            case Keep():
                channels = channels.selected(note.rows, note.columns)
            case Close():
                channels, factor = _close(channels, note)
            case Spanning():
                channels = _span(channels, note)
            case Basis():
                channels = _basis(channels, note)
            case _:
                note.place.reject("this note has no meaning in an evaluation")
    return StepValue(channels, factor, 1 if factor is None else rank(factor, channels.modulus))


def _close(channels: Channels, note: Close) -> tuple[Channels, SparseMatrix]:
    """Move a factor that all channels have in common from the E_c to K."""
    factored = channels.factored(note.rows, note.columns)
    if factored is None:
        note.place.reject("the channels have no common factor of that shape")
    return factored


def _span(channels: Channels, note: Spanning) -> Channels:
    """If the kept coordinates have the dimension of all, the others are linear in them."""
    is_row, kept = _side(channels, note) == "row", note.coordinates
    shorter = channels.selected(kept, None) if is_row else channels.selected(None, kept)
    if shorter.dimension() < channels.dimension():
        note.place.reject("these coordinates do not determine the others")
    return shorter


def _basis(channels: Channels, note: Basis) -> Channels:
    """Independent vectors and unit vectors are linear images of each other."""
    side, count = _side(channels, note), len(channels.matrices)
    if channels.dimension() < count:
        note.place.reject("the channels are not linearly independent")
    return Channels.units(side, count, channels.modulus)


def _side(channels: Channels, note: Note) -> Side:
    """The side along which the channels extend. They must be vectors."""
    if channels.rows > 1 and channels.columns > 1:
        note.place.reject("the channels are not vectors")
    return "row" if channels.columns == 1 else "column"


def _allowance(evaluation: Evaluation, about: Matricization[Circuit]) -> int:
    return prices.allowance(count_given(about.network.weights), len(evaluation.steps))


EVALUATION = Rule(read_evaluation, rank_from_evaluation, _allowance)
LOSSLESS_EVALUATION = Rule(read_name, evaluation_is_lossless)
ENTRIES_LEFT = Rule(read_name, shallow_from_evaluation)
