"""Real worker processes. A set that reads a named pipe holds its worker at a known point."""

import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import cacsym
from cacsym.sweep import processes
from tests.sweep.folders import contents, frozen_copy, statuses

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs named pipes and signals")

SETS = (
    "name = 'before'\nrs = [1, 2, 2]",
    "name = 'held'\nrs = [1, 2, 2]\nweights = 'pipe.json'",
    "name = 'after'\nrs = [1, 3, 3]",
)
WEIGHTS = str(list(range(10)))


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe.json")
    return path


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
def test_a_killed_worker_costs_at_most_its_own_set(manifest, pipe, monkeypatch, kills, status):
    started, start = [], processes._start
    monkeypatch.setattr(processes, "_start", lambda: started.append(start()) or started[-1])

    def kill():
        for _ in range(kills):
            with pipe.open("w"):
                worker = started[-1]
                worker.kill()
                worker.wait()
        if status == "built":
            pipe.write_text(WEIGHTS)

    with ThreadPoolExecutor() as thread:
        thread.submit(kill)
        outcomes = cacsym.build(manifest(*SETS), jobs=1)
    assert statuses(outcomes) == ["built", status, "built"]
    assert ("signal 9" in outcomes[1].message) == (status == "fault")
    assert all(worker.returncode is not None for worker in started)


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


def test_a_script_needs_no_main_guard(manifest, tmp_path):
    manifest(SETS[0])
    (tmp_path / "run.py").write_text(
        "import cacsym; print(cacsym.build('parameters.toml')[0].status)"
    )
    assert subprocess.check_output([sys.executable, "run.py"], cwd=tmp_path) == b"built\n"
