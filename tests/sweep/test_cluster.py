"""A real Dask cluster, on the loopback interface."""

import os
import pickle
import socket
import sys
from types import SimpleNamespace

import pytest

import cacsym
from cacsym.sweep import cluster as module
from tests.sweep.folders import contents, frozen_copy, statuses

distributed = pytest.importorskip("distributed")

#: Workers run in a folder without the manifest's files, and die of any set with a budget of 13.
PRELOAD = """
import os
from cacsym.sweep import cluster
def dask_setup(worker):
    os.chdir(worker.local_directory)
    perform = cluster.perform
    cluster.perform = lambda job: os._exit(1) if job.options.get("budget") == 13 else perform(job)
"""


def local_cluster(workers, preload=PRELOAD):
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=2,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "allowed_failures": 0},
        preload=[preload],
    )


@pytest.fixture(scope="module")
def address():
    with local_cluster(2) as cluster:
        yield cluster.scheduler_address


def test_a_cluster_gives_the_same_bytes(cli, address, tmp_path, monkeypatch, in_process):
    monkeypatch.chdir(tmp_path)
    here, there = (frozen_copy(tmp_path / name).relative_to(tmp_path) for name in ("a", "b"))
    local = cli("build", here)
    assert cli("build", there, "--scheduler", address)[:2] == (0, local.out)
    assert contents(there.parent) == contents(here.parent)
    assert set(statuses(cacsym.build(there, check=True, scheduler=address))) == {"up-to-date"}


def test_errors_name_the_users_file_as_they_do_locally(address, manifest, tmp_path, in_process):
    (tmp_path / "short.txt").write_text("1 2 3")
    path = manifest("rs = [1, 2, 2]\ngrid.weights = ['short.txt', 'absent.txt']")
    outcomes = cacsym.build(path, scheduler=address)
    assert statuses(outcomes) == ["error", "error"]
    assert outcomes == cacsym.build(path)


def test_a_set_that_kills_workers_stops_no_other(address, manifest):
    path = manifest("rs = [1, 2, 2]\nbudget = 13", "rs = [1, [2, 3], [2, 3]]")
    outcomes = cacsym.build(path, scheduler=address)
    assert statuses(outcomes) == ["fault", *["built"] * 4]
    assert "died" in outcomes[0].message


def test_a_result_lost_with_its_worker_is_computed_again(address, manifest, monkeypatch):
    attempt, losses = module.Cluster._attempt, [TypeError("cannot unpack non-iterable Answer")]

    def lose_once(cluster, job):
        if losses:
            raise losses.pop()
        return attempt(cluster, job)

    monkeypatch.setattr(module.Cluster, "_attempt", lose_once)
    assert statuses(cacsym.build(manifest("rs = [1, 2, 2]"), scheduler=address)) == ["built"]
    assert not losses


def test_workers_of_another_release_are_refused(address, manifest, monkeypatch):
    here = os.getpid()
    with distributed.Client(address) as client:
        client.wait_for_workers(1)
    monkeypatch.setattr(module, "version", lambda name: "1.0" if os.getpid() == here else "0.1")
    with pytest.raises(cacsym.InputError, match=r"expected cacsym 1\.0, found 0\.1"):
        cacsym.build(manifest("rs = [1, 2, 2]"), scheduler=address)


@pytest.mark.parametrize("found", ["0.1", "none"])
def test_so_is_one_that_joins_late(manifest, monkeypatch, found):
    """This worker cannot import cacsym at all, so nothing that it is sent may need that."""
    preload = f"""
import importlib.metadata, sys
def dask_setup(worker):
    def version(name):
        if {found == "none"}:
            raise importlib.metadata.PackageNotFoundError(name)
        return "{found}"
    importlib.metadata.version = version
    sys.modules.update(dict.fromkeys(["cacsym", "cacsym.sweep.cluster", "cacsym.sweep.job"]))
"""
    connect = module.Cluster.__init__
    with local_cluster(0, preload) as cluster:
        monkeypatch.setattr(module.Cluster, "__init__", lambda *a: connect(*a) or cluster.scale(1))
        (outcome,) = cacsym.build(manifest("rs = [1, 2, 2]"), scheduler=cluster.scheduler_address)
    assert (outcome.status, outcome.path.exists()) == ("error", False)
    assert outcome.message.endswith(f"expected cacsym {cacsym.__version__}, found {found}")


def test_no_path_object_travels(address, manifest, tmp_path, monkeypatch):
    sent, dumps = [], pickle.dumps
    spy = SimpleNamespace(dumps=lambda job: sent.append(dumps(job)) or sent[-1], loads=pickle.loads)
    (tmp_path / "w.txt").write_text("1 2 3 4 5 6 7 8 9 10")
    monkeypatch.setattr(module, "pickle", spy)
    path = manifest("rs = [1, 2, 2]\nweights = 'w.txt'")
    assert statuses(cacsym.build(path, scheduler=address)) == ["built"]
    assert [(b"w.txt" in job, b"pathlib" in job) for job in sent] == [(True, False)]


def test_a_lost_scheduler_ends_the_sweep_and_keeps_what_is_finished(manifest, monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 3)
    path = manifest("rs = [1, {from = 1, to = 500}, 2]")
    with local_cluster(1) as cluster:
        outcomes = cacsym.build(
            path, scheduler=cluster.scheduler_address, progress=lambda *_: cluster.close()
        )
    assert set(statuses(outcomes)) == {"built", "error"}
    for outcome in outcomes:
        assert outcome.path.exists() != ("scheduler went away" in outcome.message)


def test_no_scheduler_or_no_dask(cli, manifest, monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 0.2)
    path = manifest("rs = [1, 2, 2]")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        arguments = "build", path, "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        code, _, err = cli(*arguments)
        assert (code, "cannot connect" in err) == (2, True)
        assert "scheme" in cli(*arguments[:3], arguments[3].replace("tcp", "tpc")).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        code, _, err = cli(*arguments)
        assert (code, "[dask]" in err) == (2, True)
