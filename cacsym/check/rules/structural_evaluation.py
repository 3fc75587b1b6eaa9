"""The rank of a matricization at known weights, without building it.

Invariant: up to linear maps of its rows and of its columns, channel c of a subnetwork is E_c ⊗ K.
The E_c are the step's channels. K is the product of the factors closed below it, and is the same
for all channels, so only its rank is kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from cacsym.check.arithmetic.channels import Channels, Side
from cacsym.check.arithmetic.linear import Sparse, rank
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.arithmetic.store import Store, Value
from cacsym.check.values.evidence import Evaluation
from cacsym.check.values.facts import Fact
from cacsym.check.values.notes import Basis, Close, Keep, Note, Probes, Span
from cacsym.check.values.steps import Conv, Input, Pool, Step

STRUCTURAL_EVALUATION = Fact("structural_evaluation")


@dataclass(frozen=True)
class Evaluated:
    evaluation: Evaluation
    factors: Mapping[Step[Matrix], Sparse]  #: what each closing step moved into K
    left: Sparse  #: what is left at the centre
    rank: Product  #: at most the matricization's, and equal to it if the evaluation is lossless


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
                ranks.append((value.factor_rank, step.places))

    outside = Channels.selecting(y, steps[-1].node.width, modulus)
    for step, child in reversed(above.items()):
        outside = _downwards(step, child, outside, store)

    keep = evaluation.keep or Keep(evaluation.place, None, None)
    left = outside.contracted(store[evaluation.centre], keep.rows, keep.columns)
    return Evaluated(evaluation, factors, left, Product([*ranks, (rank(left, modulus), 1)]))


def _path_to_centre(evaluation: Evaluation) -> dict[Step[Matrix], Step[Matrix]]:
    """For each step above the centre, from the lowest up, its child on the way there."""
    path, last = {}, evaluation.centre
    for step in evaluation.steps:
        if last in step.children:
            path[step], last = last, step
    return path


def _operation(step: Step[Matrix]) -> object:
    """All that a step's value depends on, apart from its children's channels."""
    own = step.side if isinstance(step, Input) else step.label if isinstance(step, Conv) else None
    return step.node.width, own, step.notes


def _upwards(step: Step[Matrix], below: list[Channels], modulus: int | None) -> Value:
    """What the network does at this step, then what its notes do."""
    width = step.node.width
    match step:
        case Input(notes=[Probes(count=count, seed=seed)]):
            return Value(Channels.seeded(step.side, width, count, seed, modulus))
        case Input():
            return Value(Channels.units(step.side, width, modulus))
        case Pool():
            return _noted(below[0].kronecker(below[1]), step.notes)
        case Conv(label=matrix):
            value = _noted(below[0].combined(matrix.distinct_rows()), step.notes)
            return value._replace(channels=value.channels.picked(matrix.pick, width))


def _downwards(
    step: Step[Matrix], child: Step[Matrix], outside: Channels, store: Store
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


def _noted(channels: Channels, notes: tuple[Note, ...]) -> Value:
    factor = None
    for note in notes:
        match note:
            case Keep():
                channels = channels.selected(note.rows, note.columns)
            case Close():
                channels, factor = _close(channels, note)
            case Span():
                channels = _span(channels, note)
            case Basis():
                channels = _basis(channels, note)
            case _:
                note.place.reject("this note has no meaning in an evaluation")
    return Value(channels, factor, 1 if factor is None else rank(factor, channels.modulus))


def _close(channels: Channels, note: Close) -> tuple[Channels, Sparse]:
    """Move a factor that all channels have in common from the E_c to K."""
    factored = channels.factored(note.rows, note.columns)
    if factored is None:
        note.place.reject("the channels have no common factor of that shape")
    return factored


def _span(channels: Channels, note: Span) -> Channels:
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
