"""Counting work. It is counted in steps, never in seconds, so no result depends on the machine."""

from dataclasses import dataclass

from cacsym.errors import LimitError


class TooCostly(LimitError):
    """One way to a result is past its allowance. A caller that knows another way catches this."""


@dataclass
class Meter:
    """An allowance of steps. `refusal` is the message for going past it: the limit, the way round.

    >>> meter = Meter(10, "past the limit of 10 steps")
    >>> meter.pay(4); meter.left
    6
    >>> meter.pay(7)
    Traceback (most recent call last):
    cacsym.meter.TooCostly: past the limit of 10 steps
    """

    allowance: int
    refusal: str = "past the limit on work"
    spent: int = 0

    @property
    def left(self) -> int:
        return self.allowance - self.spent

    def pay(self, steps: int) -> None:
        """Count work that is about to be done, and refuse it if it is past the allowance."""
        self.spent += steps
        if self.spent > self.allowance:
            raise TooCostly(self.refusal)

    def charge(self, steps: int) -> None:
        """Only count, for a search that looks at `left` and stops with the best that it has."""
        self.spent += steps
