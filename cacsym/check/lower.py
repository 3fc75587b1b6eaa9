"""A lower bound on the rank of one matricization, which every claim about circuits rests on."""

from typing import NamedTuple

from cacsym.check import evaluation, positivity
from cacsym.check.channels import Algebra
from cacsym.check.linear import Budget, read_modulus
from cacsym.check.matrices import Matrix, read_witness
from cacsym.check.numbers import Product
from cacsym.check.partition import name_rows, read_partition
from cacsym.check.problem import Problem
from cacsym.check.reading import Field
from cacsym.check.steps import Step, assign_matrices, read_steps

NOT_BEST = "From this evidence, the lower bound is not known to be the best."


class LowerBound(NamedTuple):
    rank: Product
    lemmas: list[str]
    values: dict[str, object]
    steps: list[Step]
    matrices: dict[int, Matrix]
    outcome: evaluation.Outcome | None


def lower_bound(evidence: Field, problem: Problem, rows: Field) -> LowerBound:
    """A bound that holds at the given weights or, if there are none, at almost all weights."""
    lower = evidence["lower"]
    if problem.weights is None:
        rule = lower["rule"].choice("evaluation")
        source, listed = lower["matrices"], read_witness(lower["matrices"])
    else:
        rule = lower["rule"].choice("evaluation", "positivity")
        source, listed = evidence["weights"], problem.weights
    options = ["modulus", "centre", "rows", "columns"] if rule == "evaluation" else []
    lower.only("rule", "steps", *options, *(["matrices"] if problem.weights is None else []))

    notes = evaluation.NOTES if rule == "evaluation" else positivity.NOTES
    steps = read_steps(lower["steps"], problem, read_partition(rows, problem), notes)
    matrices = assign_matrices(source, listed, steps, problem)
    budget = Budget(lower, sum(m.shape[0] * m.shape[1] for m in problem.weights or ()), len(steps))

    modulus = read_modulus(lower["modulus"]) if "modulus" in lower else None
    outcome = None
    if rule == "positivity":
        bound = positivity.positivity(steps, matrices, budget)
        lemmas = ["positive_diagonal", "weights_are_positive"]
    else:
        outcome = evaluation.evaluate(lower, steps, matrices, problem.y, Algebra(modulus, budget))
        bound = outcome.rank
        lemmas = [
            "structural_evaluation",
            *(["minor_modulo_prime"] if modulus else []),
            "rank_at_weights",
        ]
    if problem.weights is None:
        lemmas += ["lebesgue_mpoly_zero_set", "generic_rank"]
    values: dict[str, object] = {
        "N": problem.inputs,
        "y": problem.y,
        "rows": name_rows(rows),
        "modulus": modulus,
        "bound": bound,
        "point": "witness's" if problem.weights is None else "given",
        "scope": "almost all weights" if problem.weights is None else "the given weights",
    }
    return LowerBound(bound, ["network_is_valid", *lemmas], values, steps, matrices, outcome)
