"""Real worker processes. A set that reads a named pipe holds its worker at a known point."""

import _thread
import os
import select
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import cacsym
from cacsym.sweep import processes
from cacsym.sweep.job import JobResult
from tests.sweep.folders import contents, frozen_copy, statuses

SETS = (
    "name = 'before'\nrs = [1, 2, 2]",
    "name = 'held'\nrs = [1, 2, 2]\nweights = 'pipe.json'",
    "name = 'after'\nrs = [1, 3, 3]",
)
WEIGHTS = str(list(range(10)))


@pytest.fixture
def pipe(tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs named pipes, signals and /proc")
    os.mkfifo(path := tmp_path / "pipe.json")
    return path


def workers():
    children = psutil.Process().children()
    return [child for child in children if "LokyProcess" in " ".join(child.cmdline())]


def reader_is_gone(writer):
    poll = select.poll()
    poll.register(writer, select.POLLERR)
    return bool(poll.poll(30_000))


def test_the_bytes_do_not_depend_on_the_number_of_jobs(tmp_path):
    for jobs in (1, 2):
        outcomes = cacsym.build(frozen_copy(tmp_path / str(jobs)), jobs=jobs)
        assert set(statuses(outcomes)) == {"built"}
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.parametrize(("kills", "status"), [(1, "built"), (2, "fault")])
def test_a_killed_worker_costs_at_most_its_own_set(manifest, pipe, kills, status):
    def kill():
        for _ in range(kills):
            with pipe.open("w"):
                (worker,) = workers()
                worker.kill()
                while worker.is_running():
                    time.sleep(0.01)
        if status == "built":
            pipe.write_text(WEIGHTS)

    with ThreadPoolExecutor() as thread:
        thread.submit(kill)
        outcomes = cacsym.build(manifest(*SETS), jobs=1)
    assert statuses(outcomes) == ["built", status, "built"]
    assert ("signal 9" in outcomes[1].message) == (status == "fault")
    assert workers() == []


def test_a_worker_that_dies_while_it_answers(manifest, monkeypatch):
    def perform(job):
        from multiprocessing.connection import Connection

        def send_half(connection, answer):
            os.write(connection.fileno(), (20).to_bytes(4) + bytes(10))
            os._exit(7)

        if job.options["network"] == "1,2,2":
            Connection.send = send_half
        return JobResult("missing", 1, "")

    if os.name != "posix":
        pytest.skip("needs a pipe of bytes")
    monkeypatch.setattr(processes, "perform", perform)
    cut_short, other = cacsym.build(manifest(SETS[0], SETS[2]), jobs=1)
    assert (cut_short.status, "exit code 7" in cut_short.message) == ("fault", True)
    assert other.status == "missing"


@pytest.mark.skipif(os.name != "posix", reason="needs signal masks")
def test_ctrl_c_is_blocked_from_a_workers_birth_but_not_in_the_caller(manifest, monkeypatch):
    def blocked():
        return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

    monkeypatch.setattr(processes, "perform", lambda job: JobResult("missing", 1, str(blocked())))
    (outcome,) = cacsym.build(manifest(SETS[0]))
    assert (outcome.message, blocked()) == ("True", False)


def test_a_worker_without_the_memory_to_read_its_job(manifest, monkeypatch):
    class TooLarge:
        def __reduce__(self):
            return bytearray, (2**62,)

    monkeypatch.setattr("cacsym.sweep.run.Job", lambda *_: TooLarge())
    assert statuses(cacsym.build(manifest(SETS[0]))) == ["over-limit"]


def test_the_users_scripts_are_not_taken_for_modules(manifest, tmp_path):
    (tmp_path / "random.py").write_text("open('ran', 'w')")
    command = [sys.executable, "-P", "-m", "cacsym", "build", manifest(SETS[0])]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr, (tmp_path / "ran").exists()) == (0, b"", False)


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [
        pytest.param("killpg", "SIGINT", 130, id="ctrl-c"),
        pytest.param("kill", "SIGTERM", 130, id="terminated"),
        pytest.param("kill", "SIGKILL", -9, id="killed"),
    ],
)
def test_a_stopped_run_leaves_whole_files_and_no_worker(
    manifest, pipe, tmp_path, in_process, send, number, code
):
    path = manifest(*SETS)
    with (
        subprocess.Popen(
            [sys.executable, "-m", "cacsym", "build", path, "--jobs", "1"],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as command,
        pipe.open("w") as writer,
    ):
        getattr(os, send)(command.pid, getattr(signal, number))
        _, errors = command.communicate(timeout=30)
        assert reader_is_gone(writer)
    assert command.returncode == code
    assert [line[:19] for line in errors.splitlines()] == ["cacsym: interrupted"] * (code == 130)
    assert set(contents(tmp_path)) == {"parameters.toml", "before.json"}
    pipe.unlink()
    pipe.write_text(WEIGHTS)
    assert statuses(cacsym.build(path)) == ["up-to-date", "built", "built"]


def test_a_signal_that_does_not_end_the_wait_still_stops_the_run(manifest, pipe):
    stopped, in_time = threading.Event(), []

    def interrupt():
        with pipe.open("w"):  # the worker has begun its set, and waits for its weights
            time.sleep(0.1)
            _thread.interrupt_main()
            in_time.append(stopped.wait(30))

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    (thread := threading.Thread(target=interrupt)).start()
    with pytest.raises(KeyboardInterrupt):
        cacsym.build(manifest(SETS[1]), jobs=1)
    stopped.set()
    thread.join()
    signal.signal(signal.SIGINT, before)
    assert in_time == [True]


def test_a_script_needs_no_main_guard(manifest, tmp_path):
    manifest(SETS[0])
    (tmp_path / "run.py").write_text(
        "import cacsym; print(cacsym.build('parameters.toml')[0].status)"
    )
    assert subprocess.check_output([sys.executable, "run.py"], cwd=tmp_path).strip() == b"built"
