"""The two checkers must give one verdict."""

from tests.feedforward.forgery import verdict, with_lemmas


def assert_agreement(lean, certificates):
    """Returns those that are proved. The lemmas are mended first: Lean does not read them."""
    proved, differences = [], []
    for certificate, formal in zip(certificates, lean(*certificates), strict=True):
        python = verdict(with_lemmas(certificate | {"version": 2}))
        if formal.startswith("proved: "):
            proved.append(certificate)
        if formal.startswith("proved: ") != python.startswith("verified: "):
            differences.append(f"{python}\n    but {formal}")
    assert not differences, "\n".join(differences)
    return proved
