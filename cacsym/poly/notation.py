"""Polynomials as text that Python can parse."""

from collections.abc import Sequence

GROUP = 100  #: Python's compiler recurses once for each term of a flat sum or product


def join_sum(terms: Sequence[str]) -> str:
    """Terms, of which the negative ones start with `-`, as a sum.

    >>> join_sum(["w0*w3", "-w1*w2"])
    'w0*w3 - w1*w2'
    """
    return join(terms, " + ").replace(" + -", " - ")


def join(items: Sequence[str], separator: str) -> str:
    """Like `separator.join`, but in nested brackets of at most GROUP items."""
    while len(items) > GROUP:
        items = [f"({separator.join(items[i : i + GROUP])})" for i in range(0, len(items), GROUP)]
    return separator.join(items)


def raised(base: str, power: int) -> str:
    return base if power == 1 else f"{base}**{power}"


def from_flint(text: str) -> str:
    """FLINT's own text, regrouped for Python."""
    terms = text.replace(" - ", " + -").split(" + ")
    for i, term in enumerate(terms):
        if term.count("*") >= GROUP:
            terms[i] = join(term.split("*"), "*")
    return join_sum(terms).replace("^", "**")
