"""The bounds that a certificate may claim for a distance or an information. This is for provers,
and verifies nothing: the finished certificate is checked as any other."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from cacsym.check.arguments.distance.rule import squared_distance
from cacsym.check.core.documents import parse
from cacsym.check.core.meter import metering
from cacsym.check.core.table import stages_for
from cacsym.check.kinds.distance import read_distance
from cacsym.check.kinds.divergence import derive_least, derive_most, read_divergence
from cacsym.check.kinds.mixtures import derive_information
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb


DIGITS = 8
NEGLIGIBLE = 1e-30  #: an error below this is not told from 0


def measure_distance(text: str) -> tuple[int, int, int]:
    """Integers low, high and e: the distance is strictly between low * 10^e and high * 10^e, or
    low is 0. The claim in the text is not looked at."""

    def is_enough(square: arb) -> bool:
        return bool(square.rel_accuracy_bits() >= 4 * DIGITS or square < NEGLIGIBLE**2)

    distance, budget = read_distance(parse(text))
    with metering(budget):
        networks = distance.first.network, distance.second.network
        square = squared_distance(*networks, is_enough, distance.place)
    with working_precision(128):
        if square < NEGLIGIBLE**2:
            return 0, 2, -30
        root = square.sqrt()
        exponent = int(root.log_base(10).mid().floor().fmpz()) - DIGITS + 1
        scaled = root / type(root)(10) ** exponent
        low, high = (scaled - 1e-3).lower().floor(), (scaled + 1e-3).upper().ceil()
        return int(low.fmpz()), int(high.fmpz()), exponent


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
