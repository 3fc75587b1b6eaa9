"""`python -m cacsym.check PATH...`, which needs python-flint only for the rules that use Arb."""

import argparse
import errno
import sys
from contextlib import suppress
from io import TextIOWrapper

from cacsym.check.verdicts import exit_code, render, verify


def main() -> int:
    parser = argparse.ArgumentParser("python -m cacsym.check", description="Verify certificates.")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a certificate or a folder")
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    arguments = parser.parse_args()
    try:
        verdicts = verify(*arguments.paths)
        return exit_code(verdicts) if _show(render(verdicts, arguments.json)) else 2
    except KeyboardInterrupt:
        return 130


def _show(text: str) -> bool:
    """Whether the text was written, as far as anyone was still reading."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        print(text, flush=True)
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again as it exits
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows's closed pipe
            print(f"cacsym.check: output: {error.strerror}", file=sys.stderr)
            return False
    return True


if __name__ == "__main__":
    sys.exit(main())
