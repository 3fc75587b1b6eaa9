"""Results for a CI system: JUnit XML and a Markdown summary. Users' text stays text in both."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from cacsym.cli.options import write
from cacsym.words import printable

JUnit = Annotated[
    str | None, Option("--junit", metavar="FILE", help="Also write the results as JUnit XML.")
]
SummaryFile = Annotated[
    str | None, Option("--summary", metavar="FILE", help="Also write a summary in Markdown.")
]

#: What was looked at, the verdict, and the reason for it.
Result = tuple[str, str, str]

#: GitHub drops a job summary that passes 1 MiB.
MAX_ROWS = 300
MAX_CELL = 500

_PASSED = ("verified", "agrees")
#: JUnit's element for each other verdict; one that is not listed is an `error`.
_ELEMENTS = {
    "rejected": "failure",
    "differs": "failure",
    "too-large": "skipped",
    "not-recorded": "skipped",
    "no-counterpart": "skipped",
}


def write_summaries(
    title: str, results: Sequence[Result], junit: str | None, summary: str | None, note: str = ""
) -> None:
    """Write whichever of the two files is asked for."""
    for path, form in ((junit, junit_xml), (summary, markdown)):
        if path is not None:
            write(form(title, results, note), path)


def junit_xml(title: str, results: Sequence[Result], note: str = "") -> str:
    """One suite, with a test case for each result."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    count = Counter(_element(verdict) for _, verdict, _ in results)
    totals = {
        "name": title,
        "tests": str(len(results)),
        "failures": str(count["failure"]),
        "errors": str(count["error"]),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(count["skipped"]))
    for name, verdict, reason in results:
        case = SubElement(suite, "testcase", classname=title, name=printable(name))
        element = _element(verdict)
        details = {} if verdict in _PASSED else {"type": verdict, "message": printable(reason)}
        SubElement(case, element, details).text = printable(reason)
    if note:
        SubElement(suite, "system-out").text = printable(note)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def markdown(title: str, results: Sequence[Result], note: str = "") -> str:
    """A heading with the counts, then a table with the failures first."""
    count = Counter(verdict for _, verdict, _ in results)
    order = ("failure", "error", "skipped", "system-out")
    rows = sorted(results, key=lambda result: order.index(_element(result[1])))
    lines = [f"## {title}: {', '.join(f'{n} {verdict}' for verdict, n in count.items())}", ""]
    if note:
        lines += [_escape(note), ""]
    lines += ["| Subject | Verdict | Reason |", "|---|---|---|"]
    lines += [f"| {' | '.join(map(_escape, row))} |" for row in rows[:MAX_ROWS]]
    if len(rows) > MAX_ROWS:
        lines += ["", f"{len(rows) - MAX_ROWS} more are not listed."]
    return "\n".join(lines) + "\n"


def _element(verdict: str) -> str:
    return "system-out" if verdict in _PASSED else _ELEMENTS.get(verdict, "error")


def _escape(text: str) -> str:
    text = printable(text)
    text = text if len(text) <= MAX_CELL else text[:MAX_CELL] + "..."
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)
