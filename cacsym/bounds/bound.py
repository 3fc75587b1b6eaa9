"""`Bound`: what every argument returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from cacsym.certificate.evidence import Upper
from cacsym.powers import Powers

Evidence = TypeVar("Evidence", covariant=True)


@dataclass(frozen=True)
class Bound(Generic[Evidence]):
    """A bound on a rank or a width, from below or from above."""

    value: Powers
    #: Writes the evidence out. A search drops most bounds, and never pays for that.
    evidence: Callable[[], Evidence]
    #: At most what the checker will spend on it, where the argument knows that.
    work: int = 0
    #: What kept the argument from going higher, if it was the budget or the work to check it.
    capped: Literal["budget", "work"] | None = None
    #: Floats found it, so the checker may refuse it.
    foreseen: bool = False
    #: If a lower bound is the rank itself, the evidence that says so.
    lossless: Upper | None = None
    #: The nonzero entries of the whole tensor, if the argument counted them.
    entries: int | None = None
