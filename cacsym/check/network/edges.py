"""The edges of a network without cycles, and the one sweep that reaches both sides of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple, Protocol, TypeVar

from cacsym.check import limits, prices
from cacsym.check.core import meter
from cacsym.check.core.refusals import Place
from cacsym.check.network.tensors import PlacedArray, TensorNetwork
from cacsym.check.network.trees import Branch, Tree, as_tree

Message = TypeVar("Message")
_Result = TypeVar("_Result")


class Edge(NamedTuple):
    """Where a branch meets an index that another tensor has too, with variables on both sides."""

    branch: Branch
    at: int
    rows: Sequence[int]  #: the variables on the side that is away from the root, in order


class EdgedTree(NamedTuple):
    """Each connected part has its root at its last variable."""

    network: TensorNetwork
    tree: Tree
    legs: frozenset[int]  #: the indices that a variable reads and only one tensor has
    edges: Sequence[Edge]  #: one for each set of rows, by their last variable and then their number


def with_edges(network: TensorNetwork, place: Place) -> EdgedTree:
    """The network's tree and its edges. A network with a cycle is refused at `place`.

    Where several places have the same rows, the edge is the first at a narrowest index.
    """
    tree, holders = as_tree(network, place, reversed(network.variables)), network.holders()
    below: dict[int, list[int]] = defaultdict(list)
    for variable, index in enumerate(network.variables):
        below[index].append(variable)
    edges: dict[tuple[int, int], Edge] = {}  # the sets are nested or disjoint, so this tells them
    listed = 0
    for branch in tree.branches:
        sides = {child: below.pop(child, []) for child in branch.children}
        sides[branch.parent] = [variable for side in sides.values() for variable in side]
        below[branch.parent] += sides[branch.parent]
        listed += len(sides[branch.parent])
        place.limit(listed, limits.MAX_EDGE_ROWS, "variables in the rows of all edges")
        for index, rows in sides.items():
            if rows and len(holders[index]) > 1:
                known = edges.get(key := (max(rows), len(rows)))
                if known is None or network.sizes[index] < network.sizes[known.at]:
                    edges[key] = Edge(branch, index, sorted(rows))
    legs = frozenset(index for index in network.variables if len(holders[index]) == 1)
    return EdgedTree(network, tree, legs, [edges[key] for key in sorted(edges)])


class Messages(Protocol[Message]):
    """What a part of the tree tells the index at which it meets the rest."""

    def variable(self, index: int) -> Message:
        """The message of the variables that read an index."""

    def times(self, first: Message, second: Message, index: int) -> Message:
        """The message of two parts that meet at an index."""

    def through(
        self, tensor: PlacedArray, target: int | None, others: Mapping[int, Message]
    ) -> Message:
        """The message to `target` of a tensor and all behind it, or without one, of a whole part.

        `others` leaves out the legs, and any index that nothing else has or reads.
        """

    def room(self, message: Message) -> int: ...


def sweep(
    edged: EdgedTree, messages: Messages[Message], visit: Callable[[Message, Message], _Result]
) -> tuple[list[_Result], list[Message]]:
    """What `visit` makes of the two messages at each edge, and each connected part's message."""
    tree, read = edged.tree, set(edged.network.variables) - edged.legs
    under: dict[int, list[int]] = defaultdict(list)  # the numbers of the branches below an index
    sent: dict[int, Message] = {}  # by each branch, to its parent
    gathered: dict[int, Message] = {}  # at each child, by all that is at and below it

    def joined(index: int, *parts: Message | None) -> Message | None:
        whole = None
        for part in parts:
            if part is not None:
                whole = part if whole is None else messages.times(whole, part, index)
        return whole

    def own(index: int) -> Message | None:
        return messages.variable(index) if index in read else None

    def held(message: Message) -> Message:
        meter.hold(messages.room(message))
        return message

    def released(message: Message) -> Message:
        meter.release(messages.room(message))
        return message

    for number, (tensor, parent, children) in enumerate(tree.branches):
        meter.spend((1 + len(children)) * prices.many_axes(len(tensor.indices)))
        under[parent].append(number)
        for child in children:
            if (whole := joined(child, own(child), *map(sent.get, under[child]))) is not None:
                gathered[child] = held(whole)
        if parent not in edged.legs:
            others = {child: gathered[child] for child in children if child in gathered}
            sent[number] = held(messages.through(tensor, parent, others))

    numbers = {(edge.branch, edge.at): number for number, edge in enumerate(edged.edges)}
    found: dict[int, _Result] = {}
    totals = [messages.through(tensor, None, {}) for tensor in tree.scalars]
    pending: list[tuple[int, Message | None]] = [(root, None) for root in tree.roots]
    while pending:
        index, above = pending.pop()
        earlier = joined(index, None if above is None else released(above), own(index))
        after = (sent[number] for number in under[index][:0:-1])
        later = list(map(held, accumulate(after, partial(messages.times, index=index))))
        for number in under[index]:
            branch, is_last = tree.branches[number], not later
            others = {x: released(gathered.pop(x)) for x in branch.children if x in gathered}
            rest = earlier if is_last else joined(index, earlier, released(later.pop()))
            if rest is not None:
                others[index] = rest
            if is_last and above is None:
                totals.append(messages.through(branch.tensor, None, others))
            sides = {index: released(sent.pop(number))} if number in sent else {}
            for child in filter(under.get, branch.children):
                behind = {x: message for x, message in others.items() if x != child}
                sides[child] = messages.through(branch.tensor, child, behind)
                pending.append((child, held(sides[child])))
            for at, side in sides.items():
                if (branch, at) in numbers:
                    found[numbers[branch, at]] = visit(side, others[at])
            if not is_last:
                earlier = joined(index, earlier, sides[index])
    return [found[number] for number in range(len(edged.edges))], totals
