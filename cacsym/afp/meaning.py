"""Meaning: do the AFP's definitions have the values that cacsym gives the same names?"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from cacsym.afp.findings import Finding
from cacsym.afp.probes import Batch, Probe, plain
from cacsym.afp.sources import Source, compact
from cacsym.afp.values import NoValue, Plain
from cacsym.errors import InputError, LimitError


class BatchResult(NamedTuple):
    """One batch: the AFP's answers by term, and the first failure if there was one."""

    answers: dict[str, Plain]
    failure: Finding | None


class Meaning:
    """Runs batches of probes, and keeps the first failure of each definition."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._places = {s.subject: s.place for s in source.statements}
        self._outcomes: dict[str, BatchResult] = {}
        self._compared: Counter[str] = Counter()
        self._failures: dict[str, Finding] = {}
        self._past_limit: Finding | None = None  # ends all evaluation, so a loop is paid for once

    def run(self, batch: Batch) -> BatchResult | None:
        """Compare one batch. None means that the source has no answers for it."""
        if batch.name not in self._outcomes:
            if (answer := self._source.answers(batch)) is None:
                return None
            answers: dict[str, Plain] = {}
            failures = [self._compare(batch, probe, answer, answers) for probe in batch.probes]
            self._outcomes[batch.name] = BatchResult(answers, next(filter(None, failures), None))
        return self._outcomes[batch.name]

    def findings(self) -> list[Finding]:
        """One for each definition that was tried: failures first, and causes before effects."""
        agreed = [
            self._finding(name, "agrees", f"{count} values compared")
            for name, count in self._compared.items()
            if name not in self._failures
        ]
        return [*self._failures.values(), *agreed]

    def _compare(
        self, batch: Batch, probe: Probe, answer: Callable[[str], Plain], answers: dict[str, Plain]
    ) -> Finding | None:
        """Add the AFP's answer to `answers`. Return a finding unless it is cacsym's too."""
        if self._past_limit:
            return self._past_limit
        self._compared[probe.definition] += 1
        asked = _clip(probe.term) + (f" at {_clip(batch.name)}" if batch.parameters else "")
        try:
            theirs = answers[probe.term] = answer(probe.term)
        except NoValue as error:
            verdict, reason = "differs", f"a different value: {asked} has none in the AFP: {error}"
        except InputError as error:
            verdict, reason = "unreadable", f"cannot evaluate {asked}: {error}"
        except LimitError as error:
            verdict, reason = "over-limit", f"{asked}: {error}; nothing was evaluated after it"
        else:
            if theirs in (mine := plain(probe.answer), compact(mine)):
                return None
            verdict, reason = "differs", f"a different value: {asked}{_difference(theirs, mine)}"
        behind = self._source.definitions_behind(probe.term) - {probe.definition}
        if cause := next((name for name in self._failures if name in behind), None):
            reason += f" (this uses {cause}, which fails already)"
        failure = self._finding(probe.definition, verdict, reason)
        self._failures.setdefault(probe.definition, failure)
        if verdict == "over-limit":
            self._past_limit = failure
        return failure

    def _finding(self, name: str, verdict: str, reason: str) -> Finding:
        place = self._places.get(f"definition {name}")
        return Finding(f"value of {name}", verdict, f"{place}: {reason}" if place else reason)


def _difference(theirs: Plain, mine: Plain) -> str:
    """The first entry at which two values differ."""
    path = ""
    while isinstance(theirs, list) and isinstance(mine, list) and len(theirs) == len(mine):
        pairs: list[tuple[Plain, Plain]] = list(zip(theirs, mine, strict=True))
        index = next(i for i, (a, b) in enumerate(pairs) if a != b)
        path, (theirs, mine) = f"{path}[{index}]", pairs[index]
    if isinstance(theirs, str) and theirs.startswith("sha256:"):
        mine = compact(mine)
    sides = [_clip(v) if isinstance(v, str) else f"a list of {len(v)}" for v in (theirs, mine)]
    return f"{f', entry {path},' if path else ''} is {sides[0]} in the AFP and {sides[1]} in cacsym"


def _clip(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
