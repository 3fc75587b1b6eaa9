"""cacsym beside SymPy, python-flint and Singular, each up a ladder of cases until it stalls."""

import shutil
import sys
import tempfile
from dataclasses import replace
from functools import cache

from benchmarks import measure, singular
from benchmarks.cases import Case
from benchmarks.measure import Run

#: By job, then tool, then case. A tool's cases end with the first that it does not finish.
Results = dict[str, dict[str, dict[str, Run]]]

SYMPY = ("SymPy Matrix", "SymPy DomainMatrix")
TITLES = {"derive": "Derive p(w)", "prove": "Prove p nonzero", "verify": "Verify"}
_LARGE = ("2^16 inputs, width 100", "2^64 inputs, width 100")
_NUMERIC = ("2,3,2,2", *(",".join(["1", *4 * str(k)]) for k in range(2, 10)), *_LARGE)
LADDERS = {
    "derive": (
        *("1,2,2", "1,3,3", "1,2,2,2", "2,3,2,2", "1,8,2,2", "1,12,2,2"),
        *("1,2,2,2,2", "1,2,2,2,2,2", *_LARGE),
    ),
    "prove": _NUMERIC,
    "verify": _NUMERIC,
}
_START_UP = 3  #: seconds on top of the time-out, for imports and repeats


def compare(timeout: float) -> Results:
    rivals = [*SYMPY, "python-flint", *(["Singular"] if shutil.which("Singular") else [])]
    tools = {"derive": ["cacsym", "cacsym --expand", *rivals], "prove": ["cacsym", *rivals]}
    results = {job: {tool: _climb(job, tool, timeout) for tool in tools[job]} for job in tools}
    # The others leave no certificate, so to check their proof is to repeat it.
    results["verify"] = results["prove"] | {"cacsym": _climb("verify", "cacsym", timeout)}
    for job, by_tool in results.items():
        for case in LADDERS[job]:
            require_agreement(case, *(runs[case] for runs in by_tool.values() if case in runs))
    return results


def require_agreement(case: str, *runs: Run) -> None:
    answers = {run.output for run in runs if run.output and not run.failure}
    if len(answers) > 1:
        raise SystemExit(f"the tools disagree on {case}: {sorted(answers)}")


@cache
def in_process(job: str, tool: str, case: str, timeout: float) -> Run:
    """The time is the tool's own measurement, and the output is its result."""
    if tool == "Singular":
        with tempfile.NamedTemporaryFile("w", suffix=".sing") as file:
            print(singular.script(job, Case.parse(case)), file=file, flush=True)
            run = measure.run("Singular", "-q", "-t", "--no-rc", file.name, timeout=timeout + 1)
        if run.output.startswith("//"):  # Without its modules, say, it warns and runs slower.
            raise SystemExit(f"Singular gave a warning:\n{run.output}")
    else:
        run = measure.python("benchmarks.tools", job, tool, case, timeout=timeout + _START_UP)
    if not run.failure:
        time, *result = run.output.split()
        seconds = float(time) / (1e6 if tool == "Singular" else 1)
        run = replace(run, seconds=seconds, output=" ".join(result))
    if run.seconds > timeout:
        run = replace(run, seconds=timeout, failure=measure.over(timeout))
    print(f"{job}, {tool}, {case}: {run}", file=sys.stderr)
    return run


def _climb(job: str, tool: str, timeout: float) -> dict[str, Run]:
    runs = {}
    for case in LADDERS[job]:
        runs[case] = in_process(job, tool, case, timeout)
        if runs[case].failure:
            break
    return runs
