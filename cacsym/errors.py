"""What can go wrong, each with the exit code that the command line gives it."""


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
