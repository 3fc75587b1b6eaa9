"""Counts, users' names and tables as plain text, for messages and reports alike."""

from collections.abc import Sequence
from decimal import MAX_EMAX, Context


def count(number: int) -> str:
    """A whole number in full, or if it is long, as a power of 2 or to three digits.

    >>> count(65536), count(2**64), count(3**64)
    ('65,536', '2^64', 'about 3.43e+30')
    """
    if number < 10**12:
        return f"{number:,}"
    if number.bit_count() == 1:
        return f"2^{number.bit_length() - 1}"
    return f"about {Context(3, Emax=MAX_EMAX, traps=[]).normalize(number):e}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """The number with its noun.

    >>> counted(1, "input"), counted(65536, "matrix", "matrices")
    ('1 input', '65,536 matrices')
    """
    return f"{count(number)} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    r"""The text with escapes for control characters, and whatever else a terminal or XML rejects.

    >>> print(printable("é\x1b[2J"))
    é\x1b[2J
    """
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """A table's lines, with `gap` spaces between its columns.

    >>> aligned([["File", "Status"], ["a", "built"]])
    ['File  Status', 'a     built']
    """
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(" " * gap).join(map(str.ljust, row, widths)).rstrip() for row in rows]
