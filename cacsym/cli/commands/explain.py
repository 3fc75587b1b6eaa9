"""`cacsym explain`."""

from typing import Annotated, Literal

from typer import Argument, Option

import cacsym
from cacsym.cli.guard import OUTPUTS
from cacsym.cli.options import Output, write
from cacsym.cli.progress import doing, working
from cacsym.extensions import PICTURES, format_for

Format = Literal["text", "markdown", "html", "latex"]


def explain(
    certificate: Annotated[str, Argument(metavar="CERTIFICATE", help="A certificate of any kind.")],
    format: Annotated[
        Format | None,
        Option("--format", help="If not given: by the extension of -o, or else text."),
    ] = None,
    report_file: Output = None,
) -> None:
    """Verify a certificate, then present its proof for a person.

    The HTML form is one file that works offline, with formulas and pictures. The LaTeX form is a
    theorem and its proof, for a paper. With -o FILE.pdf, .svg or .png, only the plot is written. A
    certificate that does not verify is refused, with the exit code that `verify` gives it.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym explain figure-2.json -o figure-2.html
    """
    chosen = format_for(report_file, OUTPUTS["report_file"], format)
    with working("Verifying"):
        verified = cacsym.Certificate.load(certificate)
        doing("Writing the report")
        if report_file is not None and chosen in PICTURES:
            from cacsym.report import save_plot

            save_plot(verified, report_file)
            return
        text = cacsym.explain(verified, chosen)
    write(text, report_file)
