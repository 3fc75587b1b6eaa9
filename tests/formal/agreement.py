"""On what the formal checker covers, the two checkers must give one verdict."""

from tests.support.forgery import verdict, with_lemmas

_CIRCUIT = {"rs", "inputs", "network", "variables", "shared_weights", "y", "weights_sha256"}


def is_covered(certificate):
    """The table in docs/formal.md, for a certificate that is verified."""
    if certificate["kind"] not in ("capacity", "rank", "precision"):
        return False
    if certificate["evidence"].keys() & {"written_out", "stronger"}:
        return False
    given = certificate["evidence"].get("weights", ())
    if any(array.keys() & {"bias", "coupling", "logistic"} for array in given):
        return False
    subject = certificate["parameters"].keys() - {"rows", "against_depth", "bits", "loss"}
    lower, upper = (certificate["evidence"].get(key, {}).get("rule") for key in ("lower", "upper"))
    if subject - {"weights_sha256"} == {"tensor_network"}:
        rules = "cut", "terms", "contraction"
        return lower in ("flow", "contraction", "blocks", "none") and upper in rules
    rules = None, "cut", "terms", "entries", "evaluation"
    return (
        subject <= _CIRCUIT and lower in ("evaluation", "positivity", "blocks") and upper in rules
    )


def assert_agreement(lean, certificates):
    """Returns those that are proved. The lemmas are mended first: Lean does not read them."""
    proved, differences = [], []
    for certificate, formal in zip(certificates, lean(*certificates), strict=True):
        python = verdict(with_lemmas(certificate | {"version": 3}))
        if formal.startswith("proved: "):
            proved.append(certificate)
        expected = python.startswith("verified: ") and is_covered(certificate)
        if formal.startswith("proved: ") != expected:
            differences.append(f"{python}\n    but {formal}")
    assert not differences, "\n".join(differences)
    return proved
