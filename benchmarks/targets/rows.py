"""Running a command as a user would, and holding the result against its target."""

import json
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import dropwhile, takewhile
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from benchmarks import measure
from benchmarks.measure import Run
from cacsym.powers import Powers

_GRACE = 3  #: a command may take this many times its target, so that a miss has a figure
_LINEAR = 1.5  #: how much the cost of one input or weight may grow


class Headline(NamedTuple):
    """One of the few figures that open the page."""

    job: str
    ours: str
    peer: str


class Row(NamedTuple):
    job: str
    target: str
    measured: str
    met: bool | None  #: None if it could not be measured here
    headline: Headline | None = None


@dataclass(frozen=True)
class Setting:
    scratch: Path
    timeout: float
    partitions: str
    trees: int
    #: For each certificate that the formal checker covers: its name, `verify`, `verify --formal`.
    formal: list[tuple[str, Run, Run]] = field(default_factory=list)

    @property
    def certificate(self) -> Path:
        """Where the latest proof lies."""
        return self.scratch / "certificate.json"


class Proof(NamedTuple):
    """A command that wrote a certificate, and `verify` on that file."""

    made: Run
    verified: Run
    claim: dict[str, Any]
    size: int

    @property
    def seconds(self) -> float:
        return max(self.made.seconds, self.verified.seconds)

    @property
    def times(self) -> str:
        return f"{self.made.time} to prove, {self.verified.time} to verify"

    def row(self, job: str, seconds: float, megabytes: float = 0, **expected: str) -> Row:
        """Both steps within the target, and the claim as expected."""
        target = f"each under {seconds:g} s" + (f" and {megabytes:,g} MB" if megabytes else "")
        runs = self.made, self.verified
        met = not any(run.failure for run in runs) and self.seconds < seconds
        met &= not megabytes or all(run.megabytes < megabytes for run in runs)
        measured = f"prove {self.made}; verify {self.verified}"
        if expected:
            found = {key: str(self.claim.get(key)) for key in expected}
            target += f", giving {_span(expected.values())}"
            measured += f"; {_span(found.values())}"
            met &= found == expected
        return Row(job, target, measured, met)

    def at_least(self, job: str, seconds: float, **goals: str) -> Row:
        """As `row`, for one bound that may be higher."""
        [(key, goal)] = goals.items()
        row, found = self.row(job, seconds), self.claim.get(key, "0")
        met = row.met and Powers.parse(found) >= Powers.parse(goal)
        return Row(job, f"{row.target}, giving at least {goal}", f"{row.measured}; {found}", met)


def _span(bounds: Iterable[str]) -> str:
    return " to ".join(dict.fromkeys(bounds))


def cli(*arguments: object, seconds: float) -> Run:
    return measure.python("cacsym", *arguments, timeout=max(10, _GRACE * seconds))


def timed(job: str, seconds: float, *arguments: object, repeats: int = 1) -> Row:
    runs = [cli(*arguments, seconds=seconds) for _ in range(repeats)]
    middle = median_low(run.seconds for run in runs)
    run = next(run for run in runs if run.failure or run.seconds == middle)
    return Row(job, f"under {seconds:g} s", str(run), not run.failure and run.seconds < seconds)


def prove(setting: Setting, *arguments: object, seconds: float) -> Proof:
    path = setting.certificate
    path.unlink(missing_ok=True)
    made = cli(*arguments, "-o", path, seconds=seconds)
    if made.failure:
        return Proof(made, Run(0, 0, "", "not run"), {}, 0)
    verified = cli("verify", path, seconds=seconds)
    name = " ".join(Path(word).name if isinstance(word, Path) else str(word) for word in arguments)
    verify_formally(setting, name[:70], path, verified)
    return Proof(made, verified, _claim(path), path.stat().st_size)


def _claim(path: Path) -> dict[str, Any]:
    """Read line by line, since the whole file would swell this process, and so its children."""
    with path.open(encoding="utf-8") as file:
        rest = dropwhile(lambda line: not line.startswith('  "claim"'), file)
        lines = takewhile(lambda line: not line.startswith("  }"), rest)
        claim: dict[str, Any] = json.loads("".join(["{", *lines, "}}"]))["claim"]
    return claim


def build_formal_checker(*environment: str) -> Run:
    """Without the cap on address space, since Lean's threads reserve far more than they use."""
    example = "verify", "--formal", "certificates/two-inputs.json"
    command = "env", *environment, sys.executable, "-m", "cacsym", *example
    return measure.run(*command, timeout=3600, capped=False)


@cache
def _has_formal_checker() -> bool:
    """Builds it, so that no measurement includes the build."""
    return bool(shutil.which("lake")) and not build_formal_checker().failure


def verify_formally(setting: Setting, name: str, path: Path, verified: Run) -> None:
    if _has_formal_checker() and not verified.failure:
        run = cli("verify", "--formal", "--allow-uncovered", path, seconds=10 * verified.seconds)
        if ": formal: not-covered: " not in run.output:
            setting.formal.append((name, verified, run))


def workload(*arguments: object, module: str = "workloads") -> Run:
    run = measure.python(f"benchmarks.{module}", *arguments, timeout=3600)
    if run.failure:
        raise SystemExit(f"the workload {arguments[0]} failed: {run.failure}")
    return run


def against(ours: Run, theirs: Run) -> str:
    return f"{ours.time} against {theirs.time}"


def faster(job: str, ours: Run, theirs: Run) -> Row:
    ratio = theirs.seconds / ours.seconds
    measured = f"{against(ours, theirs)}: {'over ' * bool(theirs.failure)}{ratio:,.0f} times"
    return Row(job, "1,000 times faster", measured, not ours.failure and ratio >= 1000)


def linear(job: str, small: Proof, large: Proof, factor: int) -> Row:
    target = f"linear growth: {factor} times the size, at most {_LINEAR * factor:g} times the time"
    measured = f"prove {large.made}; verify {large.verified}"
    if small.verified.failure or large.verified.failure:
        return Row(job, target, measured, False)
    ratio = max(b.seconds / a.seconds for a, b in zip(small[:2], large[:2], strict=True))
    return Row(job, target, f"{measured}; {ratio:.1f} times", ratio <= _LINEAR * factor)
