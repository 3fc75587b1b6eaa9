"""Kind `capacity`: how wide a shallower network must be."""

from dataclasses import replace
from typing import NamedTuple

from cacsym.check.arguments.afp.rule import Fundamental, fundamental_theorem_network_capacity
from cacsym.check.arguments.afp.witness import DeepModel
from cacsym.check.arguments.mixture.rule import mixture_bound
from cacsym.check.arguments.points.rule import rank_in_scope
from cacsym.check.arguments.width.rule import Widths
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import TENSORS, Role, Stages, Wording
from cacsym.check.kinds.phrases import needs, not_best, quantifier, scope
from cacsym.check.network.matricizations import (
    Argument,
    Claimed,
    Matricization,
    read_argument,
    read_bounds,
    read_matricization,
)
from cacsym.check.network.tensors import Subject, read_subject
from cacsym.check.network.weights import read_weights


class Capacity(NamedTuple):
    about: Matricization[Subject]
    width: Argument  #: its evidence is the rival's depth
    model: DeepModel | None  #: if the claim is the AFP's theorem
    tells_of_mixtures: bool  #: versions 1 and 2 do not, for a circuit
    lower: Argument
    upper: Argument | None = None  #: against depth 1
    stronger: Argument | None = None  #: a bound above the matricization's, against depth 1


class _Derived(NamedTuple):
    rank: AtLeast  #: what the width rests on: a rank, or the AFP's theorem
    widths: Widths
    most: AtMost | None
    theorem: Fundamental | None
    weaker: AtLeast | None = None  #: the matricization's width, if a stronger bound passes it


def _read(certificate: Field) -> tuple[Capacity, Budget]:
    network = read_subject(certificate, "against_depth", "decomposition_sha256")
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    has_stronger, depth = "stronger" in evidence, parameters["against_depth"]
    about = read_matricization(
        network, (evidence if has_stronger else certificate["claim"])["rows"]
    )
    width = read_argument(Role.WIDTH_FROM_RANK, depth, about, "rank")
    roles, model = {"lower": Role.RANK_AT_LEAST}, None
    if width.evidence.value == 1:
        roles["upper"], model = Role.WIDTH_AT_MOST, DeepModel.of(network)
        roles |= {"stronger": Role.WIDTH_AT_LEAST} if has_stronger else {}
    if model:
        evidence["lower"]["rule"].choice("evaluation")
    others = ["polynomial"] * bool(model) + ["rows"] * has_stronger
    bounds, allowance = read_bounds(evidence, about, *others, **roles)
    if "decomposition_sha256" in parameters:
        evidence["upper"]["rule"].choice("decomposition")
        digest = read_weights(evidence["upper"]["factors"]).digest
        parameters["decomposition_sha256"].equals(digest)
    tells = network.form == TENSORS or certificate["version"].data not in (1, 2)
    return Capacity(about, width, model, tells, *bounds), Budget(evidence["lower"], allowance)


def _derive(capacity: Capacity) -> _Derived:
    about, width, model, tells_of_mixtures, lower, upper, stronger = capacity
    theorem = None
    if model is None:
        rank = rank_in_scope(about.network, lower.derive(about))
        widths = width.derive(about, rank)
        widths = widths if tells_of_mixtures else widths._replace(mixture=None)
    else:
        theorem = fundamental_theorem_network_capacity(model, about.partition, lower.evidence)
        rank, widths = theorem.width, Widths(theorem.width)
        about = replace(about, valid=theorem.valid)
    most = upper.derive(about, rank) if upper else None
    if stronger is None:
        return _Derived(rank, widths, most, theorem)
    return _Derived(rank, _past(widths.least, stronger, about), most, theorem, widths.least)


def _past(weaker: AtLeast, stronger: Argument, about: Matricization[Subject]) -> Widths:
    network, place, least = about.network, about.partition.place, stronger.derive(about)
    if Claimed(least.bound, place).small() <= Claimed(weaker.bound, place).small():
        place.reject(f"these rows give {weaker.bound}, and the stronger bound only {least.bound}")
    return Widths(least, mixture=mixture_bound(network, least))


def _word(capacity: Capacity, derived: _Derived) -> Wording:
    network, partition = capacity.about.network, capacity.about.partition
    rank, (least, papers, mixture), most, theorem, weaker = derived
    sentences = [f"{quantifier(network)}, {needs(capacity.width.evidence, least.bound, network)}."]
    claim = {"for": scope(network), "width_at_least": least.bound}
    if weaker and theorem:
        sentences.append(f"The AFP's bound is {weaker.bound}.")
    elif weaker:
        matrix = f"The matricization with rows {partition}"
        sentences.append(f"{matrix} has rank at least {weaker.bound}.")
    else:
        claim["rows"] = partition.spelling
        sentences += [f"The partition has rows {partition}."] * (network.rs is None)
    if papers:
        claim["paper_width_at_least"] = papers.bound
        sentences.append(f"The paper's bound is {papers.bound}.")
    if most:
        exact = most.bound == least.bound
        claim |= {"width_at_most": most.bound, "exact": exact}
        enough = f"needs exactly {most.bound}" if exact else f"of width {most.bound} suffices"
        sentences.append(f"For those weights, an unshared shallow network {enough}.")
        sentences += [] if exact else not_best(least if weaker else rank)
    elif network.weights is not None:
        sentences += not_best(rank)
    if mixture:
        sentences.append(_mixture(network.weights is not None, mixture))

    afp = [theorem.as_in_the_afp, theorem.polynomial] if theorem else []
    facts = [fact for fact in (least, weaker, *afp, papers, most, mixture) if fact]
    return Wording(sentences, facts, claim, {"polynomial": theorem.description} if theorem else {})


def _mixture(given: bool, components: AtLeast) -> str:
    subject = "Read as a Boltzmann machine, for almost all couplings and biases, the network"
    if given:
        subject = "No weight is negative, so up to scale the network"
    return (
        f"{subject} is a distribution on its variables, and an equal mixture needs at least "
        f"{components.bound} product distributions."
    )


CAPACITY = Stages(_read, _derive, _word, takes_features=True)
