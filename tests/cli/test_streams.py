"""What happens to output must not change a verdict, nor destroy an input."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CERTIFICATE = Path(__file__).parents[2] / "certificates" / "figure-2_shared.json"
VERIFIERS = [["cacsym", "verify"], ["cacsym.check"]]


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


@pytest.mark.parametrize(("rs", "code"), [("1,2,2", 0), ("1,2", 2)])
def test_standard_error_may_be_closed(rs, code):
    done = run(["cacsym", "certify", rs], stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    assert done.returncode == code


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        (Path(__file__).parents[1] / "data" / "bridge.json", "certify {} -o {}"),
        (Path(__file__).parents[2] / "examples" / "sawtooth-4.json", "pieces {} -o {}"),
        (CERTIFICATE, "verify {} --summary {}"),
    ],
)
def test_an_input_is_never_overwritten(cli, tmp_path, source, arguments):
    copy = shutil.copy(source, tmp_path)
    result = cli(*(word.format(copy) for word in arguments.split()))
    assert (result.code, Path(copy).read_bytes()) == (2, source.read_bytes())
    assert "overwrite" in result.err


def test_a_folder_is_no_name_for_a_file(cli, tmp_path):
    assert cli("certify", "1,2,2", "-o", f"{tmp_path}/new/").code == 2
    assert list(tmp_path.iterdir()) == []
