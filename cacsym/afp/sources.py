"""The two things that can speak for the AFP: its theory files, and a record of their answers."""

import json
import sys
from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path

from cacsym.afp.entry import LOCALE, MAIN_THEORY, Entry
from cacsym.afp.evaluator import Evaluator
from cacsym.afp.probes import BUILT_IN, Batch, Case, case_batch, general_batch, seeded
from cacsym.afp.statements import Statement, read_statements
from cacsym.afp.theories import Scope
from cacsym.afp.tokens import term_tokens
from cacsym.afp.values import Closure, Plain

RECORD = Path(__file__).with_name("record.json")

#: Where probes are read: at the end of the entry, inside its locale.
_END = Scope(MAIN_THEORY, LOCALE, sys.maxsize)


class Theories:
    """The entry's theory files, whose equations are evaluated to answer each probe."""

    def __init__(self, entry: Entry, directory: str) -> None:
        self.description = f"Compared with the theory files in {directory}."
        self.statements, self.holes = read_statements(entry), entry.holes
        self._entry = entry

    def answers(self, batch: Batch) -> Callable[[str], Plain]:
        """A function that gives the value of each of the batch's terms."""
        evaluator = Evaluator(self._entry, batch.parameters)
        return lambda term: evaluator.evaluate(term, _END, {"w": Closure(1, seeded)})

    def definitions_behind(self, term: str) -> set[str]:
        """The definitions that a term's value depends on."""
        named = self._entry.meant_by(term_tokens(term), _END)
        return {found.name for found in self._entry.with_dependencies(named)}


class Record:
    """What `record` wrote. It lacks most batches, and all dependencies between definitions."""

    def __init__(self) -> None:
        data = json.loads(RECORD.read_text("utf-8"))
        self.description = (
            f"No AFP was read: compared with the record of {data['origin']}. "
            "Use --afp DIR to compare with theory files."
        )
        self.statements = [Statement(subject, *row) for subject, row in data["statements"].items()]
        self.holes: list[str] = data["holes"]
        self._values: dict[str, dict[str, Plain]] = data["values"]

    def answers(self, batch: Batch) -> Callable[[str], Plain] | None:
        values = self._values.get(batch.name)
        return None if values is None else lambda term: values.get(term, "not in the record")

    def definitions_behind(self, term: str) -> set[str]:
        return set()


Source = Theories | Record


def compact(value: Plain) -> str:
    """A short number as it is, and anything else as a digest."""
    if isinstance(value, str) and len(value) <= 50:
        return value
    return f"sha256:{sha256(json.dumps(value).encode()).hexdigest()[:32]}"


def record(source: Theories, origin: str, cases: Iterable[Case]) -> str:
    """The text of a record: the AFP's answers alone, for the built-in cases and these."""
    values = {}
    for batch in (general_batch(), *map(case_batch, dict.fromkeys((*BUILT_IN, *cases)))):
        answer = source.answers(batch)
        values[batch.name] = {probe.term: compact(answer(probe.term)) for probe in batch.probes}
    rows = ",\n".join(f"  {json.dumps(s[0])}: {json.dumps(s[1:])}" for s in source.statements)
    rest = json.dumps({"holes": source.holes, "values": values}, indent=1, ensure_ascii=False)
    return f'{{\n "origin": {json.dumps(origin)},\n "statements": {{\n{rows}\n }},{rest[1:]}\n'
