"""Start-up, the commands that take many certificates, and the formal checker."""

import shutil
from collections.abc import Iterator

from benchmarks import measure
from benchmarks.figures.bench import Bench, Row, cli, external
from benchmarks.measure import Run, duration

_STORED = measure.ROOT / "certificates"
_START_UP = 0.2  #: seconds that the formal checker may take on top of any multiple


def various(bench: Bench) -> Iterator[Row]:
    yield "`cacsym --help`", _median("--help").time
    yield "`verify` of Figure 2", _median("verify", _STORED / "figure-2_unshared.json").time
    (folder := bench.scratch / "sweep").mkdir()
    manifest = shutil.copy(measure.ROOT / "benchmarks" / "sweep.toml", folder)
    yield "`build --jobs 2` of 1,000 small sets", cli("build", manifest, "--jobs", 2).time
    yield "`verify` of those", cli("verify", folder).time
    if afp := external("CACSYM_AFP"):
        yield "`crosscheck` of `certificates/`", cli("crosscheck", _STORED, "--afp", afp).time
    if bench.formal_build:
        yield "The first `verify --formal`, which builds the checker", bench.formal_build.time
        yield from _formal(bench)


def _median(*arguments: object) -> Run:
    return sorted((cli(*arguments) for _ in range(5)), key=lambda run: run.seconds)[2]


def _formal(bench: Bench) -> Iterator[Row]:
    """On the stored certificates, and on those that the tables before this one have made."""
    for path in sorted(_STORED.glob("*.json")):
        bench.verify_formally(path.name, path, cli("verify", path))
    if failed := [name for name, _, run in bench.formal if run.failure]:
        yield "`verify --formal` fails on", ", ".join(f"`{name}`" for name in failed)
    plain = sum(verified.seconds for _, verified, _ in bench.formal)
    formal = sum(run.seconds for _, _, run in bench.formal)
    job = f"`verify --formal` of {len(bench.formal)} covered certificates, against `verify`"
    yield job, f"{duration(formal)} against {duration(plain)}"
    name, verified, run = max(bench.formal, key=lambda e: (e[2].seconds - _START_UP) / e[1].seconds)
    job = f"The worst ratio of those, less {_START_UP} s: `{name}`"
    yield job, f"{run.time} against {verified.time}"
