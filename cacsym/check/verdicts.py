"""Files and folders in, verdicts and an exit code out."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, NoReturn

from cacsym.check.core.documents import read_text
from cacsym.check.core.envelope import check_text
from cacsym.check.core.refusals import Refusal, Unreadable

PathLike = str | os.PathLike[str]

#: In order of precedence.
_EXIT_CODES = {"fault": 4, "rejected": 1, "unreadable": 2, "over-limit": 3, "verified": 0}
_STATUSES = {
    "checked": "checked here",
    "afp": "proved in the AFP",
    "lean": "proved in Lean",
    "argued": "argued on paper",
}


class Verdict(NamedTuple):
    """For a verified file, `reason` says what was proved and what that rests on."""

    path: str
    verdict: str
    reason: str


def verify(*paths: PathLike) -> list[Verdict]:
    """One verdict for each file named, and for each `.json` file below each folder named."""
    return list(map(itemgetter(0), examine(*paths)))


def examine(*paths: PathLike) -> Iterator[tuple[Verdict, str | None]]:
    """As `verify`, with the text that each verdict is about, if there is one."""
    for path in paths:
        try:
            yield from map(_examine_file, certificate_files(path))
        except Unreadable as refusal:
            yield Verdict(os.fspath(path), refusal.verdict, str(refusal)), None


def certificate_files(path: PathLike) -> list[str]:
    """The file itself, or the `.json` files below a folder, which must have one."""
    if not os.path.isdir(path):
        return [os.fspath(path)]
    found: list[str] = []
    visited: set[str] = set()
    for folder, below, names in os.walk(path, onerror=_cannot_list, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            below.clear()
        else:
            visited.add(real)
            below.sort()
            found += [os.path.join(folder, n) for n in names if n.lower().endswith(".json")]
    if not found:
        raise Unreadable("no certificate (*.json) in this folder")
    return sorted(found)


def _cannot_list(error: OSError) -> NoReturn:
    raise Unreadable(f"cannot list the folder {error.filename!r}: {error.strerror}") from None


def _examine_file(path: str) -> tuple[Verdict, str | None]:
    text = None
    try:
        proof = check_text(text := read_text(path))
    except Refusal as refusal:
        return Verdict(path, refusal.verdict, str(refusal)), text
    except MemoryError:
        return Verdict(path, "over-limit", "out of memory; verify it on a larger machine"), None
    except Exception as error:  # a fault in the checker must not pass for a verdict on the claim
        return Verdict(path, "fault", f"a fault in cacsym: {error!r}"), None
    count = Counter(lemma.status for lemma in proof.lemmas)
    basis = ", ".join(f"{count[status]} {words}" for status, words in _STATUSES.items())
    return Verdict(path, "verified", f"{proof.statement} Lemmas relied on: {basis}."), text


def exit_code(verdicts: Iterable[Verdict]) -> int:
    """The gravest code among the verdicts. Having none is no success."""
    found = {verdict.verdict for verdict in verdicts}
    return next((code for name, code in _EXIT_CODES.items() if name in found), 2)


def render(verdicts: Sequence[Verdict], as_json: bool) -> str:
    if as_json:
        return json.dumps([verdict._asdict() for verdict in verdicts], indent=2)
    return "\n".join(
        f"{path if path.isprintable() else ascii(path)}: {verdict}: {reason}"
        for path, verdict, reason in verdicts
    )
