"""Kind `capacity`, where the subject is a tensor network."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.tensor_lower import Matricization, derive_lower, how_far, read_matricization
from cacsym.check.read.fields import Field
from cacsym.check.read.tensor_evidence import read_terms
from cacsym.check.rules.rank_le_width import MATRIX_RANK_LE_CP_RANK
from cacsym.check.rules.shallow_from_indices import shallow_from_indices
from cacsym.check.values.circuits import Depth
from cacsym.check.values.facts import AtLeast, AtMost
from cacsym.check.values.tensor_evidence import (
    Terms,
)
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import (
    needs,
    quantifier,
    rows,
    scope,
    suffices,
)


class Capacity(NamedTuple):
    matricization: Matricization
    depth: Depth
    upper: Terms


def read(certificate: Field) -> tuple[Capacity, Budget]:
    matricization, budget = read_matricization(
        certificate, "against_depth", certificate["claim"]["rows"]
    )
    depth = certificate["parameters"]["against_depth"]
    terms = read_terms(certificate["evidence"]["upper"], matricization.network)
    return Capacity(matricization, Depth(depth.integer(1, 1), depth), terms), budget


def derive(capacity: Capacity) -> tuple[AtLeast, AtMost]:
    network = capacity.matricization.network
    valid, rank = derive_lower(capacity.matricization)
    weights = "almost all weights" if network.weights is None else "the given weights"
    least = AtLeast(
        "width_from_rank", rank, MATRIX_RANK_LE_CP_RANK, bound=rank.bound, scope=weights
    )
    return least, shallow_from_indices(network, capacity.upper, valid)


def word(capacity: Capacity, bounds: tuple[AtLeast, AtMost]) -> Wording:
    network, partition, lower = capacity.matricization
    least, most = (fact.bound for fact in bounds)
    sentences = [
        f"{quantifier(network)}, {needs(capacity.depth, least, network)}.",
        f"The partition has rows {rows(partition)}.",
        suffices(least, most),
        *how_far(lower, *bounds),
    ]
    claim = {"width_at_least": least, "width_at_most": most, "exact": least == most}
    return Wording(sentences, bounds, {"for": scope(network), "rows": partition.spelling, **claim})


STAGES = Stages(read, derive, word)
