"""Verify with both checkers: the one in Python, and the one that is proved sound in Lean."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cacsym import check
from cacsym.atomic import FilePath
from cacsym.folders import certificates_in
from cacsym.formal.program import build_program

#: The formal checker has no budget of work. On a rejected file, whose verdict it cannot change
#: and whose cost is unknown, it gets this many seconds.
SECONDS_IF_REJECTED = 20

_ANSWERS = {0: "proved", 1: "refused", 3: "not-covered"}


class FormalVerdict(NamedTuple):
    """A `Verdict`, and the formal checker's: `proved`, `refused` or `not-covered`."""

    path: str
    verdict: str
    reason: str
    formal: str
    formal_reason: str  #: if it is `proved`, the claim as the formal checker decoded it

    def overall(self, allow_uncovered: bool = False) -> check.Verdict:
        """The two verdicts as one. A file that is only not covered counts as past a limit."""
        if self.verdict != "verified":
            return check.Verdict(self.path, self.verdict, self.reason)
        reason = f"Formal: {self.formal}: {self.formal_reason}"
        if self.formal == "refused":
            return check.Verdict(self.path, "rejected", reason)
        if self.formal == "not-covered" and not allow_uncovered:
            return check.Verdict(self.path, "over-limit", f"{reason}; --allow-uncovered accepts it")
        return check.Verdict(self.path, "verified", f"{self.reason} {reason}")


def verify_formally(
    *paths: FilePath, progress: Callable[[str], None] = lambda line: None
) -> list[FormalVerdict]:
    """Both checkers' verdicts on each file named, and each certificate below each folder named.

    The first call builds the formal checker into the user's cache, and tells `progress` of each
    step. Without Lean it raises an `InputError` that says how to install it.
    """
    program = build_program(progress)
    examined = check.examine(*certificates_in(paths))
    return [_add_formal(program, verdict, text) for verdict, text in examined]


def _add_formal(program: Path, verdict: check.Verdict, text: str | None) -> FormalVerdict:
    if text is None or verdict.verdict not in ("verified", "rejected"):
        return FormalVerdict(*verdict, "not-covered", "the formal checker was not run")
    seconds = SECONDS_IF_REJECTED if verdict.verdict == "rejected" else None
    try:
        run = subprocess.run(
            [program, "-"], input=text.encode(), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return FormalVerdict(*verdict, "not-covered", f"it was stopped after {seconds} s")
    answer, _, reason = run.stdout.decode().removeprefix("-: ").strip().partition(": ")
    if answer == _ANSWERS.get(run.returncode):
        return FormalVerdict(*verdict, answer, reason)
    said = run.stderr.decode(errors="replace").strip()[-200:]
    reason = f"the formal checker ended with code {run.returncode} and no verdict. {said}".strip()
    if verdict.verdict == "verified":
        verdict = check.Verdict(verdict.path, "fault", reason)
    return FormalVerdict(*verdict, "not-covered", reason)


def render(verdicts: Sequence[FormalVerdict], as_json: bool) -> str:
    """As text, each file has two lines: one for each checker."""
    if as_json:
        return json.dumps([verdict._asdict() for verdict in verdicts], indent=2)
    lines = []
    for path, verdict, reason, formal, formal_reason in verdicts:
        lines.append(check.Verdict(path, verdict, reason))
        lines.append(check.Verdict(path, f"formal: {formal}", formal_reason))
    return check.render(lines, as_json=False)
