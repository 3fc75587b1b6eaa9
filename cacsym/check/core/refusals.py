"""Why a file is not verified, and where in it the reason lies."""

from __future__ import annotations

from typing import NoReturn


class Refusal(Exception):
    """Why a file is not verified."""

    verdict: str


class Rejected(Refusal):
    verdict = "rejected"


class Unreadable(Refusal):
    verdict = "unreadable"


class OverLimit(Refusal):
    verdict = "over-limit"


class Place:
    """A place in a certificate, such as `evidence.lower.steps[3]`. A rule can only refuse at it."""

    __slots__ = ("key", "parent")

    def __init__(self, parent: Place | None = None, key: str | int = "") -> None:
        self.parent, self.key = parent, key

    def __truediv__(self, key: str | int) -> Place:
        return Place(self, key)

    def __str__(self) -> str:
        if self.parent is None:
            return "the certificate"
        above = str(self.parent) if self.parent.parent else ""
        step = f"[{self.key}]" if isinstance(self.key, int) else f".{self.key}"
        return (above + step).lstrip(".")

    def reject(self, reason: str) -> NoReturn:
        raise Rejected(f"{self}: {reason}")

    def limit(self, amount: int, most: int, what: str) -> None:
        if amount > most:
            raise OverLimit(f"{self}: past the checker's limit of {most:,} {what}")
