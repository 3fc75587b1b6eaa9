"""The shallow width from above at given weights, by a search for an exact decomposition."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from cacsym.bounds.bound import Bound
from cacsym.bounds.cp.core import Core, by_slices, core_of
from cacsym.bounds.cp.gap import Gap
from cacsym.bounds.cp.pencil import by_pencils
from cacsym.bounds.cp.terms import ProductSum
from cacsym.certificate.evidence import Upper
from cacsym.meter import Meter, TooCostly
from cacsym.network.matrices import RationalMatrix

_MOST_NUMBERS = 2**18  #: in a decomposition
#: A fit is rounded only for a core this small, whose entries have this many bits at most.
_FIT_ENTRIES, _FIT_UNKNOWNS, _FIT_BITS = 1024, 256, 20
_FIT_STEPS = 1_500_000


def decomposition_bounds(gap: Gap) -> Iterator[Bound[Upper]]:
    """Widths below `gap.most`, which the caller lowers. Each is confirmed, and affordable."""
    for factors in _candidates(gap):
        terms = ProductSum(gap.network, factors)
        with suppress(TooCostly):
            if terms.width < gap.most:
                terms.require_affordable()
                if terms.is_equal():
                    yield terms.bound()


def _candidates(gap: Gap) -> Iterator[tuple[RationalMatrix, ...]]:
    """Factors that may equal the tensor: by pencils, by slices, and then by rounding a fit.

    Probes and floats find them, so one may be wrong.
    """
    if gap.least == 0:
        yield ()
    if gap.least == gap.rank:
        yield from by_pencils(gap.network, gap.spans, gap.rank)
    if (core := core_of(gap.network, min(max(gap.spans), 2 * gap.rank), gap.most)) is None:
        return
    width, products = by_slices(core.entries)
    if width < gap.most and width * sum(gap.network.input_sizes) <= _MOST_NUMBERS:
        yield core.factors(products)
    left = _FIT_STEPS
    for width in range(max(gap.least, 2), gap.least + 3):
        if width < gap.most and left > 0 and _is_worth_a_fit(core, width):
            from cacsym.bounds.cp.rounding import by_rounding

            # A small fit is rounded at once or never, whereas a large one may take many starts.
            # So may a few products that depend on each other, which no pencil finds.
            fewest = 150_000 if width <= min(gap.network.input_sizes) else 20_000
            meter = Meter(min(left, max(fewest, (width * sum(core.entries.shape)) ** 4 // 40)))
            with suppress(TooCostly):
                for found in by_rounding(core.entries, width, meter):
                    yield core.factors(found)
                    if gap.most <= width:
                        return
            left -= meter.spent


def _is_worth_a_fit(core: Core, width: int) -> bool:
    """Whether a fit of this width to the core has a chance of rounding to an exact decomposition.

    Most tensors have a fit with as many parameters as entries, and none of those is rational. So at
    such a width, only a tensor that is tiny or mostly zero is tried.
    """
    entries, unknowns = core.entries, width * sum(core.entries.shape)
    if entries.size > _FIT_ENTRIES or unknowns > _FIT_UNKNOWNS:
        return False
    if abs(entries).max().bit_length() > _FIT_BITS:
        return False
    is_special = width * (1 + sum(entries.shape) - entries.ndim) < entries.size
    return bool(is_special or entries.size <= 18 or 2 * (entries != 0).sum() <= entries.size)
