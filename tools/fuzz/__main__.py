"""Fuzz each target in a process of its own, and list those that fail."""

import argparse
import multiprocessing
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from tools.fuzz.failures import confine
from tools.fuzz.floods import FLOODS
from tools.fuzz.mutations import MAX_LENGTH, mutate
from tools.fuzz.targets import ROOT, TARGETS


def follow_coverage(name: str, corpus: Path, seconds: int) -> None:
    """Atheris keeps each input that reaches new code in the corpus, and goes on from there."""
    import atheris

    def mutator(data: bytes, max_size: int, seed: int) -> bytes:
        rng = Random(seed)
        return (mutate(rng, data) if rng.random() < 0.7 else atheris.Mutate(data, max_size))[
            :max_size
        ]

    def test(data: bytes) -> None:
        TARGETS[name].attempt(data)

    corpus.mkdir(parents=True, exist_ok=True)
    with atheris.instrument_imports(include=["cacsym"]):
        for number, seed in enumerate(TARGETS[name].seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
            test(seed)  # imports what the target needs, before the clock starts
        flags = f"-max_total_time={seconds} -max_len={MAX_LENGTH} -verbosity=0 -print_final_stats=1"
        atheris.Setup([name, str(corpus), *flags.split()], test, custom_mutator=mutator)
        atheris.Fuzz()


def passes(job: Callable[[], object], folder: Path) -> bool:
    """Run the job in a confined process. Its folder is kept only if it fails."""

    def confined() -> None:
        confine(folder)
        job()

    shutil.rmtree(folder, ignore_errors=True)
    process = multiprocessing.get_context("fork").Process(target=confined)
    process.start()
    process.join()
    if process.exitcode == 0:
        shutil.rmtree(folder)
    return process.exitcode == 0


def main(arguments: list[str] | None = None) -> int:
    names = [*TARGETS, "floods"]
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("--target", action="append", choices=names, help="all by default")
    parser.add_argument("--seconds", type=int, default=30, help="for each target (default 30)")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/fuzz", help="for the results")
    options = parser.parse_args(arguments)
    folder = options.folder.resolve()
    jobs: dict[str, Callable[[], object]] = {}
    for name in options.target or names:
        if name == "floods":
            jobs |= {f"flood-{number}": flood for number, flood in enumerate(FLOODS)}
        else:
            jobs[name] = partial(follow_coverage, name, folder / "corpus" / name, options.seconds)
    failed = []
    for name, job in jobs.items():
        print(f"== {name}", flush=True)
        if not passes(job, folder / name):
            failed.append(f"{name} fails: see {folder / name / 'command.sh'}")
    print("\n".join(failed) or "No failure.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
