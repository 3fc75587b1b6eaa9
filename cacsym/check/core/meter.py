"""The meter of the certificate that is being checked. Each thread has its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.refusals import Place


class Budget(NamedTuple):
    """How much work a certificate may ask for, and the place to blame if it asks for more."""

    place: Place
    allowance: int
    unit: str = "units of work"


@dataclass
class Meter:
    budget: Budget
    spent: int = 0
    held: int = 0  #: matrix entries that are kept for later


_running: ContextVar[Meter] = ContextVar("meter")


@contextmanager
def metering(budget: Budget) -> Iterator[Meter]:
    """Charge all arithmetic in the block to this budget."""
    meter = Meter(budget)
    token = _running.set(meter)
    try:
        yield meter
    finally:
        _running.reset(token)


def spend(units: int) -> None:
    meter = _running.get()
    meter.spent += units
    meter.budget.place.limit(meter.spent, meter.budget.allowance, meter.budget.unit)


def limit(amount: int, most: int, what: str) -> None:
    _running.get().budget.place.limit(amount, most, what)


def require_room(entries: int) -> None:
    """This many matrix entries must fit beside those that are held."""
    limit(_running.get().held + entries, limits.MAX_ENTRIES, "matrix entries at a time")


def hold(entries: int) -> None:
    require_room(entries)
    _running.get().held += entries


def release(entries: int) -> None:
    _running.get().held -= entries
