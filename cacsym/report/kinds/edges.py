"""The width of each edge of a network's own tree, exactly or within an error."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cacsym.certificate import Edges
from cacsym.check import Errors
from cacsym.compute.entropy import entropy
from cacsym.engine.edges import with_edges
from cacsym.kinds.numbers import outwards
from cacsym.report import circuits, given
from cacsym.report.document import Block, Drawn, Figure, Section, Table, WordedClaim
from cacsym.report.errors import norm
from cacsym.report.kinds import EXACTLY
from cacsym.words import count, counted

_LISTED = 200
_RUNS = 6
_EDGE = (
    "Cutting an edge of the tree splits the variables in two. The rank of that matricization, or "
    "its least rank within the error, bounds the edge's {} from below, whatever tensors the "
    "nodes hold."
)
_TOGETHER = (
    "The upper bounds suffice all together: put a matrix of that rank into each edge. {} Weights "
    "that were shared may no longer be."
)
_SHRINKS = "A bond between two tensors then shrinks to that size."
_SPLITS = "Each matrix of the circuit then becomes two thin ones."


def claim(document: Edges) -> WordedClaim:
    proved, epsilon = document.claim, document.parameters.epsilon
    scope, explanation = circuits.SCOPES[proved.scope]
    goal = "compute {} exactly"
    if epsilon is not None:
        goal = f"come within relative Frobenius error {epsilon} of {{}}"
    condition = (
        f"for a network on the same tree to {goal.format(circuits.subject(document))}, {scope}"
    )
    has_bonds = document.parameters.tensor_network is not None
    meaning = [
        explanation,
        _EDGE.format(circuits.edge_size(document)),
        _TOGETHER.format(_SHRINKS if has_bonds else _SPLITS),
        EXACTLY if epsilon is None else norm(document),
    ]
    bounds = proved.width_at_least, proved.width_at_most
    if has_bonds:
        title = "The dimension of each bond"
        return WordedClaim("largest bond dimension", condition, meaning, *bounds, title=title)
    return WordedClaim("width of the widest edge", condition, meaning, *bounds)


def findings(document: Edges, errors: Errors) -> Section:
    edged = with_edges(document.tensor_network)
    if edged is None:
        raise ValueError("a verified claim about edges is about a tree")
    rows, widths = [edge.rows for edge in edged.edges], list(map(edged.width, edged.edges))
    least = [int(edge.width_at_least) for edge in document.claim.edges]
    most = [int(edge.width_at_most) for edge in document.claim.edges]
    size = circuits.edge_size(document)
    entropies = [entropy(spectrum.relative) for spectrum in errors.edges]

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures import edges

        if tree := edges.draw_tree(rows, edged.network.inputs, least, most, size):
            yield Figure([tree.picture], tree.key, main=None)
        is_chain = edges.is_chain(rows)
        pictures = [edges.draw_widths(widths, least, most, is_chain, size)]
        pictures += [edges.draw_entropies(entropies, is_chain)] if entropies else []
        order = "along the chain" if is_chain else "in the order of the table"
        yield Figure(pictures, f"The proved bounds at each edge, {order}.")

    head = ["Edge", "Variables on one side", size.capitalize(), "Needs", "Suffices"]
    lines = [
        [count(number), _in_runs(rows[number]), *map(count, each)]
        for number, each in enumerate(zip(widths[:_LISTED], least, most, strict=False))
    ]
    for line, interval in zip(lines, entropies, strict=False):
        line += outwards(*interval)
    head += ["Entropy from", "to"] if entropies else []
    words = (
        f"The tree has {counted(len(rows), 'edge')}. The table has each one's {size} in the "
        f"given network, the {size} that it needs, and {size}s that suffice all together."
    )
    if entropies:
        words += (
            " The entanglement entropy is in nats. It follows from the checker's enclosures of the "
            "singular values, and is rounded outwards."
        )
    if len(rows) > _LISTED:
        words += f" It lists the first {_LISTED}, and the certificate has them all."
    blocks: list[Block] = [Drawn(figures), words, Table(head, lines, labels=2)]
    return Section("The edges", blocks)


def sections(document: Edges) -> list[Section]:
    return [given.section(document)] if document.evidence.weights else []


def _in_runs(variables: Sequence[int]) -> str:
    """The variables as ranges, of which only the first few are listed.

    >>> _in_runs([0, 1, 2, 5, 7, 8])
    '0-2, 5, 7-8'
    """
    runs = [[v for _, v in run] for _, run in groupby(enumerate(variables), lambda x: x[1] - x[0])]
    words = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_RUNS]]
    return ", ".join(words) + f", ... ({count(len(variables))} in all)" * (len(runs) > _RUNS)
