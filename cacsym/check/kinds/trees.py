"""The kinds `tree-capacity` and `approximate-tree-capacity`: the width of another tree."""

from functools import partial
from typing import Any, NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.points.rule import rank_in_scope
from cacsym.check.arguments.rivals.rule import tree_needs
from cacsym.check.arguments.written_out.step import Restated
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import Role, Stages, Wording
from cacsym.check.kinds.phrases import not_best, quantifier, scope
from cacsym.check.kinds.within import read_within
from cacsym.check.network.matricizations import (
    Argument,
    Matricization,
    read_argument,
    read_bounds,
    read_matricization,
)
from cacsym.check.network.rivals import Against, read_rival
from cacsym.check.network.tensors import read_rounded_subject, read_subject
from cacsym.check.network.weights import count_given


class TreeCapacity(NamedTuple):
    about: Against
    edge: Matricization[Any]  #: as `lower` takes it
    lower: Argument
    upper: Argument | None


class _Bounds(NamedTuple):
    rank: AtLeast
    least: AtLeast
    most: AtMost | None


def _read(is_within: bool, certificate: Field) -> tuple[TreeCapacity, Budget]:
    if is_within:
        subject = read_rounded_subject(certificate, "against", "epsilon")
    else:
        subject = read_subject(certificate, "against")
    parameters, claim, evidence = (certificate[key] for key in ("parameters", "claim", "evidence"))
    rival = read_rival(parameters["against"], subject.inputs)
    claim["rows"].equals(rival.rows(evidence["edge"].integer(0, len(rival.parents) - 1)))
    exact = read_matricization(subject, claim["rows"])
    edge: Matricization[Any] = exact
    role, epsilon, allowance = Role.RANK_AT_LEAST, None, 0
    if is_within:
        form = Restated(subject, subject.valid)
        edge = within = read_within(certificate, form, claim["rows"], claim["width_at_least"])
        role, epsilon = Role.WITHIN_AT_LEAST, within.epsilon
        allowance = prices.spectrum_allowance(count_given(subject.weights))
    about, upper = Against(subject, exact.partition, subject.valid, rival, epsilon), None
    [lower], more = read_bounds(evidence, edge, "edge", "upper", lower=role)
    if "upper" in evidence:
        upper = read_argument(Role.TREE_AT_MOST, evidence["upper"], about)
        more += upper.allowance
    return TreeCapacity(about, edge, lower, upper), Budget(evidence, allowance + more)


def _derive(capacity: TreeCapacity) -> _Bounds:
    about, edge, lower, upper = capacity
    rank = rank_in_scope(about.network, lower.derive(edge))
    return _Bounds(rank, tree_needs(about, rank), upper.derive(about) if upper else None)


def _word(capacity: TreeCapacity, derived: _Bounds) -> Wording:
    about, (rank, least, most) = capacity.about, derived
    network, rows, goal = about.network, about.partition, f"compute {about.network}"
    if about.epsilon is not None:
        norm = "in the Frobenius norm of its tensor"
        goal = f"come within relative error {about.epsilon} of {network}, {norm}"
    sentences = [
        f"{quantifier(network)}, {about.rival}, whose nodes may compute any multilinear function, "
        f"needs width at least {least.bound} to {goal}.",
        f"The edge that forces it has rows {rows}.",
    ]
    claim = {"for": scope(network), "width_at_least": least.bound, "rows": rows.spelling}
    if most:
        claim |= {"width_at_most": most.bound, "exact": most.bound == least.bound}
        enough = (
            f"it needs exactly {most.bound}" if claim["exact"] else f"width {most.bound} suffices"
        )
        sentences.append(f"With a full tensor of its own, of any signs, at each node, {enough}.")
    sentences += [] if claim.get("exact") else not_best(rank)
    return Wording(sentences, [least, most] if most else [least], claim)


TREE_CAPACITY = Stages(partial(_read, False), _derive, _word)
TREE_CAPACITY_WITHIN = Stages(partial(_read, True), _derive, _word)
