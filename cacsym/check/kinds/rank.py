"""Kind `rank`: the rank of one matricization, from both sides."""

from dataclasses import replace
from typing import NamedTuple

from cacsym.check.arguments.points.rule import rank_in_scope
from cacsym.check.arguments.written_out.step import as_evidence_has_it
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import Role, Stages, Wording
from cacsym.check.kinds.phrases import not_best, quantifier, rank_claim
from cacsym.check.network.matricizations import (
    Argument,
    Matricization,
    read_bounds,
    read_matricization,
)
from cacsym.check.network.tensors import Subject, read_subject


class Rank(NamedTuple):
    about: Matricization[Subject]
    lower: Argument
    upper: Argument
    subject: Subject  #: as the file has it. `about` may have it written out


def _read(certificate: Field) -> tuple[Rank, Budget]:
    network, evidence = read_subject(certificate, "rows"), certificate["evidence"]
    form, valid, writing = as_evidence_has_it(network, evidence)
    about = replace(read_matricization(form, certificate["parameters"]["rows"]), valid=valid)
    (lower, upper), allowance = read_bounds(
        evidence, about, "written_out", lower=Role.RANK_AT_LEAST, upper=Role.RANK_AT_MOST
    )
    return Rank(about, lower, upper, network), Budget(evidence["lower"], allowance + writing)


def _derive(rank: Rank) -> tuple[AtLeast, AtMost]:
    about, lower, upper, _ = rank
    least = rank_in_scope(about.network, lower.derive(about))
    return least, upper.derive(about, least)


def _word(rank: Rank, bounds: tuple[AtLeast, AtMost]) -> Wording:
    network, partition = rank.subject, rank.about.partition
    value, claim = rank_claim(network, *bounds)
    matrix = f"the matricization with rows {partition} of {network}"
    sentences = [f"{quantifier(network)}, {matrix} has rank {value}."]
    return Wording(sentences if claim["exact"] else sentences + not_best(bounds[0]), bounds, claim)


RANK = Stages(_read, _derive, _word, takes_features=True)
