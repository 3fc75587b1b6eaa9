"""The evaluation rule: the rank of a matricization at known weights, without building it.

Each subnetwork's outputs are carried as K ⊗ E_c. Of the common factor K only the rank is kept.
docs/theory.md proves the rule, as `structural_evaluation`.
"""

from collections import Counter
from typing import NamedTuple

from cacsym.check.channels import Algebra, Channels
from cacsym.check.linear import Sparse, rank
from cacsym.check.matrices import Matrix, seeded
from cacsym.check.numbers import Product
from cacsym.check.reading import Field
from cacsym.check.steps import Notes, Step

NOTES: Notes = (
    ("side", "probes", "seed"),
    ("matrix", "rows", "columns", "close", "span", "basis"),
    ("rows", "columns"),
)
_MAX_REMEMBERED = 2**19


class Result(NamedTuple):
    channels: Channels
    factor: Sparse | None = None  #: what the step closed
    factor_rank: int = 1


class Outcome(NamedTuple):
    rank: Product  #: at most the true rank, and equal to it if `lossless`
    lossless: bool
    factors: dict[int, Sparse]  #: what each closing step moved into K
    last: Sparse  #: what is left at the end


def evaluate(
    evidence: Field, steps: list[Step], matrices: dict[int, Matrix], y: int, algebra: Algebra
) -> Outcome:
    """Evaluate towards the centre: from the inputs upwards, and from output y downwards."""
    centre = len(steps) - 1
    if "centre" in evidence:
        centre = evidence["centre"].integer(0, len(steps) - 1)
        if steps[centre].places != 1:
            evidence["centre"].expected("a step that stands in one place")
    toward = _path(steps, centre)
    evaluator = _Evaluator(steps, matrices, algebra)
    for i in range(len(steps)):
        if i not in toward:
            evaluator.upwards(i)
    outside = Channels(1, 1, [{(0, 0): 1} if c == y else {} for c in range(steps[-1].node.width)])
    for i in sorted(toward, reverse=True):
        outside = evaluator.downwards(i, toward[i], outside)
    last = algebra.contract(outside, evaluator.waiting[centre], evidence)
    ranks = [*evaluator.ranks, (rank(last, algebra.modulus, algebra.budget), 1)]
    notes = [evidence, *(step.field for step in steps)]
    lossy = any(key in field for field in notes for key in ("modulus", "probes", "rows", "columns"))
    return Outcome(Product(ranks), not lossy, evaluator.factors, last)


def _path(steps: list[Step], centre: int) -> dict[int, int]:
    """For each step above the centre, its child on the way there."""
    toward, last = {}, centre
    for i in range(centre + 1, len(steps)):
        if last in steps[i].of:
            toward[i], last = last, i
    return toward


class _Evaluator:
    def __init__(self, steps: list[Step], matrices: dict[int, Matrix], algebra: Algebra) -> None:
        self.steps, self.matrices, self.algebra = steps, matrices, algebra
        self.readers = Counter(child for step in steps for child in step.of)
        self.waiting: dict[int, Channels] = {}
        self.ranks: list[tuple[int, int]] = []
        self.factors: dict[int, Sparse] = {}
        # A chain does the same sum at every link, so small results are remembered.
        self.results: dict[object, Result] = {}
        self.equal_channels: dict[object, Channels] = {}
        self.remembered = 0

    def upwards(self, i: int) -> None:
        step = self.steps[i]
        below = [self.waiting[child] for child in step.of]
        notes = [
            (key, repr(step.field[key].data)) for key in NOTES[len(below)] if key in step.field
        ]
        key = (step.node.width, *notes, *below)
        result = self.results.get(key) or self._remember(key, below, self._compute(i, below))
        self._note(i, result)
        self.waiting[i] = result.channels
        self.algebra.held += result.channels.size
        self.algebra.reserve(0)
        for child in step.of:
            self._release(child)

    def _release(self, i: int) -> None:
        self.readers[i] -= 1
        if self.readers[i] == 0:
            self.algebra.held -= self.waiting.pop(i).size

    def downwards(self, i: int, child: int, outside: Channels) -> Channels:
        """From what the rest of the network does with step i, to what it does with the child."""
        step = self.steps[i]
        step.field.only("node", "of", "matrix", "rows", "columns")
        if len(step.of) == 1:
            channels = self.algebra.convolve(self.algebra.transpose(self.matrices[i]), outside)
        else:
            sibling = sum(step.of) - child
            channels = self.algebra.pool(outside, self.waiting[sibling])
            self._release(sibling)
        return self._keep(channels, step.field)

    def _compute(self, i: int, below: list[Channels]) -> Result:
        algebra, notes, width = self.algebra, self.steps[i].field, self.steps[i].node.width
        if len(below) == 2:
            return Result(self._keep(algebra.pool(*below), notes))
        if not below and ("probes" in notes or "seed" in notes):
            probes = notes["probes"].integer(1, width)
            algebra.reserve(width * probes)
            algebra.budget.spend(4 * width * (probes + 2))
            vectors = seeded(notes["seed"].integer(0), width, probes)
            return Result(algebra.vectors(notes["side"].text(), probes, vectors))
        if not below:
            return Result(algebra.units(notes["side"].text(), width))
        matrix, factor = self.matrices[i], None
        channels = self._keep(algebra.convolve(algebra.budget.read(matrix), below[0]), notes)
        if "close" in notes:
            channels, factor = algebra.close(channels, notes["close"])
        if "span" in notes:
            channels = algebra.span(channels, notes["span"])
        if "basis" in notes:
            channels = algebra.basis(channels, notes["basis"])
        algebra.budget.spend(width)
        spread = [channels.matrices[picked] for picked in matrix.pick]
        spread += [{}] * (width - len(spread))
        factor_rank = 1 if factor is None else rank(factor, algebra.modulus, algebra.budget)
        return Result(Channels(channels.rows, channels.columns, spread), factor, factor_rank)

    def _keep(self, channels: Channels, notes: Field) -> Channels:
        listed = "rows" in notes or "columns" in notes
        return self.algebra.keep(channels, notes) if listed else channels

    def _note(self, i: int, result: Result) -> None:
        if result.factor is not None:
            self.factors[i] = result.factor
            self.ranks.append((result.factor_rank, self.steps[i].places))

    def _remember(self, key: object, below: list[Channels], result: Result) -> Result:
        new = result.channels
        self.algebra.held += len(result.factor or ())
        size = sum(channels.size for channels in (new, *below)) + sum(map(len, new.matrices))
        if self.remembered + size <= _MAX_REMEMBERED:
            self.remembered += size
            content = (new.rows, new.columns, *(frozenset(m.items()) for m in new.matrices))
            result = result._replace(channels=self.equal_channels.setdefault(content, new))
            self.results[key] = result
        return result
