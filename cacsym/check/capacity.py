"""Certificates of kind `capacity`: how wide a shallower network must be."""

from cacsym.check.chain import Conclusion
from cacsym.check.fundamental import fundamental_theorem
from cacsym.check.lower import NOT_BEST, LowerBound, lower_bound
from cacsym.check.numbers import Product, require_number
from cacsym.check.problem import MAX_INPUTS, Problem, occurrences, read_problem
from cacsym.check.reading import Field


def check(certificate: Field) -> Conclusion:
    problem = read_problem(certificate, "against_depth")
    claim, evidence = certificate["claim"], certificate["evidence"]
    depth, lower = width_bound(certificate, problem)
    claim["for"].equals(problem.scope)
    require_number(claim["width_at_least"], lower.rank)
    lemmas, values = [*lower.lemmas, "width_lower_bound"], dict(lower.values)
    sentences = [f"{problem.quantifier}, {needs(depth, f'at least {lower.rank}', problem)}."]
    claimed, given = ["for", "width_at_least", "rows"], ["weights", "lower"]
    if problem.rs is None:
        sentences.append(f"The partition has rows {values['rows']}.")

    rs = problem.rs if problem.weights is None else None  # where the paper's theorems apply
    if rs and depth == 1 and problem.inputs.bit_length() == len(rs) - 1:
        lemmas, values = fundamental_theorem(certificate, problem, rs, lower)
        given.append("polynomial")
    if rs and 1 < depth < len(rs) - 2:
        values["paper"] = paper = Product([(min(rs[-depth - 1 :]), problem.inputs >> depth)])
        require_number(claim["paper_width_at_least"], paper)
        lemmas.append("generalized_theorem_network_capacity")
        sentences.append(f"The paper's bound is {paper}.")
        claimed.append("paper_width_at_least")
    if depth == 1:
        rule = evidence["upper"].only("rule")["rule"]
        values["most"] = most = _sufficient_width(rule, problem, lower)
        require_number(claim["width_at_most"], most)
        claim["exact"].equals(exact := most.equals(lower.rank))
        lemmas.append(f"shallow_from_{rule.data}")
        sentences.append(
            f"An unshared shallow network needs exactly {most}."
            if exact
            else f"An unshared one of width {most} suffices. {NOT_BEST}"
        )
        claimed += ["width_at_most", "exact"]
        given.append("upper")
    elif problem.weights is not None:
        sentences.append(NOT_BEST)
    claim.only(*claimed)
    evidence.only(*given)
    return Conclusion(" ".join(sentences), lemmas, values)


def width_bound(certificate: Field, problem: Problem) -> tuple[int, LowerBound]:
    """The shallower network's depth, and a rank that its last hidden width must reach."""
    field, rows = certificate["parameters"]["against_depth"], certificate["claim"]["rows"]
    depth = field.integer(1, MAX_INPUTS.bit_length())
    if depth > 1:
        if problem.inputs & (problem.inputs - 1) or problem.inputs < 2**depth:
            field.reject(f"no network of that depth has {problem.inputs} inputs")
        rows.equals(f"blocks:{2 ** (depth - 1)}")
    lower = lower_bound(certificate["evidence"], problem, rows)
    lower.lemmas.extend(["tensors_from_net_eqI", "matrix_rank_le_cp_rank", "rank_le_width"])
    lower.values.update(depth=depth, layer=depth - 1)
    return depth, lower


def needs(depth: int, width: str, problem: Problem) -> str:
    if depth == 1:
        return f"a shallow network needs width {width} to compute {problem.subject}"
    return (
        f"a network of depth {depth} needs width r_{depth - 1} {width} to compute {problem.subject}"
    )


def _sufficient_width(rule: Field, problem: Problem, lower: LowerBound) -> Product:
    """A number of rank-one terms that add up to the tensor."""
    if rule.choice("terms", "entries", "evaluation") == "evaluation":
        return _nonzero_entries(rule, problem, lower)
    nodes = problem.nodes
    counts = occurrences(rule, [node.of for node in nodes])
    if rule.data == "entries":
        sizes = [(node.width, n) for node, n in zip(nodes, counts, strict=True) if not node.of]
        return Product([*sizes, (max(sizes)[0], -1)])
    single: list[bool] = []  # whether a subnetwork with one input writes the node's vector
    factors = []
    for node, count in zip(nodes, counts, strict=True):
        single.append(node.inputs == 1 or (len(node.of) == 2 and any(single[c] for c in node.of)))
        if len(node.of) == 1 and node.inputs > 1 and single[node.of[0]]:
            factors.append((nodes[node.of[0]].width, count))
    return Product(factors)


def _nonzero_entries(rule: Field, problem: Problem, lower: LowerBound) -> Product:
    """What the evaluation left is the tensor itself, in another basis for some inputs."""
    outcome = lower.outcome
    if problem.weights is None or outcome is None or not outcome.lossless or outcome.factors:
        rule.reject("this needs a lossless evaluation at given weights that closes nothing")
    changed = (step for step in lower.steps if "span" in step.field or "basis" in step.field)
    if any(step.node.inputs > 1 for step in changed):
        rule.reject("this needs every change of basis to concern one input")
    return Product.of(len(outcome.last))
