"""Workers on a Dask cluster. They need cacsym, but no access to the manifest's files."""

import pickle
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, cast

from cacsym.errors import CacsymError, InputError
from cacsym.files.disk import read_bytes
from cacsym.sweep.job import Job, JobResult, perform

CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5
_PART_BYTES = 8_000_000  # Dask warns about a task of over 10 MB

#: A Dask worker may run several threads. They would share one core, and each need a set's memory.
_ONE_AT_A_TIME = Lock()


class Cluster:
    """A connection to a scheduler. `slots` threads may call `run` at once."""

    def __init__(self, address: str, slots: int | None) -> None:
        try:
            self._dask = import_module("distributed")
        except ImportError:
            raise InputError(
                "--scheduler needs Dask: install cacsym with its extra [dask]"
            ) from None
        if not address.strip():
            raise InputError("--scheduler: expected an address such as tcp://127.0.0.1:8786")
        try:
            self._dask.comm.resolve_address(address)  # the client takes long over a malformed one
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(f"--scheduler: cannot connect to {address}: {error}") from error
        try:
            self._task = _task_for(version("cacsym"))
            for worker, complaint in self._client.run(self._task).items():
                if complaint is not None:
                    raise InputError(f"the worker {worker}: {complaint}")
            self.slots = slots or max(32, 2 * sum(self._client.nthreads().values()))
        except BaseException:
            self.stop()
            raise
        self._executor = self._client.get_executor(pure=False)
        self._files: dict[Path, Any] = {}
        self._sending, self._retrying = Lock(), Lock()

    def run(self, job: Job) -> JobResult:
        """The job's result. Dask fails all jobs of a dying worker, so each is retried alone."""
        try:
            return self._attempt(job)
        except (self._dask.KilledWorker, TypeError):
            pass  # Dask's executor raises TypeError if a worker dies while its result is fetched
        try:
            with self._retrying:
                return self._attempt(job)
        except self._dask.KilledWorker:
            raise CacsymError("its workers died again and again; they may lack memory") from None

    def stop(self) -> None:
        self._client.close()

    def _attempt(self, job: Job) -> JobResult:
        """Submit the job, and wait for its result or for the scheduler to go away."""
        if self._connected():
            paths = {key: path for key, path in job.options.items() if isinstance(path, Path)}
            files = {key: self._send(path) for key, path in paths.items()}
            # A worker on another system cannot even unpickle this system's `Path`.
            portable = replace(job, options=job.options | {k: str(p) for k, p in paths.items()})
            future = self._executor.submit(self._task, pickle.dumps(portable), files)
            while not wait([future], _POLL_SECONDS).done and self._connected():
                pass
            succeeded = future.done() and not future.cancelled() and not future.exception()
            if succeeded or (future.done() and self._connected()):
                if isinstance(result := future.result(), str):
                    raise InputError(f"a worker that joined late: {result}")
                return cast(JobResult, result)
        raise InputError("the scheduler went away; build again to resume")

    def _connected(self) -> bool:
        return bool(self._client.status == "running")

    def _send(self, path: Path) -> Any:
        """A future of the file's bytes. Each file travels once, and outlasts any one worker."""
        with self._sending:
            if path not in self._files:
                data, submit = read_bytes(path), partial(self._client.submit, pure=False)
                starts = range(0, len(data), _PART_BYTES)
                parts = [submit(bytes, data[start : start + _PART_BYTES]) for start in starts]
                self._files[path] = submit(bytes.join, b"", parts)
            return self._files[path]


def _task_for(release: str) -> Callable[..., object]:
    """What a worker runs. It returns a complaint if its cacsym is not `release`, else the answer.

    A nested function travels as code, and the job as bytes, so the worker can unpack both
    whatever cacsym it has, or none.
    """

    def task(job: bytes = b"", files: object = None) -> object:
        try:
            found = version("cacsym")
        except PackageNotFoundError:
            found = "none"
        if found != release:
            return f"expected cacsym {release}, found {found}"
        return import_module(__name__).perform_with(pickle.loads(job), files) if job else None

    return task


def perform_with(job: Job, files: dict[str, bytes]) -> JobResult:
    """On a worker: put copies of the input files in a scratch folder, and do the job on those."""
    names = {key: str(job.options[key]) for key in files}
    with _ONE_AT_A_TIME, TemporaryDirectory(prefix="cacsym-") as scratch:
        # PureWindowsPath takes either slash, so it reads the names of any system.
        copies = {key: Path(scratch, key + PureWindowsPath(names[key]).suffix) for key in files}
        for key, copy in copies.items():
            copy.write_bytes(files[key])
        answer = perform(replace(job, options=job.options | copies))
    for key, copy in copies.items():
        answer = replace(answer, message=answer.message.replace(str(copy), names[key]))
    return answer
