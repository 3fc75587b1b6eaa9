"""Errors in a user's model, with the place where they arise."""

from collections.abc import Iterator
from contextlib import contextmanager

from cacsym.errors import InputError, LimitError


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the place before an error. onnx and PyTorch raise any class for a model that is wrong."""
    try:
        yield
    except (InputError, LimitError) as error:
        raise type(error)(f"{place}: {error}") from None
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{place}: {' '.join(str(error).split()) or repr(error):.300}") from error
