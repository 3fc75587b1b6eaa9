"""`cacsym verify`."""

from typing import Annotated

from typer import Argument, Exit, Option

from cacsym.cli.summaries import JUnit, Summary, write_summaries


def verify(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Certificates, or folders of them.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print the verdicts as JSON.")] = False,
    junit: JUnit = None,
    summary: Summary = None,
) -> None:
    """Check certificates with the independent checker.

    The exit code is 0 if all are verified, 1 if one is rejected, 2 if one is unreadable, and 3 if
    one is past a limit.

    \b
    Example:
      cacsym verify certificates
    """
    from cacsym import check
    from cacsym.cli.options import working

    with working("Verifying"):
        verdicts = check.verify(*paths)
    print(check.render(verdicts, as_json))
    write_summaries("cacsym verify", verdicts, junit, summary)
    raise Exit(check.exit_code(verdicts))
