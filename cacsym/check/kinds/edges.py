"""Kind `edges`: the width of each edge of a network's own tree, exactly or within an error."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.edges import rule
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Stages, Wording
from cacsym.check.kinds.phrases import quantifier, scope
from cacsym.check.network.circuits import counted
from cacsym.check.network.edges import EdgedTree, with_edges
from cacsym.check.network.matricizations import Claimed
from cacsym.check.network.tensors import Subject, as_tensors, read_rounded_subject
from cacsym.check.network.weights import count_given


class Question(NamedTuple):
    """All of a certificate but its claim."""

    subject: Subject
    edged: EdgedTree
    epsilon: Fraction | None
    arithmetic: int | None  #: the bits with an epsilon, and otherwise the modulus
    place: Place


class Edges(NamedTuple):
    question: Question
    least: Sequence[Claimed]  #: only with an epsilon: exact bounds are derived, not confirmed
    most: Sequence[Claimed]


def read_question(certificate: Field) -> tuple[Question, Budget]:
    subject, parameters = read_rounded_subject(certificate, "epsilon"), certificate["parameters"]
    evidence = certificate["evidence"].only("weights", "arithmetic")
    edged, field = with_edges(as_tensors(subject, parameters), parameters), evidence["arithmetic"]
    if not edged.edges:
        parameters.reject("the network has no edge")
    if "epsilon" not in parameters:
        if subject.weights and subject.weights.is_rounded:
            evidence["weights"].reject("exponentials are rounded here, which needs an epsilon")
        epsilon, arithmetic = None, rule.read_exact_arithmetic(field, edged)
    else:
        epsilon = parameters["epsilon"].proper_fraction()
        arithmetic = rule.read_rounded_arithmetic(field)
        if subject.weights is None:
            parameters.reject("a claim within an error needs given weights")
    budget = Budget(evidence, prices.spectrum_allowance(count_given(subject.weights)))
    return Question(subject, edged, epsilon, arithmetic, field), budget


def _read(certificate: Field) -> tuple[Edges, Budget]:
    question, budget = read_question(certificate)
    entries = list(certificate["claim"]["edges"].items(len(question.edged.edges)))
    least, most = (
        [Claimed.read(entry[key]) for entry in entries if question.epsilon is not None]
        for key in ("width_at_least", "width_at_most")
    )
    return Edges(question, least, most), budget


def _derive(edges: Edges) -> tuple[rule.EdgeWidths, rule.EdgeWidths]:
    subject, edged, epsilon, arithmetic, place = edges.question
    if epsilon is None:
        return rule.exact_widths(edged, arithmetic, subject.valid)
    enclosed = rule.enclose_edges(edged, arithmetic, subject.valid, place)
    least = rule.tails_are_large(*enclosed, edges.least, epsilon)
    return least, rule.tails_are_small(*enclosed, edges.most, epsilon)


def _word(edges: Edges, widths: tuple[rule.EdgeWidths, rule.EdgeWidths]) -> Wording:
    (subject, edged, epsilon, *_), (least, most) = edges.question, widths
    goal = "compute it exactly"
    if epsilon is not None:
        goal = f"come within relative error {epsilon} of it, in the Frobenius norm of its tensor"
    listed = [
        {"rows": ",".join(map(str, edge.rows)), **_bounds(low, high)}
        for edge, low, high in zip(edged.edges, least.bounds, most.bounds, strict=True)
    ]
    sentences = [
        f"{quantifier(subject)}, a network on the tree of {subject}, with any tensors at its "
        f"nodes, needs width at least {max(least.bounds)} at some edge to {goal}.",
        f"Widths of at most {max(most.bounds)} suffice at all edges together, with unshared "
        "weights and with a matrix of that rank put into each edge.",
        f"The claim lists both bounds for {'each of ' * (len(listed) > 1)}its "
        f"{counted(len(listed), 'edge')}.",
    ]
    claim = {"for": scope(subject), **_bounds(max(least.bounds), max(most.bounds)), "edges": listed}
    return Wording(sentences, [least.fact, most.fact], claim)


def _bounds(least: int, most: int) -> dict[str, Product]:
    return {"width_at_least": Product.of(least), "width_at_most": Product.of(most)}


EDGES = Stages(_read, _derive, _word)
