"""Reading the evidence for a bound on a rank."""

from collections.abc import Sequence

from cacsym.check import prices
from cacsym.check.arithmetic.linear import MODULUS_BELOW, is_prime
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.read.fields import Field
from cacsym.check.read.notes import read_keep
from cacsym.check.read.purity import purity_budget, read_purity
from cacsym.check.read.steps import read_side, read_steps
from cacsym.check.read.witnesses import read_witness
from cacsym.check.values.circuits import Circuit, Node, Partition
from cacsym.check.values.evidence import Cut, Evaluation, LowerEvidence, Positivity
from cacsym.check.values.purity import Purity
from cacsym.check.values.steps import Conv, Step
from cacsym.check.values.tensors import count_given

#: For each rule, the fields that a step may have at each kind of node.
_FIELDS = {
    "evaluation": {
        "input": ["side", "probes", "seed"],
        "conv": ["matrix", "rows", "columns", "close", "span", "basis"],
        "pool": ["rows", "columns"],
    },
    "positivity": {"input": ["side"], "conv": ["matrix", "basis"], "pool": []},
    "purity": {"input": ["side"], "conv": ["matrix"], "pool": []},
    "cut": {"input": ["side"], "conv": ["side"], "pool": []},
}


def read_lower(evidence: Field, circuit: Circuit, partition: Partition) -> LowerEvidence:
    """`evidence.lower`, which is about the given weights or, if there are none, a witness."""
    lower = evidence["lower"]
    if circuit.weights is None:
        rule, own = lower["rule"].choice("evaluation"), ["matrices"]
        source, matrices = lower["matrices"], read_witness(lower["matrices"])
    else:
        rule, own = lower["rule"].choice("evaluation", "positivity", "purity"), []
        source, matrices = evidence["weights"], circuit.weights.matrices
    options = ["modulus", "centre", "rows", "columns"] if rule == "evaluation" else []
    if rule != "purity":
        lower.only("rule", "steps", *own, *options)

    def read_matrix(step: Field) -> Matrix:
        return matrices[step["matrix"].integer(0, len(matrices) - 1)]

    steps = read_steps(lower["steps"], circuit, partition, _FIELDS[rule], read_matrix)
    _require_one_point(source, matrices, steps, circuit)
    if rule == "purity":
        return read_purity(lower, circuit, partition)._replace(steps=steps)
    if rule == "positivity":
        return Positivity(lower, steps)
    modulus = read_modulus(lower["modulus"]) if "modulus" in lower else None
    return Evaluation(lower, steps, modulus, _centre(lower, steps), read_keep(lower))


def read_cut(upper: Field, circuit: Circuit, partition: Partition) -> Cut:
    table = upper.only("rule", "steps")["steps"]
    return Cut(read_steps(table, circuit, partition, _FIELDS["cut"], read_side))


def read_modulus(field: Field) -> int:
    modulus = field.integer(2, MODULUS_BELOW - 1)
    if not is_prime(modulus):
        field.expected("a prime")
    return modulus


def budget_for(circuit: Circuit, lower: LowerEvidence) -> Budget:
    if isinstance(lower, Purity):
        return purity_budget(lower)
    return Budget(lower.place, prices.allowance(count_given(circuit), len(lower.steps)))


def _centre(lower: Field, steps: Sequence[Step[Matrix]]) -> Step[Matrix]:
    if "centre" not in lower:
        return steps[-1]
    centre = steps[lower["centre"].integer(0, len(steps) - 1)]
    if centre.places != 1:
        lower["centre"].expected("a step that stands in one place")
    return centre


def _require_one_point(
    source: Field, matrices: Sequence[Matrix], steps: Sequence[Step[Matrix]], circuit: Circuit
) -> None:
    """The steps' matrices must be one point of the weight space, with none left over.

    A witness may put any matrix of the right shape in any place, but only one in each layer if
    weights are shared.
    """
    convolutions = [step for step in steps if isinstance(step, Conv)]
    in_layer: dict[Node, Matrix] = {}
    for step in convolutions:
        rows, columns = step.node.width, step.of.node.width
        if step.label.shape != (rows, columns):
            (step.place / "matrix").reject(f"that matrix is not {rows}x{columns}")
        if circuit.shared and in_layer.setdefault(step.node, step.label) is not step.label:
            (step.place / "matrix").reject("shared weights have one matrix in each layer")
    if len({step.label for step in convolutions}) < len(matrices):
        source.reject("a matrix is not used")
    if circuit.weights is not None:
        _require_the_afps_order(matrices, steps, circuit.shared)


def _require_the_afps_order(
    matrices: Sequence[Matrix], steps: Sequence[Step[Matrix]], shared: bool
) -> None:
    """Given matrices are numbered from the root down and from left to right."""
    numbers = {matrix: number for number, matrix in enumerate(matrices)}
    first = {steps[-1]: 0}  # the number of the first matrix at or below a step
    for step in reversed(steps):
        number = first[step]
        if isinstance(step, Conv):
            if numbers[step.label] != number:
                (step.place / "matrix").reject(f"expected {number}, found {numbers[step.label]}")
            number += 1
        for child in step.children:
            below = child.node.convolutions
            if first.setdefault(child, number) != number and below:
                (step.place / "of").reject(
                    f"step {child.place.key} stands in places with different weights"
                )
            number += 0 if shared else below
