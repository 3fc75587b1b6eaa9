"""Running commands as a user would, and what the page says of them."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import measure
from benchmarks.measure import Run
from cacsym.kinds.numbers import DOWN, LARGE, UP, power_of_2, significant
from cacsym.powers import Powers

MODELS = measure.ROOT / "tests" / "data" / "models"
TIMEOUT = 600

#: The cells of one line of a table.
Row = tuple[str, ...]


class Proof(NamedTuple):
    """A command that wrote a certificate, and `verify` on that file."""

    made: Run
    verified: Run
    claim: dict[str, Any]

    @property
    def times(self) -> str:
        return f"{self.made.time} to prove, {self.verified.time} to verify"

    def bounds(self, quantity: str) -> str:
        """Such as `27 to 29`, for the claim's `width_at_least` and `width_at_most`."""
        least, most = (self.claim.get(f"{quantity}_at_{end}") for end in ("least", "most"))
        if least is None:
            return "nothing"
        if least == most and len(least) < 16:
            return str(least)
        below = _rounded(Powers.parse(least), DOWN)
        return f"{below} to {_rounded(Powers.parse(most), UP)}" if most else f"at least {below}"

    def row(self, job: str, result: str) -> Row:
        megabytes = max(self.made.megabytes, self.verified.megabytes)
        return job, result, self.made.time, self.verified.time, f"{megabytes:,.0f}"


def _rounded(number: Powers, rounding: str) -> str:
    """Outwards, so that a bound stays one."""
    if number < LARGE:
        return significant(number, rounding, 3 if number < 1 else 6)
    return power_of_2(number, rounding)


def cli(*arguments: object) -> Run:
    return measure.python("cacsym", *arguments, timeout=TIMEOUT)


def external(variable: str) -> Path | None:
    """Files that are no part of this project, where an environment variable says."""
    if name := os.environ.get(variable):
        return Path(name).resolve()
    print(f"{variable} is not set, so its rows are left out", file=sys.stderr)
    return None


@dataclass
class Bench:
    """What the groups of one run share."""

    scratch: Path
    timeout: float  #: for one case of another tool
    #: For each certificate that the formal checker covers: its name, `verify`, `verify --formal`.
    formal: list[tuple[str, Run, Run]] = field(default_factory=list)

    def write(self, name: str, function: str, *arguments: object) -> Path:
        """A file in the scratch folder, made by a function of `benchmarks.inputs`."""
        run = measure.call(f"inputs.{function}", self.scratch / name, *arguments, timeout=TIMEOUT)
        if run.failure:
            raise SystemExit(f"inputs.{function} failed: {run.failure}")
        return self.scratch / name

    def prove(self, *arguments: object, formally: bool = True) -> Proof:
        path = self.scratch / "certificate.json"
        path.unlink(missing_ok=True)
        made = cli(*arguments, "-o", path)
        if made.failure:
            return Proof(made, Run(0, 0, "", "not run"), {})
        verified = cli("verify", path)
        if formally:
            words = (word.name if isinstance(word, Path) else str(word) for word in arguments)
            self.verify_formally(" ".join(words), path, verified)
        return Proof(made, verified, _claim(path))

    def verify_formally(self, name: str, path: Path, verified: Run) -> None:
        if self.formal_build and not verified.failure:
            run = self._formally(path)
            if ": formal: not-covered: " not in run.output:
                print(f"formal, {name[:70]}: {run} against {verified}", file=sys.stderr)
                self.formal.append((name, verified, run))

    @cached_property
    def formal_build(self) -> Run | None:
        """The first `verify --formal`, which builds the checker. None without Lean."""
        if not shutil.which("lake"):
            return None
        return self._formally(measure.ROOT / "certificates" / "two-inputs.json")

    def _formally(self, path: Path) -> Run:
        """Without the cap on address space, since Lean's threads reserve more than they use."""
        program = "env", f"XDG_CACHE_HOME={self.scratch}", sys.executable, "-m", "cacsym"
        options = "--formal", "--allow-uncovered"
        return measure.run(*program, "verify", *options, path, timeout=3600, capped=False)


def _claim(path: Path) -> dict[str, Any]:
    """Read line by line, since the whole file would swell this process, and so its children."""
    with path.open(encoding="utf-8") as file:
        rest = dropwhile(lambda line: not line.startswith('  "claim"'), file)
        lines = takewhile(lambda line: not line.startswith("  }"), rest)
        claim: dict[str, Any] = json.loads("".join(["{", *lines, "}}"]))["claim"]
    return claim
