"""The two checkers must give one verdict, but for rules of form that no claim depends on."""

import re

from tests.check.literal import is_true
from tests.feedforward.forgery import verdict, with_lemmas

#: What only the Python checker refuses. docs/formal.md lists the same.
FORM = re.compile("NOTHING")


def assert_agreement(lean, certificates):
    """Returns those that are proved. The lemmas are mended first: Lean does not read them."""
    proved, differences = [], []
    for certificate, formal in zip(certificates, lean(*certificates), strict=True):
        python = verdict(with_lemmas(certificate | {"version": 2}))
        if formal.startswith("proved: "):
            proved.append(certificate)
            if not python.startswith("verified: ") and not (
                FORM.search(python) and is_true(certificate)
            ):
                differences.append((python, formal))
        elif python.startswith("verified: "):
            differences.append((python, formal))
    assert not differences, "\n".join(map(str, differences))
    return proved
