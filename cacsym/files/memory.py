"""Building very many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn off the garbage collector, which would double the time to build a large tree."""
    if running := gc.isenabled():  # only the thread that stops it starts it again
        gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()
