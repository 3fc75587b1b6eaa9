"""The independent checker. It imports nothing else of cacsym; docs/certificates.md specifies it."""

from cacsym.check.envelope import Proof, check_text
from cacsym.check.reading import OverLimit, Refusal, Rejected, Unreadable
from cacsym.check.verdicts import Verdict, certificate_files, exit_code, read_text, render, verify

__all__ = [
    "OverLimit",
    "Proof",
    "Refusal",
    "Rejected",
    "Unreadable",
    "Verdict",
    "certificate_files",
    "check_text",
    "exit_code",
    "read_text",
    "render",
    "verify",
]
