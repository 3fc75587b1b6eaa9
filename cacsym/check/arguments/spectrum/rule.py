"""The least rank within an error, from the least error at each rank."""

from fractions import Fraction

from cacsym.check.arguments.spectrum.evidence import Compression, read_compression
from cacsym.check.arguments.spectrum.singular_values import singular_values
from cacsym.check.core.facts import AtLeast, AtMost, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.spectra import Spectrum
from cacsym.check.core.table import Rule
from cacsym.check.network.matricizations import Claimed, Within


def _read_lower(lower: Field, about: Within) -> Compression:
    """Both bounds use the one compression in `evidence.spectrum`."""
    field, network = lower.only("rule").root["evidence"]["spectrum"], about.network
    ends = network.ends(about.partition)
    return about.once("compression", lambda: read_compression(field, network, ends))


def _read_upper(upper: Field, about: Within) -> tuple[Compression, Claimed]:
    return _read_lower(upper, about), Claimed.read(upper.root["claim"]["rank_at_most"])


def _enclose(evidence: Compression, about: Within) -> tuple[Spectrum, Fact]:
    return about.once("spectrum", lambda: singular_values(about.network, evidence, about.valid))


def rank_that_is_needed(spectrum: Spectrum, claimed: Claimed, epsilon: Fraction) -> int:
    """The claimed rank, which is at least 1, if the least error at one rank less passes epsilon."""
    rank = claimed.small()
    if rank > len(spectrum.errors) or spectrum.errors[rank - 1].low <= epsilon:
        claimed.place.reject("the singular values do not prove this bound")
    return rank


def tail_is_large(spectrum: Spectrum, enclosed: Fact, about: Within) -> AtLeast:
    """No matrix of a rank below the claim's is within epsilon."""
    rank = rank_that_is_needed(spectrum, about.least, about.epsilon)
    premises = enclosed, Fact("eckart_young")
    return AtLeast("tail_is_large", *premises, bound=Product.of(rank), epsilon=about.epsilon)


def tail_is_small(spectrum: Spectrum, enclosed: Fact, claimed: Claimed, about: Within) -> AtMost:
    """Some matrix of at most the claimed rank is within epsilon."""
    rank = claimed.small()
    if rank >= len(spectrum.errors) or spectrum.errors[rank].high > about.epsilon:
        claimed.place.reject("the singular values do not prove this bound")
    return AtMost("tail_is_small", enclosed, bound=Product.of(rank), epsilon=about.epsilon)


def _large_tail(evidence: Compression, about: Within) -> AtLeast:
    return tail_is_large(*_enclose(evidence, about), about)


def _small_tail(evidence: tuple[Compression, Claimed], about: Within, least: AtLeast) -> AtMost:
    return tail_is_small(*_enclose(evidence[0], about), evidence[1], about)


LARGE_TAIL = Rule(_read_lower, _large_tail, fields=("spectrum",))
SMALL_TAIL = Rule(_read_upper, _small_tail, fields=("spectrum",))
