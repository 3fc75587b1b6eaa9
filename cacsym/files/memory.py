"""Building very many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Large trees hold no cycles, and searching them for some doubles the time to build them."""
    if running := gc.isenabled():  # only the thread that stops it starts it again
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
