"""What happens to output must not change a verdict."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cacsym.cli.streams import reopen

CERTIFICATE = Path(__file__).parents[2] / "certificates" / "figure-2_shared.json"
VERIFIERS = [["cacsym", "verify"], ["cacsym.check"]]
posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals and descriptors")


def run(arguments, **streams):
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], **streams)


@pytest.mark.parametrize("command", VERIFIERS)
def test_a_reader_that_left_does_not_change_the_verdict(command):
    reading, writing = os.pipe()
    os.close(reading)
    done = run([*command, CERTIFICATE], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", VERIFIERS)
def test_a_full_disk_is_one_line(command):
    with open("/dev/full", "w") as full:
        done = run([*command, CERTIFICATE], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@posix
@pytest.mark.parametrize(("rs", "code"), [("1,2,2", 0), ("1,2", 2)])
def test_standard_error_may_be_closed(rs, code):
    done = run(["cacsym", "certify", rs], stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    assert done.returncode == code


def test_windows_calls_a_closed_pipe_invalid(monkeypatch, tmp_path):
    def invalid(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe, open(tmp_path / "file", "w") as file:
        to_pipe, to_file = reopen(pipe, quiet=False), reopen(file, quiet=False)
        with monkeypatch.context() as patch:
            patch.setattr(os, "write", invalid)
            print("unread", file=to_pipe)
            with pytest.raises(OSError, match="Invalid"):
                print("lost", file=to_file)
            to_file.close()


def test_a_pipe_gets_the_bytes_of_a_file(tmp_path):
    (manifest := tmp_path / "m.toml").write_text("[[set]]\nname = 'a'\nrs = [1, 2, 2]")
    table = run(["cacsym", "build", manifest, "--csv", "-"], capture_output=True).stdout
    assert table.count(b"\r\n") == table.count(b"\r") == table.count(b"\n") == 2
    certificate = run(["cacsym", "certify", "1,2,2", "-o", "-"], capture_output=True).stdout
    assert certificate == (tmp_path / "a.json").read_bytes()


@posix
def test_a_name_that_the_terminal_cannot_encode(tmp_path):
    screen, terminal = os.openpty()
    arguments = ["cacsym", "verify", shutil.copy(CERTIFICATE, tmp_path / "\u6df1.json")]
    done = run(arguments, stdout=terminal, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert done.returncode == 0
        assert b"\\u6df1.json: verified" in shown.read(4096)


def test_a_folder_is_no_name_for_a_file(cli, tmp_path):
    assert cli("certify", "1,2,2", "-o", f"{tmp_path}/new/").code == 2
    assert list(tmp_path.iterdir()) == []
