"""The independent checker. It imports nothing else of cacsym; docs/certificates.md specifies it.

To read it, start at `core/envelope.py`, take one file of `kinds/`, and follow `core/table.py` to a
folder of `arguments/`.
"""

from cacsym.check.core.documents import read_text
from cacsym.check.core.envelope import Proof, check_text, complete
from cacsym.check.core.lemmas import Lemma
from cacsym.check.core.refusals import OverLimit, Refusal, Rejected, Unreadable
from cacsym.check.core.spectra import Errors, Interval, Spectrum
from cacsym.check.verdicts import Verdict, certificate_files, examine, exit_code, render, verify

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
