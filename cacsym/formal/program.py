"""The formal checker's program, built once from the sources in cacsym/lean into the cache."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from cacsym.errors import InputError

PROJECT = Path(__file__).parents[1] / "lean"
TARGET = "cacsym-formal"
_SUFFIX = ".exe" if os.name == "nt" else ""


def cache_folder() -> Path:
    return user_cache_path("cacsym", appauthor=False) / "formal"


def lean_version() -> str:
    """The release of Lean that the proofs are written for."""
    return (PROJECT / "lean-toolchain").read_text("utf-8").strip().rpartition(":v")[2]


def sources() -> list[Path]:
    """The files of the Lake project, relative to it."""
    modules = sorted(path.relative_to(PROJECT) for path in (PROJECT / "Cac").rglob("*.lean"))
    fixed = "lean-toolchain", "lakefile.toml", "lake-manifest.json", "Main.lean"
    return [*map(Path, fixed), *modules]


def build_program(progress: Callable[[str], None]) -> Path:
    """The program for these sources and this Lean. Of several callers, one builds and all wait."""
    lake = shutil.which("lake")
    if lake is None:
        raise InputError(
            f"the formal checker needs Lean, but `lake` is not on the path. {_advice()}"
        )
    # The program finds Lean's libraries by their absolute path.
    digest = hashlib.sha256(os.fsencode(os.path.realpath(lake)))
    for name in sources():
        digest.update(os.fsencode(name) + hashlib.sha256((PROJECT / name).read_bytes()).digest())
    program = cache_folder() / f"{TARGET}-{digest.hexdigest()[:24]}{_SUFFIX}"
    if not program.exists():
        from filelock import FileLock

        progress(f"Building the formal checker in {program.parent}. This takes minutes, once.")
        program.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(program.with_name("lock")):
            if not program.exists():
                _build(lake, program.with_name("build"), progress).replace(program)
    return program


def _build(lake: str, folder: Path, progress: Callable[[str], None]) -> Path:
    """Lake keeps its results in the folder, so a build that was interrupted goes on from there."""
    for name in sources():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT / name, folder / name)
    found = subprocess.run([lake, "--version"], cwd=folder, capture_output=True, text=True)
    if f"version {lean_version()})" not in found.stdout:
        said = (found.stdout or found.stderr).strip()
        raise InputError(f"the formal checker needs another Lean than {lake} ({said}). {_advice()}")
    with subprocess.Popen(
        [lake, "build", "--no-ansi", TARGET],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        errors, others = [], []
        for line in process.stdout or ():
            if step := re.search(r"\[\d+/\d+\] Built \S+", line):
                progress(step[0])
            elif "error" in line.partition(":")[0]:
                errors.append(line.strip())
            else:
                others.append(line.strip())
    if process.returncode:
        cause = " ".join(errors[:3] or others[-3:]) or f"exit code {process.returncode}"
        raise InputError(f"`lake build` failed in {folder}: {cause}")
    return folder / ".lake" / "build" / "bin" / f"{TARGET}{_SUFFIX}"


def _advice() -> str:
    return (
        f"Install Lean {lean_version()} with `micromamba create -p DIR -c conda-forge "
        f"lean4={lean_version()}` and put DIR/bin on the path, or install Lean's own tool, elan"
    )
