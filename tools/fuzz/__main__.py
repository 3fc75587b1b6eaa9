"""Run a campaign, print a line for each target, and save the inputs that fail."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tools.fuzz.floods import FLOODS
from tools.fuzz.sandbox import FAILURES, MAX_SECONDS, Case, Outcome, Sandbox
from tools.fuzz.targets import TARGETS, make_case

_NAMES = (*TARGETS, "flood")
_ROW = "{:<20} {:>9} {:>9} {:>7} {:>10} {:>10}"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    add = parser.add_argument
    add("--target", action="append", choices=_NAMES, help="may be repeated; all by default")
    add("--seed", type=int, default=0)
    add("--count", type=int, default=500, help="cases for each target (default %(default)s)")
    add("--first", type=int, default=0, help="the number of the first case")
    add("--seconds", type=float, default=MAX_SECONDS, help="the CPU time that counts as a hang")
    add("--save", type=Path, help="the folder for failing inputs; a temporary one by default")
    options = parser.parse_args(arguments)
    if options.count < 1 or options.seconds <= 0:
        parser.error("--count and --seconds must be positive")

    failed = 0
    print(_ROW.format("target", "accepted", "refused", "failed", "CPU s", "slowest s"))
    with Sandbox(options.seconds) as sandbox:
        for target in options.target or _NAMES:
            outcomes = []
            stop = options.first + options.count
            for number in range(
                options.first, min(stop, len(FLOODS)) if target == "flood" else stop
            ):
                case = make_case(target, options.seed, number)
                outcomes.append(outcome := sandbox.run(case))
                if outcome.verdict in FAILURES:
                    failed += 1
                    options.save = options.save or Path(tempfile.mkdtemp(prefix="cacsym-failures-"))
                    folder = options.save / f"{target}-{options.seed}-{number}"
                    again = f"--target {target} --seed {options.seed} --first {number} --count 1"
                    _save(case, outcome, folder, f"{parser.prog} {again}")
            print(_summary(target, outcomes), flush=True)
    return 1 if failed else 0


def _save(case: Case, outcome: Outcome, folder: Path, again: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    case.write(folder)
    call = f"{case.run.__name__} {json.dumps(case.arguments)}"
    report = f"{outcome.verdict}: {again}\n{call}\n\n{outcome.detail}\n"
    (folder / "failure.txt").write_text(report, "utf-8", "backslashreplace")
    print(f"  {outcome.verdict}: {folder}: {outcome.detail.splitlines()[-1]!a:.160}", flush=True)


def _summary(target: str, outcomes: Sequence[Outcome]) -> str:
    count = Counter(outcome.verdict for outcome in outcomes)
    seconds = [outcome.seconds for outcome in outcomes]
    counts = count["accepted"], count["refused"], sum(count[verdict] for verdict in FAILURES)
    return _ROW.format(target, *counts, f"{sum(seconds):.1f}", f"{max(seconds, default=0):.1f}")


if __name__ == "__main__":
    sys.exit(main())
