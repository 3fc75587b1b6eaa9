"""Short memory is a limit, in whatever shape Python reports it."""

import errno
import os

import pytest

import cacsym
from cacsym.sweep.job import perform


def disguised():
    error = cacsym.InputError("a damaged file")
    error.__cause__ = MemoryError()
    return error


SHORT_MEMORY = [
    MemoryError(),
    OSError(errno.ENOMEM, os.strerror(errno.ENOMEM)),
    ImportError("libflint.so: failed to map segment from shared object"),
    RuntimeError("can't start new thread"),
    disguised(),
]


@pytest.mark.parametrize(
    ("error", "code"),
    [*((error, 3) for error in SHORT_MEMORY), (ImportError("no flint"), 4), (RuntimeError(), 4)],
    ids=repr,
)
def test_in_a_command_and_in_a_sweep(cli, monkeypatch, tmp_path, error, code):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("cacsym.certificate.Certificate.__init__", fail)
    monkeypatch.setattr("cacsym.sweep.processes.Processes.run", lambda _, job: perform(job))
    (manifest := tmp_path / "m.toml").write_text("[[set]]\nrs = [1, 2, 2]")
    for result in (cli("certify", "1,2,2"), cli("build", manifest)):
        assert (result.code, "out of memory" in result.out + result.err) == (code, code == 3)
