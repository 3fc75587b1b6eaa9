"""What can go wrong, each with the exit code that the command line gives it."""

import errno

#: What the loader and `threading` say in place of raising MemoryError.
_SHORT_MEMORY = ("failed to map segment", "cannot allocate memory", "can't start new thread")


class CacsymError(Exception):
    """The base of every error that cacsym raises on purpose. Alone, it is a fault in cacsym."""

    exit_code = 4


class NoProofError(CacsymError):
    """No proof was found, a claim is rejected, or a comparison differs."""

    exit_code = 1


class InputError(CacsymError, ValueError):
    """Bad usage or unreadable input."""

    exit_code = 2


class LimitError(CacsymError):
    """The job is past a stated limit. The message names the limit and the way round it."""

    exit_code = 3


def as_cacsym_error(error: Exception, remedy: str = "use a smaller input") -> CacsymError:
    """Any exception as the error that the user is shown. `remedy` is the advice on short memory."""
    if not isinstance(error, LimitError) and _is_short_memory(error):
        return LimitError(f"out of memory; {remedy}, or use a larger machine")
    if isinstance(error, CacsymError):
        return error
    if isinstance(error, OSError):
        return InputError(f"{error.filename or 'output'}: {error.strerror or error}")
    return CacsymError(f"a fault in cacsym, please report it: {error!r}")


def _is_short_memory(error: BaseException) -> bool:
    """Whether that is the error, or what led to it."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    said = str(error).lower() if isinstance(error, ImportError | RuntimeError) else ""
    earlier = error.__cause__ or error.__context__
    return any(words in said for words in _SHORT_MEMORY) or bool(
        earlier and _is_short_memory(earlier)
    )


class InputWarning(UserWarning):
    """A public name that programs may filter on. cacsym issues none: it refuses a doubtful file."""
