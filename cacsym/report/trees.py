"""What the reports on the width of a chain or of another tree have in common."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from cacsym.bounds.matricization import DEFAULT_BUDGET
from cacsym.bounds.rivals.edges import RivalEdges
from cacsym.certificate.trees import EveryEdge, Prefixes, TreeDocument
from cacsym.report import circuits
from cacsym.report.document import Block, Drawn, Figure, Section, WordedClaim
from cacsym.words import counted

_MOST_DRAWN = 1024  #: variables
_CHAIN = (
    "A chain has one node for each variable, in their order, and an edge between neighbours. "
    "Tensor trains, matrix product states and hidden Markov models are chains."
)
_NODES = (
    "Each node of the rival may compute any multilinear function of what it reads: it holds a full "
    "tensor. The width, or bond dimension, is the size of the widest edge. Cutting an edge splits "
    "the variables in two, and the edge is at least as wide as the rank of that matricization. So "
    "the lower bound also holds for nodes that do less, and for weights that are shared or not "
    "negative."
)


def claim(document: TreeDocument, goal: str, closeness: str) -> WordedClaim:
    """The claim in words. `goal` is what the rival must do, and `closeness` explains that."""
    proved, is_chain = document.claim, document.parameters.against == "chain"
    scope, explanation = circuits.SCOPES[proved.scope]
    meaning = [
        explanation,
        circuits.matricization(document),
        *[_CHAIN] * is_chain,
        _NODES,
        closeness,
    ]
    if proved.width_at_most is not None:
        meaning.append(
            "The upper bound is for nodes that each have a full tensor of their own, of any signs. "
            "A model on that tree with less, such as a hidden Markov model, may need more."
        )
    condition = (
        f"to {goal} with {'a chain' if is_chain else 'a network on the given tree'}, {scope}"
    )
    bounds = proved.width_at_least, proved.width_at_most
    title = "The bond dimension on another tree" if document.parameters.tensor_network else ""
    return WordedClaim(circuits.edge_size(document), condition, meaning, *bounds, title=title)


def rival_section(document: TreeDocument) -> Section:
    return Section("The rival", list(_rival(document)))


def _rival(document: TreeDocument) -> Iterator[Block]:
    rival, edge, upper = document.rival, document.evidence.edge, document.evidence.upper
    yield (
        f"It has {counted(len(rival.parents), 'edge')}, numbered from 0. Edge {edge} forces the "
        f"width. It parts {counted(rival.counts()[edge], 'variable')}, the rows, from the others."
    )
    if len(rival.variables) <= _MOST_DRAWN:
        yield Drawn(lambda: [_figure(document)])
    if isinstance(upper, Prefixes):
        yield "The checker found a cut of the network for every edge, in one pass over its nodes."
    elif isinstance(upper, EveryEdge):
        rules = Counter(row.upper.rule if row.upper else "spectrum" for row in upper.edges)
        listed = " and ".join(f"{counted(n, 'edge')} by the rule `{x}`" for x, n in rules.items())
        yield f"From above, the certificate bounds {listed}."
    else:
        yield "Bounding every edge from above is past a limit, so no width is shown to suffice."


def _figure(document: TreeDocument) -> Figure:
    from cacsym.report.pictures.rivals import draw_chain, draw_rival

    rival, edge, least = document.rival, document.evidence.edge, document.claim.width_at_least
    edges = RivalEdges(replace(document.subject, weights=None), rival, DEFAULT_BUDGET)
    cuts = {at: each.cut.value for at, each in edges.tried.items()}
    key = "A cheapest cut of the network bounds an edge's width from above, at all weights."
    if rival.is_chain:
        key += " Only a sample of the edges is drawn." * (not edges.is_complete)
        return Figure([draw_chain(edge, least, cuts)], f"The edges of the chain. {key}", True)
    caption = f"The rival's tree. The red edge forces the width, and its rows are blue. {key}"
    return Figure([draw_rival(rival, edge, least, cuts)], caption, illustration=True)
