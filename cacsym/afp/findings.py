"""What a cross-check reports."""

from collections.abc import Sequence
from typing import NamedTuple

from cacsym import check
from cacsym.words import printable

#: Verdicts that say what could not be compared. They fail nothing.
PARTIAL = ("too-large", "not-recorded", "no-counterpart")


class Finding(NamedTuple):
    """The verdict on one statement, one definition's values, or one certificate.

    It is `agrees`, `differs`, one of `PARTIAL`, or one of the checker's refusals.
    """

    subject: str
    verdict: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(map(printable, self))


class Crosscheck(NamedTuple):
    """The findings, and a sentence that says what cacsym was compared with."""

    source: str
    statements: list[Finding]
    values: list[Finding]
    certificates: list[Finding]

    @property
    def findings(self) -> list[Finding]:
        return [*self.statements, *self.values, *self.certificates]

    @property
    def exit_code(self) -> int:
        """As for `verify`, with a difference in place of a rejection."""
        same = {**dict.fromkeys(("agrees", *PARTIAL), "verified"), "differs": "rejected"}
        return check.exit_code(
            check.Verdict(subject, same.get(verdict, verdict), reason)
            for subject, verdict, reason in self.findings
        )

    def __str__(self) -> str:
        lines = [self.source, *_section("Statements", self.statements)]
        lines += _section("Values of definitions", self.values)
        return "\n".join([*lines, *map(str, self.certificates)])


def _section(title: str, findings: Sequence[Finding]) -> list[str]:
    others = [f"  {finding}" for finding in findings if finding.verdict != "agrees"]
    return [f"{title}: {len(findings) - len(others)} of {len(findings)} agree.", *others]
