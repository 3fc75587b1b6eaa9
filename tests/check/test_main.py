"""`python -m cacsym.check`."""

import errno
import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import Mock

import pytest

from cacsym.check import __main__, verdicts
from tests.support.forgery import changed
from tests.support.samples import TINY


@pytest.fixture
def main(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("true.json").write_text(json.dumps(TINY))
    Path("false.json").write_text(json.dumps(changed(TINY, "claim.rank_at_most", "1")))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["", *arguments])
        with pytest.raises(SystemExit) as stop:
            sys.exit(__main__.main())
        return stop.value.code, *capsys.readouterr()

    return run


def test_it_prints_what_the_command_does(main, cli):
    for arguments, code in (["true.json"], 0), (["true.json", "false.json", "--json"], 1):
        assert main(*arguments) == (code, cli("verify", *arguments).out, "")


def test_it_needs_a_path(main):
    assert main()[:2] == (2, "")


@pytest.mark.parametrize(
    ("number", "path", "code", "message"),
    [
        (errno.EPIPE, "true.json", 0, ""),
        (errno.EPIPE, "false.json", 1, ""),
        (errno.ENOSPC, "true.json", 2, "cacsym.check: output: It failed\n"),
    ],
)
def test_output_that_cannot_be_written(main, number, path, code, message):
    class Failing(io.BytesIO):
        def write(self, data):
            raise OSError(number, "It failed")

    with redirect_stdout(io.TextIOWrapper(Failing())) as stream:
        assert main(path) == (code, "", message)
    assert stream.closed


def test_a_name_that_the_terminal_cannot_show(main):
    Path("true.json").rename("é.json")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as stream:
        assert main("é.json")[0] == 0
    assert stream.buffer.getvalue().startswith(rb"\xe9.json: verified")
    with redirect_stdout(None):
        assert main("é.json")[0] == 0


def test_an_interruption_is_no_verdict(main, monkeypatch):
    monkeypatch.setattr(verdicts, "check_text", Mock(side_effect=KeyboardInterrupt))
    assert main("true.json") == (130, "", "")


def test_its_help(main):
    code, out, _ = main("--help")
    assert (code, " ".join(out.split())) == (
        0,
        "usage: python -m cacsym.check [-h] [--json] PATH [PATH ...] Verify certificates. "
        "positional arguments: PATH a certificate or a folder "
        "options: -h, --help show this help message and exit --json print the verdicts as JSON",
    )
