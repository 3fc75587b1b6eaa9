"""`cacsym crosscheck`."""

import json
from typing import Annotated

from typer import Argument, Exit, Option

from cacsym.cli.progress import working
from cacsym.cli.summaries import JUnit, SummaryFile, write_summaries


def crosscheck(
    paths: Annotated[
        list[str] | None, Argument(metavar="[PATH...]", help="Certificates, or folders of them.")
    ] = None,
    afp: Annotated[
        str | None,
        Option("--afp", metavar="DIR", help="An AFP root, its thys folder, or thys/Deep_Learning."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print every finding as JSON.")] = False,
    junit: JUnit = None,
    summary: SummaryFile = None,
) -> None:
    """Hold certificates and definitions against the AFP entry.

    It compares the statements that certificates cite, and the values of the entry's defining
    equations. It needs only the theory files, not Isabelle. Without --afp it uses a record of one
    AFP commit. The exit code is 1 if anything differs.

    \b
    Example:
      cacsym crosscheck certificates
    """
    from cacsym.afp import crosscheck

    with working("Comparing with the AFP"):
        result = crosscheck(*paths or [], afp=afp)
    if as_json:
        findings = [finding._asdict() for finding in result.findings]
        print(json.dumps({"source": result.source, "findings": findings}, indent=2))
    else:
        print(result)
    write_summaries("cacsym crosscheck", result.findings, junit, summary, result.source)
    raise Exit(result.exit_code)
