"""The width that each edge of a tree needs, and widths that suffice at all edges together."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.edges.ranks import edge_ranks
from cacsym.check.arguments.points.rule import LEBESGUE_MPOLY_ZERO_SET, read_modulus
from cacsym.check.arguments.spectrum.rule import rank_that_is_needed, tail_is_large, tail_is_small
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.spectra import Errors, Spectrum
from cacsym.check.core.table import Rule
from cacsym.check.network.edges import EdgedTree, with_edges
from cacsym.check.network.grams import cheapest_cuts
from cacsym.check.network.matricizations import Claimed, Within

_GRAMS, _TRUNCATION = Fact("edge_grams"), Fact("truncation")
_EDGE_NEEDS_RANK = Fact("edge_needs_rank")


class EdgeWidths(NamedTuple):
    """A bound for each edge, and the fact that states them."""

    bounds: Sequence[int]
    fact: Fact


def read_exact_arithmetic(field: Field, edged: EdgedTree) -> int | None:
    """The modulus, or None for the integers, which serve only given weights."""
    names = ("residues",) if edged.network.weights is None else ("residues", "integers")
    if field["numbers"].choice(*names) == "integers":
        field.only("numbers")
        return None
    return read_modulus(field.only("numbers", "modulus")["modulus"])


def read_rounded_arithmetic(field: Field) -> int | None:
    """The bits of Arb's balls, or None for balls in float64."""
    if field["numbers"].choice("float64", "balls") == "float64":
        field.only("numbers")
        return None
    return field.only("numbers", "bits")["bits"].integer(64, limits.MAX_BALL_BITS)


def exact_widths(
    edged: EdgedTree, modulus: int | None, valid: Fact
) -> tuple[EdgeWidths, EdgeWidths]:
    """The widths that the edges need, and widths that suffice, at the given weights.

    Without given weights, the first hold for almost all weights, and the second for all.
    """
    ranks = most = edge_ranks(edged, modulus)
    if modulus is None:
        below = above = Fact("edge_ranks", valid, _GRAMS)
    else:
        residues = Fact("minor_modulo_prime", modulus=modulus)
        weights = "seeded" if edged.network.weights is None else "given"
        below = Fact("edge_ranks_modulo_prime", valid, _GRAMS, residues, weights=weights)
        if edged.network.weights is None:
            below = Fact("edge_ranks_are_generic", below, LEBESGUE_MPOLY_ZERO_SET)
        most, above = cheapest_cuts(edged), Fact("edge_cuts", valid, Fact("cut_bound"))
    needed = AtLeast("edges_need", below, _EDGE_NEEDS_RANK, bound=Product.of(max(ranks)))
    enough = AtMost("edges_suffice", above, _TRUNCATION, bound=Product.of(max(most)))
    return EdgeWidths(ranks, needed), EdgeWidths(most, enough)


def enclose_edges(
    edged: EdgedTree, bits: int | None, valid: Fact, place: Place
) -> tuple[list[Spectrum], Fact]:
    """The singular values at each edge, and the fact that states them. This loads NumPy."""
    from cacsym.check.arguments.edges.spectra import edge_spectra

    spectra = edge_spectra(edged, bits, place)
    rounding = Fact("semidefinite_bounds"), Fact("float_balls"), Fact("singular_values_from_roots")
    numbers = "float64" if bits is None else f"balls of {bits} bits"
    found = Errors(edges=tuple(spectra))
    premises = valid, _GRAMS, Fact("cut_bound"), *rounding
    return spectra, Fact("edge_spectra", *premises, found=found, numbers=numbers)


def tails_are_large(
    spectra: Sequence[Spectrum], enclosed: Fact, claimed: Sequence[Claimed], epsilon: Fraction
) -> EdgeWidths:
    """At each edge, no matrix of a rank below the claim's is within epsilon."""
    ranks = [rank_that_is_needed(*each, epsilon) for each in zip(spectra, claimed, strict=True)]
    premises = enclosed, Fact("eckart_young"), _EDGE_NEEDS_RANK
    bound = Product.of(max(ranks))
    return EdgeWidths(ranks, AtLeast("edges_need_within", *premises, bound=bound, epsilon=epsilon))


def tails_are_small(
    spectra: Sequence[Spectrum], enclosed: Fact, claimed: Sequence[Claimed], epsilon: Fraction
) -> EdgeWidths:
    """The squared errors of all edges, at the claimed ranks, add up to at most epsilon squared."""
    ranks, total = [each.small() for each in claimed], Fraction(0)
    for spectrum, rank, (_, place) in zip(spectra, ranks, claimed, strict=True):
        if rank >= len(spectrum.errors):
            place.reject(f"expected at most {len(spectrum.errors) - 1}, the cost of a cut")
        if (total := total + spectrum.errors[rank].high ** 2) > epsilon**2:
            place.reject("the errors of the edges up to this one pass epsilon")
    bound = Product.of(max(ranks))
    fact = AtMost("edges_suffice_within", enclosed, _TRUNCATION, bound=bound, epsilon=epsilon)
    return EdgeWidths(ranks, fact)


class OneEdge(NamedTuple):
    """The tree, with only the edge that splits the variables as a claim's partition does."""

    edged: EdgedTree
    bits: int | None
    place: Place


def read_one_edge(evidence: Field, about: Within) -> OneEdge:
    """Both bounds on a rank within an error use the one sweep in `evidence.arithmetic`."""
    field, network = evidence.only("rule").root["evidence"]["arithmetic"], about.network
    sides = [about.partition.pattern(variable, 1) for variable in range(network.inputs)]
    rows = [variable for variable, side in enumerate(sides) if side != sides[-1]]
    edged = with_edges(network, evidence)
    if not (edges := [edge for edge in edged.edges if edge.rows == rows]):
        evidence.reject("no edge of the tree splits the variables as the rows do")
    return OneEdge(edged._replace(edges=edges), read_rounded_arithmetic(field), field)


def _read_upper(upper: Field, about: Within) -> tuple[OneEdge, Claimed]:
    return read_one_edge(upper, about), Claimed.read(upper.root["claim"]["rank_at_most"])


def _enclose_one(evidence: OneEdge, about: Within) -> tuple[Spectrum, Fact]:
    edged, bits, place = evidence
    [spectrum], fact = about.once("edge", lambda: enclose_edges(edged, bits, about.valid, place))
    return spectrum, about.once(
        "edge fact", lambda: Fact("rows_are_an_edge", fact, found=Errors(spectrum))
    )


def _large_tail(evidence: OneEdge, about: Within) -> AtLeast:
    return tail_is_large(*_enclose_one(evidence, about), about)


def _small_tail(evidence: tuple[OneEdge, Claimed], about: Within, least: AtLeast) -> AtMost:
    return tail_is_small(*_enclose_one(evidence[0], about), evidence[1], about)


LARGE_TAIL_AT_EDGE = Rule(read_one_edge, _large_tail, fields=("arithmetic",))
SMALL_TAIL_AT_EDGE = Rule(_read_upper, _small_tail, fields=("arithmetic",))
