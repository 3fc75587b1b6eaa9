"""The independent checker. It imports nothing else of cacsym; docs/certificates.md specifies it.

To read it, start at `envelope.py`, take one file of `kinds/`, and follow it into `rules/`.
"""

from cacsym.check.envelope import Proof, check_text, complete
from cacsym.check.read.documents import read_text
from cacsym.check.refusals import OverLimit, Refusal, Rejected, Unreadable
from cacsym.check.values.spectra import Errors, Interval, Spectrum
from cacsym.check.verdicts import Verdict, certificate_files, examine, exit_code, render, verify
from cacsym.check.wording.lemmas import Lemma

__all__ = [
    "Errors",
    "Interval",
    "Lemma",
    "OverLimit",
    "Proof",
    "Refusal",
    "Rejected",
    "Spectrum",
    "Unreadable",
    "Verdict",
    "certificate_files",
    "check_text",
    "complete",
    "examine",
    "exit_code",
    "read_text",
    "render",
    "verify",
]
