"""The commands that take many certificates."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import duration
from benchmarks.targets.rows import (
    Headline,
    Row,
    Setting,
    against,
    build_formal_checker,
    cli,
    timed,
    verify_formally,
)


def sweep(setting: Setting) -> Iterator[Row]:
    manifest = setting.scratch / "sweep" / "parameters.toml"
    manifest.parent.mkdir()
    manifest.write_text((measure.ROOT / "benchmarks" / "sweep.toml").read_text())
    built = cli("build", manifest, "--jobs", 2, seconds=30)
    verified = cli("verify", manifest.parent, seconds=30)
    count = len(list(manifest.parent.rglob("*.json")))
    met = not (built.failure or verified.failure) and built.seconds + verified.seconds < 30
    measured = f"build {built}; verify {verified}; {count:,} files"
    target = "together under 30 s"
    yield Row("`build --jobs 2`, 1,000 small sets", target, measured, met and count >= 1000)


def crosscheck(setting: Setting) -> Iterator[Row]:
    folders = [Path(name) for name in os.environ.get("CACSYM_AFP", "").split(os.pathsep) if name]
    if not folders:
        yield Row("`crosscheck --afp`", "under 30 s", "CACSYM_AFP is not set", None)
    for folder in folders:
        command = "crosscheck", "certificates", "--afp", folder.resolve()
        yield timed(f"`crosscheck` of `certificates/` on {folder.name}", 30, *command)


def formal(setting: Setting) -> Iterator[Row]:
    """The stored certificates, and those that the groups before this one have made."""
    for path in sorted((measure.ROOT / "certificates").glob("*.json")):
        verify_formally(setting, path.name, path, cli("verify", path, seconds=10))
    target = "at most 3 times `verify`, plus 0.2 s"
    if not setting.formal:
        yield Row("`verify --formal`", target, "Lean is not installed", None)
        return
    shares = {
        (name, plain, run): math.inf if run.failure else run.seconds / (3 * plain.seconds + 0.2)
        for name, plain, run in setting.formal
    }
    name, plain, run = max(shares, key=shares.__getitem__)
    within = sum(share <= 1 for share in shares.values())
    job = f"`verify --formal`, on each of {len(shares)} covered certificates"
    measured = f"{within} within it; worst `{name}`: {against(run, plain)}"
    plainly = sum(plain.seconds for _, plain, _ in setting.formal)
    formally = sum(run.seconds for _, _, run in setting.formal)
    headline = Headline(
        f"`verify --formal`, which runs both checkers, on {len(shares)} certificates in turn",
        duration(formally),
        f"The Python checker alone: {duration(plainly)}",
    )
    yield Row(job, target, measured, within == len(shares), headline)
    first = build_formal_checker(f"XDG_CACHE_HOME={setting.scratch}")
    job = "The first `verify --formal`, which builds the checker"
    yield Row(job, "works", first.time, not first.failure)
