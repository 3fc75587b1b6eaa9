"""`cacsym verify`."""

import os
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Exit, Option

from cacsym.cli.progress import doing, say, working
from cacsym.cli.summaries import JUnit, SummaryFile, write_summaries
from cacsym.errors import InputError


def verify(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Certificates, or folders of them.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print the verdicts as JSON.")] = False,
    formal: Annotated[
        bool, Option("--formal", help="Also run the checker that is proved in Lean.")
    ] = False,
    allow_uncovered: Annotated[
        bool,
        Option("--allow-uncovered", help="With --formal, accept claims that it lacks."),
    ] = False,
    junit: JUnit = None,
    summary: SummaryFile = None,
) -> None:
    """Check certificates with the independent checker.

    In a folder, files of networks and weights are left out.

    The exit code is 0 if all are verified, 1 if one is rejected, 2 if one is unreadable, and 3 if
    one is past a limit. With --formal, a refusal by either checker is 1, and a claim that the
    formal checker does not cover is 3. The first run builds that checker, and needs Lean 4.

    \b
    Example:
      cacsym verify certificates
    """
    from cacsym import check

    if formal:
        from cacsym.formal import render, verify_formally

        with working("Building the formal checker"):
            verify_formally(progress=say)
            both = [found for file in _in_turn(paths) for found in verify_formally(file)]
        print(render(both, as_json))
        verdicts = [verdict.overall(allow_uncovered) for verdict in both]
    elif allow_uncovered:
        raise InputError("--allow-uncovered needs --formal")
    else:
        with working("Verifying"):
            verdicts = [found for file in _in_turn(paths) for found in check.verify(file)]
        print(check.render(verdicts, as_json))
    write_summaries("cacsym verify", verdicts, junit, summary)
    raise Exit(check.exit_code(verdicts))


def _in_turn(paths: list[str]) -> Iterator[str]:
    from cacsym.folders import certificates_in

    files = certificates_in(
        paths, lambda file: say(f"cacsym: left out {file!r}: not a certificate")
    )
    for done, file in enumerate(files):
        place = f"{done + 1:,} of {len(files):,}"
        doing(f"Verifying {place}: {os.path.basename(file)}", done, len(files))
        yield file
