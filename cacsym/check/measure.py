"""The bounds that a certificate may claim for a distance, an information or a tree's edges. This is
for provers, and verifies nothing: the finished certificate is checked as any other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from cacsym.check.arguments.distance.rule import (
    are_equal,
    squared_distance,
    squared_distance_in_floats,
)
from cacsym.check.arguments.edges.rule import enclose_edges, exact_widths
from cacsym.check.core.documents import parse
from cacsym.check.core.meter import metering
from cacsym.check.core.refusals import Rejected
from cacsym.check.core.spectra import Spectrum
from cacsym.check.core.table import stages_for
from cacsym.check.kinds.distance import read_distance
from cacsym.check.kinds.divergence import derive_least, derive_most, read_divergence
from cacsym.check.kinds.edges import read_question
from cacsym.check.kinds.mixtures import derive_information
from cacsym.check.network.weights import Draft
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


DIGITS = 8
NEGLIGIBLE = 1e-30  #: an error below this is not told from 0


def _draft(text: str) -> Draft:
    return Draft(parse(text).data)


def _has_all_digits(square: arb) -> bool:
    return bool(square.rel_accuracy_bits() >= 4 * DIGITS or square < NEGLIGIBLE**2)


def measure_distance(text: str) -> list[tuple[int, int]]:
    """Bounds from below and from above, each as m and e of m * 10^e, or none if the certificate's
    arithmetic shows none. The claim in the text is not looked at."""
    distance, budget = read_distance(_draft(text))
    if distance.numbers == "integers":
        with metering(budget):
            return [(0, 0)] * 2 * are_equal(distance.pair)
    if distance.numbers == "float64":
        with metering(budget), working_precision(128):
            square = squared_distance_in_floats(distance.pair, _has_all_digits)
            if not square.is_finite():
                return []
            room = square.rad() / 16  # another machine may round otherwise
            least, most = square.lower() - room, square.upper() + room
            return [_rounded(least.sqrt(), -1) if least > 0 else (0, 0), _rounded(most.sqrt(), 1)]
    with metering(budget):
        square = squared_distance(distance.pair, _has_all_digits)
    with working_precision(128):
        if square < NEGLIGIBLE**2:
            return [(0, -30), (2, -30)]
        return [_rounded(square.sqrt(), direction) for direction in (-1, 1)]


def measure_edge_ranks(text: str, allowance: int | None) -> tuple[Sequence[int], Sequence[int]]:
    """Each edge's bounds from below and from above. `allowance` may lower the limit on the work."""
    (subject, edged, _, modulus, _), budget = read_question(_draft(text))
    with metering(budget._replace(allowance=min(allowance or budget.allowance, budget.allowance))):
        least, most = exact_widths(edged, modulus, subject.valid)
    return least.bounds, most.bounds


def measure_edge_spectra(text: str) -> list[Spectrum] | None:
    """The enclosures at each edge, or None if the arithmetic cannot tell the tensor from zero."""
    (subject, edged, _, bits, place), budget = read_question(_draft(text))
    with metering(budget):
        try:
            return enclose_edges(edged, bits, subject.valid, place)[0]
        except Rejected:
            return None


def measure_divergence(text: str) -> list[tuple[int, int]]:
    """The bounds that the evidence shows, from below and perhaps from above, each as m and e of
    m * 10^e. There are none if it shows infinity. The claim in the text must be a true one."""
    divergence, budget = read_divergence(parse(text))
    with metering(budget), working_precision(128):
        least = derive_least(divergence)
        if not (low := cast("arb", least.found)).is_finite():
            return []
        bounds = [_rounded(low.lower(), -1) if low > NEGLIGIBLE else (0, 0)]
        if most := derive_most(divergence, least):
            high = cast("arb", most.found).upper().max(NEGLIGIBLE)
            is_trivial = divergence.pair.norm == "tv" and not high < 1 - 10**-DIGITS
            bounds.append((1, 0) if is_trivial else _rounded(high, 1))
    return bounds


def measure_information(text: str) -> tuple[int, int]:
    """The nats that the evidence shows, as m and e of m * 10^e. The claim must be a true one."""
    certificate = parse(text)
    mixtures, budget = stages_for(certificate).read(certificate)
    with metering(budget), working_precision(128):
        nats = cast("arb", derive_information(mixtures).found)
        return _rounded(nats.lower(), -1) if nats > NEGLIGIBLE else (0, 0)


def _rounded(value: arb, direction: int) -> tuple[int, int]:
    """A few digits that are strictly below a positive number, or strictly above it."""
    exponent = int(value.log_base(10).mid().floor().fmpz()) - DIGITS + 1
    scaled = direction * value / type(value)(10) ** exponent + 1e-3
    return direction * int(scaled.upper().ceil().fmpz()), exponent
