"""Kind `capacity`: how wide a shallower network must be."""

from dataclasses import replace
from typing import NamedTuple

from cacsym.check.arguments.afp.rule import Fundamental, fundamental_theorem_network_capacity
from cacsym.check.arguments.afp.witness import DeepModel
from cacsym.check.arguments.points.rule import rank_in_scope
from cacsym.check.arguments.width.rule import Widths
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import TENSORS, Role, Stages, Wording
from cacsym.check.kinds.phrases import needs, not_best, quantifier, scope
from cacsym.check.network.matricizations import (
    Argument,
    Matricization,
    read_argument,
    read_bounds,
    read_matricization,
)
from cacsym.check.network.tensors import Subject, read_subject


class Capacity(NamedTuple):
    about: Matricization[Subject]
    width: Argument  #: its evidence is the rival's depth
    model: DeepModel | None  #: if the claim is the AFP's theorem
    tells_of_mixtures: bool  #: versions 1 and 2 do not, for a circuit
    lower: Argument
    upper: Argument | None = None  #: against depth 1


class _Derived(NamedTuple):
    rank: AtLeast  #: what the width rests on: a rank, or the AFP's theorem
    widths: Widths
    most: AtMost | None
    theorem: Fundamental | None


def _read(certificate: Field) -> tuple[Capacity, Budget]:
    network, evidence = read_subject(certificate, "against_depth"), certificate["evidence"]
    about = read_matricization(network, certificate["claim"]["rows"])
    depth = certificate["parameters"]["against_depth"]
    width = read_argument(Role.WIDTH_FROM_RANK, depth, about, "rank")
    roles, model = {"lower": Role.RANK_AT_LEAST}, None
    if width.evidence.value == 1:
        roles["upper"], model = Role.WIDTH_AT_MOST, DeepModel.of(network)
    if model:
        evidence["lower"]["rule"].choice("evaluation")
    bounds, allowance = read_bounds(evidence, about, *["polynomial"] * bool(model), **roles)
    tells = network.form == TENSORS or certificate["version"].data not in (1, 2)
    return Capacity(about, width, model, tells, *bounds), Budget(evidence["lower"], allowance)


def _derive(capacity: Capacity) -> _Derived:
    about, width, model, tells_of_mixtures, lower, upper = capacity
    theorem = None
    if model is None:
        rank = rank_in_scope(about.network, lower.derive(about))
        widths = width.derive(about, rank)
        widths = widths if tells_of_mixtures else widths._replace(mixture=None)
    else:
        theorem = fundamental_theorem_network_capacity(model, about.partition, lower.evidence)
        rank, widths = theorem.width, Widths(theorem.width)
        about = replace(about, valid=theorem.valid)
    return _Derived(rank, widths, upper.derive(about, rank) if upper else None, theorem)


def _word(capacity: Capacity, derived: _Derived) -> Wording:
    network, partition = capacity.about.network, capacity.about.partition
    rank, (least, papers, mixture), most, theorem = derived
    sentences = [f"{quantifier(network)}, {needs(capacity.width.evidence, least.bound, network)}."]
    claim = {"for": scope(network), "width_at_least": least.bound, "rows": partition.spelling}
    if network.rs is None:
        sentences.append(f"The partition has rows {partition}.")
    if papers:
        claim["paper_width_at_least"] = papers.bound
        sentences.append(f"The paper's bound is {papers.bound}.")
    if most:
        exact = most.bound == least.bound
        claim |= {"width_at_most": most.bound, "exact": exact}
        enough = f"needs exactly {most.bound}" if exact else f"of width {most.bound} suffices"
        sentences.append(f"For those weights, an unshared shallow network {enough}.")
        sentences += [] if exact else not_best(rank)
    elif network.weights is not None:
        sentences += not_best(rank)
    if mixture:
        sentences.append(_mixture(network.weights is not None, mixture))

    afp = [theorem.as_in_the_afp, theorem.polynomial] if theorem else []
    facts = [fact for fact in (least, *afp, papers, most, mixture) if fact]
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
