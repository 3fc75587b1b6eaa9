"""`python -m cacsym.afp DIR ORIGIN [PATH...]` rewrites the record that ships with cacsym."""

import argparse

from cacsym.afp import sources
from cacsym.afp.comparison import read_certificates
from cacsym.afp.entry import read_entry
from cacsym.afp.instances import case_of
from cacsym.afp.values import NoValue
from cacsym.atomic import write_atomically
from cacsym.check import Refusal
from cacsym.errors import CacsymError


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m cacsym.afp", description="Record an AFP commit.")
    parser.add_argument("afp", metavar="DIR", help="a checkout of the AFP")
    parser.add_argument("origin", metavar="ORIGIN", help="its repository and commit")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="certificates to record as well")
    given = parser.parse_args(arguments)
    cases = []
    for path, certificate in read_certificates(given.paths):
        if isinstance(certificate, Refusal):
            parser.error(f"{path}: {certificate.verdict}: {certificate}")
        cases.append(case_of(certificate))
    try:
        theories = sources.Theories(read_entry(given.afp), given.afp)
        text = sources.record(theories, given.origin, filter(None, cases))
        write_atomically(sources.RECORD, text)
    except (CacsymError, NoValue) as error:
        parser.error(str(error))
    print(f"Wrote {sources.RECORD}")


if __name__ == "__main__":
    main()
