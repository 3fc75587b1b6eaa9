"""Kind `capacity`, where the subject is a tensor network."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.tensor_lower import Matricization, derive_lower, how_far, read_matricization
from cacsym.check.read.fields import Field
from cacsym.check.read.tensor_evidence import read_terms
from cacsym.check.rules.mixture_bound import mixture_bound
from cacsym.check.rules.rank_le_width import MATRIX_RANK_LE_CP_RANK
from cacsym.check.rules.shallow_from_indices import shallow_from_indices
from cacsym.check.values.circuits import Depth
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.tensor_evidence import Terms
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import needs, quantifier, rows, scope, suffices


class Capacity(NamedTuple):
    matricization: Matricization
    depth: Depth
    upper: Terms


class Widths(NamedTuple):
    least: AtLeast
    most: AtMost
    mixture: AtLeast | None


def read(certificate: Field) -> tuple[Capacity, Budget]:
    matricization, budget = read_matricization(
        certificate, "against_depth", certificate["claim"]["rows"]
    )
    depth = certificate["parameters"]["against_depth"]
    terms = read_terms(certificate["evidence"]["upper"], matricization.network)
    return Capacity(matricization, Depth(depth.integer(1, 1), depth), terms), budget


def derive(capacity: Capacity) -> Widths:
    network = capacity.matricization.network
    valid, rank = derive_lower(capacity.matricization)
    weights = "almost all weights" if network.weights is None else "the given weights"
    least = AtLeast(
        "width_from_rank", rank, MATRIX_RANK_LE_CP_RANK, bound=rank.bound, scope=weights
    )
    most = shallow_from_indices(network, capacity.upper, valid)
    return Widths(least, most, mixture_bound(network, least))


def word(capacity: Capacity, widths: Widths) -> Wording:
    bounds = widths.least, widths.most
    network, partition, lower = capacity.matricization
    least, most = (fact.bound for fact in bounds)
    sentences = [
        f"{quantifier(network)}, {needs(capacity.depth, least, network)}.",
        f"The partition has rows {rows(partition)}.",
        suffices(least, most),
        *how_far(lower, *bounds),
    ]
    conclusions: list[Fact] = [*bounds]
    if widths.mixture is not None:
        sentences.append(_mixture(network.weights is not None, widths.mixture))
        conclusions.append(widths.mixture)
    about = {"for": scope(network), "rows": partition.spelling}
    claim = {"width_at_least": least, "width_at_most": most, "exact": least == most}
    return Wording(sentences, conclusions, about | claim)


def _mixture(given: bool, components: AtLeast) -> str:
    subject = "Read as a Boltzmann machine, for almost all couplings and biases, the network"
    if given:
        subject = "No weight is negative, so up to scale the network"
    return (
        f"{subject} is a distribution on its variables, and an equal mixture needs at least "
        f"{components.bound} product distributions."
    )


STAGES = Stages(read, derive, word, lambda capacity: capacity.matricization.network)
