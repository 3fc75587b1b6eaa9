"""`cacsym explain`."""

import os
from typing import Annotated, Literal

from typer import Argument, Option

import cacsym
from cacsym.cli.options import Output, write
from cacsym.cli.progress import doing, working

Format = Literal["text", "markdown", "html", "latex"]
_BY_EXTENSION: dict[str, Format] = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".tex": "latex",
}


def explain(
    certificate: Annotated[str, Argument(metavar="CERTIFICATE", help="A certificate of any kind.")],
    format: Annotated[
        Format | None,
        Option("--format", help="If not given: by the extension of -o, or else text."),
    ] = None,
    output: Output = None,
) -> None:
    """Verify a certificate, then present its proof for a person.

    The HTML form is one file that works offline, with formulas and pictures. The LaTeX form is a
    theorem and its proof, for a paper. A certificate that does not verify is refused, with the exit
    code that `verify` gives it.

    \b
    Example:
      cacsym certify 2,3,2,2 -o figure-2.json
      cacsym explain figure-2.json -o figure-2.html
    """
    extension = os.path.splitext(output or "")[1].lower()
    with working("Verifying"):
        verified = cacsym.Certificate.load(certificate)
        doing("Writing the report")
        text = cacsym.explain(verified, format or _BY_EXTENSION.get(extension, "text"))
    write(text, output)
