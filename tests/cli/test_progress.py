"""Progress, on a pseudo-terminal. A command is held up by its input, so no test needs a clock."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from cacsym.cli import progress

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

ROOT = Path(__file__).parents[2]
CERTIFICATE = ROOT / "certificates/bridge.json"
ERASED = "\x1b[2K"
PRELUDE = """
import ctypes, sys
from cacsym import cli
from cacsym.cli import progress
progress.DELAY = {delay}
def hold():  # as FLINT does, this keeps the GIL
    ctypes.PyDLL(None).read(0, ctypes.create_string_buffer(1), 1)
"""


class Terminal:
    def __init__(self, screen, command):
        self.screen, self.command, self.shown = screen, command, ""

    def wait_for(self, words):
        while words not in self.shown:
            self.shown += os.read(self.screen, 4096).decode(errors="replace")

    def release(self):
        os.write(self.command.stdin.fileno(), b"\n")

    def finish(self):
        """Standard output, and all that the terminal was sent."""
        with suppress(OSError):  # how Linux ends a terminal's output
            while sent := os.read(self.screen, 4096):
                self.shown += sent.decode(errors="replace")
        return self.command.communicate()[0], self.shown


@contextmanager
def on_a_terminal(program, delay=0):
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", PRELUDE.format(delay=delay) + program],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={"TERM": "xterm", "COLUMNS": "80", "PYTHONPATH": str(ROOT)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        text=True,
    ) as command:
        os.close(terminal)
        try:
            yield Terminal(screen, command)
        finally:
            command.kill()
            os.close(screen)


def test_progress_moves_while_the_gil_is_held_and_makes_way_for_a_message():
    program = """
with progress.working("First"):
    hold()
    progress.say("a warning")
    progress.doing("Second [bold]\\x1b[2J")
    hold()
print("rich" in sys.modules)
"""
    with on_a_terminal(program) as terminal:
        for words in ("First", "Second [bold]\\x1b[2J"):
            terminal.wait_for(words)
            terminal.release()
        out, shown = terminal.finish()
    assert out == "False\n"
    assert re.search(r"\d:\d\d:\d\d", shown)
    assert f"{ERASED}a warning\r\n" in shown
    assert shown.endswith(ERASED)


def test_a_quick_command_shows_nothing(cli):
    with on_a_terminal(f"cli.main(['verify', {str(CERTIFICATE)!r}])", delay=3600) as terminal:
        assert terminal.finish() == (cli("verify", CERTIFICATE).out, "")


@pytest.mark.parametrize(("kill", "number"), [("killpg", "SIGINT"), ("kill", "SIGKILL")])
def test_the_cursor_comes_back_however_the_command_ends(kill, number):
    with on_a_terminal("with progress.working('First'): input()") as terminal:
        terminal.wait_for("First")
        getattr(os, kill)(terminal.command.pid, getattr(signal, number))
        shown = terminal.finish()[1]
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")


@pytest.fixture
def stages(cli, monkeypatch, tmp_path):
    """What a command would have had drawn."""

    def run(*arguments):
        found = []
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        monkeypatch.setattr(progress._display, "start", lambda: found.append("start"))
        monkeypatch.setattr(progress._display, "show", lambda stage: found.append(stage.decode()))
        cli(*arguments)
        assert "start" in found
        return "".join(found)

    return run


TRAINED = ROOT / "tests/data/weights/trained-quad-tree-2x4.json"
SAWTOOTH = ROOT / "examples/sawtooth-4.json"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["certify", "1,2,2"], "Reading.*Searching.*Checking a proof"),
        (["rank", "1,2,2", "--rows", "0"], "Reading.*Searching.*Checking a proof"),
        (["precision", "1,2,2", "--bits", "8"], "Reading.*Searching.*Checking a proof"),
        (["polynomial", "1,2,2"], "Reading.*Deriving"),
        (["evaluate", TRAINED, "--on", "absent.json"], "Reading.*Evaluating"),
        (["flatten", "1,2,2", "-o", "-"], "Reading.*Flattening"),
        (["distance", TRAINED, TRAINED], "Reading.*Measuring.*Checking a proof"),
        (["approximate", "x", "--network", SAWTOOTH], "Reading.*Bounding.*Checking a proof"),
        (["pieces", SAWTOOTH], "Reading.*Finding.*Checking a proof"),
        (["verify", CERTIFICATE, "absent.json"], '1 of 2: bridge.json", 0, 2.*2 of 2: absent'),
        (["explain", CERTIFICATE], "Verifying.*Writing"),
        (["crosscheck", "--afp", "absent"], "Comparing"),
        (["export", "isabelle", CERTIFICATE, "-o", "theory"], "exporting"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_each_command_names_its_stages(stages, arguments, expected):
    assert re.search(expected, stages(*arguments), re.DOTALL)


def test_a_sweep_counts_its_sets_and_failures(stages, tmp_path):
    (tmp_path / "m.toml").write_text("[[set]]\nrs = [1, 2, [2, 3]]")
    assert "Checking: 2 of 2 sets done, 2 failed" in stages("build", "m.toml", "--check", "-j", 1)
