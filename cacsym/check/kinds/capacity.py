"""Kind `capacity`: how wide a shallower network must be."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.circuits import read_circuit, read_depth
from cacsym.check.read.evidence import budget_for, read_lower
from cacsym.check.read.fields import Field
from cacsym.check.read.partitions import read_partition
from cacsym.check.refusals import Place
from cacsym.check.rules.fundamental_theorem_network_capacity import (
    fundamental_theorem_network_capacity,
)
from cacsym.check.rules.generalized_theorem_network_capacity import (
    generalized_theorem_network_capacity,
)
from cacsym.check.rules.generic_rank import rank_in_scope
from cacsym.check.rules.network_is_valid import network_is_valid
from cacsym.check.rules.polynomial_form import PolynomialForm, polynomial_form
from cacsym.check.rules.rank_at_weights import Point, rank_at_weights
from cacsym.check.rules.rank_le_width import rank_le_width
from cacsym.check.rules.shallow_from_entries import shallow_from_entries
from cacsym.check.rules.shallow_from_evaluation import shallow_from_evaluation
from cacsym.check.rules.shallow_from_terms import shallow_from_terms
from cacsym.check.rules.width_lower_bound import width_lower_bound
from cacsym.check.rules.witness_det import witness_det
from cacsym.check.values.circuits import Circuit, Depth, Partition
from cacsym.check.values.evidence import LowerEvidence
from cacsym.check.values.facts import AtLeast, AtMost, Fact
from cacsym.check.values.models import DeepModel
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import NOT_BEST, needs, quantifier, rows, scope, suffices


class Counting(NamedTuple):
    """How to count the terms of a shallow network that suffices."""

    rule: str
    place: Place


class Capacity(NamedTuple):
    circuit: Circuit
    depth: Depth
    partition: Partition
    lower: LowerEvidence
    upper: Counting | None  #: against depth 1
    afp_model: DeepModel | None  #: if the claim is the AFP's theorem


class Widths(NamedTuple):
    least: AtLeast
    most: AtMost | None
    papers: AtLeast | None = None
    as_in_the_afp: Fact | None = None
    polynomial: PolynomialForm | None = None


def read(certificate: Field) -> tuple[Capacity, Budget]:
    circuit, evidence = read_circuit(certificate, "against_depth"), certificate["evidence"]
    depth = read_depth(certificate["parameters"]["against_depth"])
    partition = read_partition(certificate["claim"]["rows"], circuit)
    lower, upper, model = read_lower(evidence, circuit, partition), None, None
    if depth.value == 1:
        rule, model = evidence["upper"].only("rule")["rule"], DeepModel.of(circuit)
        upper = Counting(rule.choice("terms", "entries", "evaluation"), rule)
    evidence.only("weights", "lower", *["upper"] * bool(upper), *["polynomial"] * bool(model))
    return Capacity(circuit, depth, partition, lower, upper, model), budget_for(circuit, lower)


def derive(capacity: Capacity) -> Widths:
    circuit, depth, partition, lower, _, model = capacity
    if model is not None:
        witness = witness_det(model, partition, lower)
        theorem = fundamental_theorem_network_capacity(model, witness)
        most = _sufficient_width(capacity, witness.valid, None)
        form = polynomial_form(model, theorem.polynomial)
        return Widths(theorem.width, most, as_in_the_afp=theorem.as_in_the_afp, polynomial=form)
    valid, low_rank = network_is_valid(circuit), rank_le_width(circuit, partition, depth)
    point = rank_at_weights(circuit, lower, valid)
    least = width_lower_bound(circuit, depth, rank_in_scope(circuit, point.rank), low_rank)
    papers = generalized_theorem_network_capacity(circuit, depth, low_rank)
    return Widths(least, _sufficient_width(capacity, valid, point), papers)


def _sufficient_width(capacity: Capacity, valid: Fact, point: Point | None) -> AtMost | None:
    steps, y = capacity.lower.steps, capacity.circuit.y
    match capacity.upper:
        case Counting("terms"):
            return shallow_from_terms(steps, y, valid)
        case Counting("entries"):
            return shallow_from_entries(steps, y, valid)
        case Counting(_, place):
            return shallow_from_evaluation(point, y, place)
    return None


def word(capacity: Capacity, widths: Widths) -> Wording:
    circuit, least = capacity.circuit, widths.least.bound
    sentences = [f"{quantifier(circuit)}, {needs(capacity.depth, least, circuit)}."]
    claim = {"for": scope(circuit), "width_at_least": least, "rows": capacity.partition.spelling}
    if circuit.rs is None:
        sentences.append(f"The partition has rows {rows(capacity.partition)}.")
    if widths.papers:
        claim["paper_width_at_least"] = widths.papers.bound
        sentences.append(f"The paper's bound is {widths.papers.bound}.")
    if widths.most:
        most = widths.most.bound
        claim |= {"width_at_most": most, "exact": most == least}
        sentences.append(suffices(least, most))
    elif circuit.weights is not None:
        sentences.append(NOT_BEST)

    form, model = widths.polynomial, capacity.afp_model
    facts = [widths.least, widths.as_in_the_afp, widths.papers, form and form.fact, widths.most]
    described = {"polynomial": _polynomial(model, form)} if model and form else {}
    return Wording(sentences, [fact for fact in facts if fact], claim, described)


def _polynomial(model: DeepModel, form: PolynomialForm) -> dict[str, object]:
    power = form.determinant_power
    return {
        "form": "determinant" if power is None else "product",
        "size": form.size,
        "degree": form.degree,
        "variables": Product.of(model.weight_space_dim),
        "value_at_witness": Product.of(1),
        **({} if power is None else {"determinant_power": power}),
        "layers": [{"shape": shape, "positions": str(n)} for shape, n in model.layers],
    }


STAGES = Stages(read, derive, word, lambda capacity: capacity.circuit)
