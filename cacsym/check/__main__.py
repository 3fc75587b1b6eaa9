"""`python -m cacsym.check PATH...`, which needs nothing installed."""

import argparse
import sys

from cacsym.check.verdicts import exit_code, render, verify


def main() -> int:
    parser = argparse.ArgumentParser("python -m cacsym.check", description="Verify certificates.")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a certificate or a folder")
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    arguments = parser.parse_args()
    verdicts = verify(*arguments.paths)
    print(render(verdicts, arguments.json))
    return exit_code(verdicts)


if __name__ == "__main__":
    sys.exit(main())
