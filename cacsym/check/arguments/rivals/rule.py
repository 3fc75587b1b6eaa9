"""A tree needs the rank at each of its edges, and those ranks suffice all together."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.check import limits, prices
from cacsym.check.arguments.points.rule import scope_in_words
from cacsym.check.arguments.spectrum.evidence import Compression, read_compression
from cacsym.check.arguments.spectrum.singular_values import singular_values
from cacsym.check.core import meter
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Role, Rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import (
    Argument,
    Matricization,
    read_argument,
    read_matricization,
)
from cacsym.check.network.partitions import read_partition
from cacsym.check.network.rivals import Against
from cacsym.check.network.tensors import Subject, TensorNetwork, as_tensors
from cacsym.check.network.weights import count_given

TREE_FROM_RANKS = Fact("tree_from_ranks")
#: The rules from above that rest on one from below. Any other is given `_NO_RANK`.
_LOSSLESS = ("evaluation", "contraction")
_NO_RANK = AtLeast("rank_at_weights", bound=Product.of(0))


class EdgeRank(NamedTuple):
    """An edge's rank from above, by the rules of the kind `rank`."""

    about: Matricization[Subject]
    upper: Argument
    lower: Argument | None  #: on which `upper` rests, if that is lossless


class EdgeTail(NamedTuple):
    """An edge that is narrowed to `width`, at the cost of its later singular values."""

    network: TensorNetwork
    spectrum: Compression
    width: int
    place: Place


class EveryEdge(NamedTuple):
    ranks: Sequence[EdgeRank]
    tails: Sequence[EdgeTail]
    place: Place


def tree_needs(about: Against, rank: AtLeast) -> AtLeast:
    """`rank` is that of the claim's edge: exactly, or of every matrix within the error."""
    premises = rank, Fact("edge_needs_rank")
    if about.epsilon is not None:
        return AtLeast("tree_needs_within", *premises, bound=rank.bound, epsilon=about.epsilon)
    scope = scope_in_words(about.network)
    return AtLeast("tree_needs", *premises, bound=rank.bound, scope=scope)


def _read_edges(upper: Field, about: Against) -> EveryEdge:
    network, count = about.network, len(about.rival.parents)
    field = upper.only("rule", "edges")["edges"]
    entries = field.items(count)
    field.limit(count * _size(network), limits.MAX_EDGE_PLACES, "places to visit for all edges")
    tensors = None if about.epsilon is None else as_tensors(network, field)
    ranks, tails, lines = [], [], 0
    for edge, entry in enumerate(entries):
        rows = Field(about.rival.rows(edge), field, edge)
        if tensors is not None and "spectrum" in entry:
            ends = tensors.ends(read_partition(rows, network.inputs))
            spectrum = read_compression(entry.only("spectrum", "width")["spectrum"], tensors, ends)
            lines += len(spectrum.rows.kept) + len(spectrum.columns.kept)
            field.limit(lines, limits.MAX_EDGE_LINES, "kept lines for all edges")
            tails.append(EdgeTail(tensors, spectrum, entry["width"].integer(1), entry / "width"))
        else:
            ranks.append(_read_rank(entry, read_matricization(network, rows)))
    return EveryEdge(ranks, tails, field)


def _read_rank(entry: Field, about: Matricization[Subject]) -> EdgeRank:
    upper = read_argument(Role.RANK_AT_MOST, entry["upper"], about)
    if entry["upper"]["rule"].data not in _LOSSLESS:
        entry.only("upper")
        return EdgeRank(about, upper, None)
    if about.network.weights is None:
        entry["upper"].reject("a rule that rests on a lower bound needs given weights")
    lower = entry.only("lower", "upper")["lower"]
    return EdgeRank(about, upper, read_argument(Role.RANK_AT_LEAST, lower, about))


def _size(network: Subject) -> int:
    """The places that reading one cut may visit."""
    if isinstance(network, Circuit):
        return network.inputs + network.nodes[-1].convolutions
    return network.inputs + sum(len(tensor.indices) or 1 for tensor in network.tensors)


def _allowance(edges: EveryEdge, about: Against) -> int:
    """One allowance for all edges together, so that a long list cannot ask for more."""
    exact = max((edge.lower.allowance for edge in edges.ranks if edge.lower), default=0)
    return exact + prices.spectrum_allowance(count_given(about.network.weights))


def edges_suffice(edges: EveryEdge, about: Against) -> AtMost:
    """The largest of the edges' bounds. The tails that are cut off must be within the error."""
    facts = [
        upper.derive(edge, lower.derive(edge) if lower else _NO_RANK)
        for edge, upper, lower in edges.ranks
    ]
    bounds = [fact.bound for fact in facts] + [Product.of(tail.width) for tail in edges.tails]
    width, premises = max(bounds, key=_written_out), _distinct(facts)
    if about.epsilon is None or not edges.tails:
        return AtMost("tree_suffices", *premises, TREE_FROM_RANKS, bound=width)
    squares = Fraction(0)
    for network, evidence, rank, place in edges.tails:
        spectrum, enclosed = singular_values(network, evidence, about.valid)
        if rank >= len(spectrum.errors):
            place.reject("the evidence encloses fewer singular values")
        squares += spectrum.errors[rank].high ** 2
        premises += enclosed.premises
    if squares > about.epsilon**2:
        edges.place.reject("the singular values do not prove this bound")
    premises = _distinct([*premises, TREE_FROM_RANKS, Fact("truncation")])
    return AtMost("tree_suffices_within", *premises, bound=width, epsilon=about.epsilon)


def _written_out(bound: Product) -> int:
    bits = sum(base.bit_length() * power for base, power in bound.powers.items())
    meter.spend(prices.words(bits) ** 2)
    return prod(base**power for base, power in bound.powers.items())


def _distinct(facts: Iterable[Fact]) -> list[Fact]:
    """The facts, with only one for each lemma and bound."""
    return list({(fact.lemma, str(fact.blanks.get("bound"))): fact for fact in facts}.values())


EDGES = Rule(_read_edges, edges_suffice, _allowance)
