"""Arb's precision, which python-flint keeps in one setting for all threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_LOCK = RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with this many bits, one thread at a time, then restore the caller's setting."""
    from flint import ctx

    with _LOCK, ctx.workprec(bits):
        yield


def precision() -> int:
    """The bits in force. Call this under `working_precision`."""
    from flint import ctx

    return int(ctx.prec)
