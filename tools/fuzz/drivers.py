"""What runs in the sandbox. To return is to accept the input, and a `CacsymError` refuses it."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any

import typer

from cacsym import check, cli
from cacsym.afp import probes
from cacsym.afp.entry import Entry, read_entry
from cacsym.afp.evaluator import Evaluator
from cacsym.afp.meaning import Meaning
from cacsym.afp.sources import Theories
from cacsym.afp.statements import compare_statements
from cacsym.afp.theories import Scope
from cacsym.afp.values import Undefined
from cacsym.errors import CacsymError, InputError, NoProofError
from cacsym.sweep.job import Job, perform
from cacsym.sweep.manifest import read_manifest

ROOT = Path(__file__).parents[2]
TOY = ROOT / "tests/afp/Toy.thy"

_SETS_FOLLOWED = 20


def _terminal() -> io.TextIOWrapper:
    """Unlike a `StringIO`, it refuses what UTF-8 cannot spell."""
    return io.TextIOWrapper(io.BytesIO(), "utf-8")


@cache
def _commands() -> Any:
    return typer.main.get_command(cli.app)


def cacsym(*arguments: str) -> None:
    """The command line, without the handler that would hide a traceback."""
    with redirect_stdout(_terminal()), redirect_stderr(io.StringIO()):
        try:
            _commands().main(arguments, "cacsym")
        except SystemExit as stop:
            if stop.code in (1, 2, 3):
                raise InputError(f"exit code {stop.code}") from None
            if stop.code:
                raise


def verify(path: str) -> None:
    [verdict] = check.verify(path)
    _terminal().write(check.render([verdict], as_json=False))
    if verdict.verdict == "fault":
        check.check_text(check.read_text(path))  # once more, for the traceback
        raise CacsymError(verdict.reason)
    if verdict.verdict != "verified":
        raise NoProofError(verdict.reason)


def manifest(path: str) -> None:
    """Read it, and take its first sets as far as `build --check` does."""
    for each in list(read_manifest(Path(path)).values())[:_SETS_FOLLOWED]:
        answer = perform(Job(each.kind, each.options, None, check_only=True))
        if answer.status == "fault":
            raise CacsymError(answer.message)
        if answer.message.startswith("out of memory"):
            raise MemoryError(answer.message)


def theories(folder: str) -> None:
    """What `crosscheck --afp` does, for one small model in place of all the built-in ones."""
    source = Theories(read_entry(folder), folder)
    meaning = Meaning(source)
    meaning.run(probes.case_batch(probes.Case((1, 2, 2))))
    for finding in (*compare_statements(source.statements, source.holes), *meaning.findings()):
        _terminal().write(finding.subject + finding.reason)


@cache
def _toy() -> Entry:
    return Entry({"Toy": TOY.read_text("utf-8")})


def term(path: str) -> None:
    text = Path(path).read_text("utf-8", "replace")
    with suppress(Undefined):  # which crosscheck reports as a finding
        Evaluator(_toy()).evaluate(text, Scope("Toy", "", sys.maxsize), {"x": 2, "y": (1, 2)})
        return
    raise NoProofError("the term has no value")
