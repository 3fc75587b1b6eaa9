"""Certificates of kind `rank`: the rank of one matricization, from both sides."""

from cacsym.check.chain import Conclusion
from cacsym.check.lower import NOT_BEST, lower_bound
from cacsym.check.numbers import Product, require_number
from cacsym.check.partition import SIDES, read_partition
from cacsym.check.problem import read_problem
from cacsym.check.reading import Field
from cacsym.check.steps import Step, read_steps


def check(certificate: Field) -> Conclusion:
    problem = read_problem(certificate, "rows")
    rows = certificate["parameters"]["rows"]
    evidence = certificate["evidence"].only("weights", "lower", "upper")
    lower, upper = lower_bound(evidence, problem, rows), evidence["upper"]

    if upper["rule"].choice("cut", "evaluation") == "cut":
        table = upper.only("rule", "steps")["steps"]
        notes = ("side",), ("side",), ()
        most = _cost(read_steps(table, problem, read_partition(rows, problem), notes))
        lemmas = ["cut_bound", "cut_cost"]
    else:
        upper.only("rule")
        if problem.weights is None or lower.outcome is None or not lower.outcome.lossless:
            upper["rule"].reject("only a lossless evaluation at given weights bounds from above")
        most, lemmas = lower.rank, ["evaluation_is_lossless"]

    claim = certificate["claim"].only("for", "rank_at_least", "rank_at_most", "exact")
    claim["for"].equals(problem.scope)
    require_number(claim["rank_at_least"], lower.rank)
    require_number(claim["rank_at_most"], most)
    exact = lower.rank.equals(most)
    claim["exact"].equals(exact)
    between = f"from {lower.rank} to {most}. {NOT_BEST}"
    return Conclusion(
        f"{problem.quantifier}, the matricization with rows {lower.values['rows']} of "
        f"{problem.subject} has rank {f'exactly {most}.' if exact else between}",
        [*lower.lemmas, *lemmas],
        {**lower.values, "most": most},
    )


def _cost(steps: list[Step]) -> Product:
    """A vector costs its width if its writers and its reader are not all on one side."""
    writers: list[set[str]] = []
    factors = []
    for step in steps:
        if len(step.of) == 2:
            writers.append(writers[step.of[0]] | writers[step.of[1]])
            continue
        writers.append({step.field["side"].choice(*SIDES)})
        if step.of and writers[step.of[0]] != writers[-1]:
            factors.append((steps[step.of[0]].node.width, step.places))
    return Product(factors)
