"""`build`: bring the certificates beside a manifest up to date, or check that they are."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from cacsym.atomic import is_read_only, require_writable, write_atomically
from cacsym.check import Refusal, read_text
from cacsym.errors import InputError, LimitError
from cacsym.files.numbers import to_integer
from cacsym.sweep.cluster import Cluster
from cacsym.sweep.folder import input_files, left_over, require_only_manifest, require_replaceable
from cacsym.sweep.job import Job, JobResult, failure, refusal
from cacsym.sweep.manifest import read_manifest
from cacsym.sweep.names import ParameterSet
from cacsym.sweep.outcomes import Outcome
from cacsym.sweep.processes import Processes

MAX_JOBS = 1024


def build(
    manifest: str | os.PathLike[str],
    *,
    check: bool = False,
    force: bool = False,
    prune: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Outcome, int], None] | None = None,
) -> list[Outcome]:
    """Write one certificate for each set of the manifest, beside it, skipping what is up to date.

    `check` changes nothing and only reports, `force` skips nothing, and `prune` deletes the
    certificates that are left over. The work goes to `jobs` processes (one for each core if not
    given), or to the Dask cluster at the address `scheduler`. `progress` is called with each set's
    outcome as it is known, and the number of sets.

    A fault in the manifest raises before anything is written. A set that fails does not raise: its
    outcome has an `exit_code` other than 0. Outcomes are in the manifest's order, left-overs last.
    """
    if check and (force or prune):
        raise InputError("--check changes nothing, so it cannot go with --force or --prune")
    if jobs is not None and to_integer(jobs, "--jobs", least=1) > MAX_JOBS:
        raise LimitError(f"--jobs: the limit is {MAX_JOBS:,}; ask for fewer")
    manifest = Path(manifest)
    folder, sets = manifest.parent, read_manifest(manifest)
    inputs = input_files(folder, sets)
    if prune:
        require_only_manifest(manifest)

    workers = Processes(jobs) if scheduler is None else Cluster(scheduler, jobs)
    # Only these threads write. Ctrl-C is raised in the main one, which then waits for them, so it
    # can neither cut a file short nor lose an answer that has arrived.
    threads = ThreadPoolExecutor(min(workers.slots, MAX_JOBS))
    try:
        pending = [
            threads.submit(_settle, folder / name, each, workers.run, check, force)
            for name, each in sets.items()
        ]
        for outcome in _as_they_end(pending):
            if progress is not None:
                progress(outcome, len(sets))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.stop()
        threads.shutdown()
    outcomes = [future.result() for future in pending]
    return outcomes + [
        _report_left_over(path, check, prune) for path in left_over(folder, sets, inputs)
    ]


def _as_they_end(futures: Sequence[Future[Outcome]]) -> Iterator[Outcome]:
    """Unlike `as_completed`, this wakes now and then: a signal that comes just as a wait begins
    does not end that wait, and Ctrl-C would go unheard until the next set is done."""
    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    for _ in futures:
        found = None
        while found is None:
            with suppress(Empty):
                found = ended.get(timeout=0.25)
        yield found.result()


def _settle(
    path: Path, each: ParameterSet, run: Callable[[Job], JobResult], check: bool, force: bool
) -> Outcome:
    """Have one set judged or proved, and write its file. A failure is an outcome too."""
    options = {k: path.parent / v if isinstance(v, Path) else v for k, v in each.options.items()}
    try:
        require_replaceable(path)
        # A file that cannot be written may still be up to date, so it is judged and not proved.
        obstacle = None if check else _obstacle(path)
        present = None if force else _present(path, check)
        answer = run(Job(each.kind, options, present, check or obstacle is not None))
        if obstacle and answer.exit_code:
            raise obstacle
        if answer.text is not None:
            require_replaceable(path)  # the proof may have taken hours
            write_atomically(path, answer.text)
    except Refusal as reason:
        answer = refusal(reason)
    except Exception as error:
        answer = failure(error)
    verdict = answer.status, answer.exit_code, answer.message
    return Outcome(path, *verdict, each.kind, each.options, answer.claim, answer.summary)


def _obstacle(path: Path) -> InputError | None:
    """The error that writing this file would raise, if any."""
    try:
        require_writable(path)
    except InputError as error:
        return error
    return None


def _present(path: Path, check: bool) -> str | None:
    """The file's text. If it cannot be read, `check` reports that and a build replaces it."""
    try:
        return read_text(path)
    except Refusal:
        if check and path.exists():
            raise
        return None


def _report_left_over(path: Path, check: bool, prune: bool) -> Outcome:
    if not prune:
        return Outcome(path, "left-over", int(check), "no set has this name; --prune deletes it")
    try:
        if is_read_only(path):
            return Outcome(path, "error", InputError.exit_code, "cannot delete it: it is read-only")
        path.unlink()
    except OSError as error:
        return Outcome(path, "error", InputError.exit_code, f"cannot delete it: {error.strerror}")
    return Outcome(path, "deleted", 0, "no set has this name")
