"""On what the formal checker covers, the two checkers must give one verdict."""

from hypothesis import given, settings

from tests.support.forgery import verdict, with_lemmas

_CIRCUIT = {"rs", "inputs", "network", "variables", "shared_weights", "y", "weights_sha256"}
_KINDS = "capacity", "rank", "precision", "tree-capacity", "edges"
_ADDED = {"rows", "against", "against_depth", "decomposition_sha256", "bits", "loss"}
_RULES = {"evaluation", "positivity", "flow", "contraction", "blocks", "none", "koszul", "prefixes"}
_RULES |= {"cut", "terms", "entries", "decomposition", "matrix", "live-cut", "live-terms", "edges"}


def examples(strategy, count):
    """Drawn at once, so that one run of the formal checker answers for all."""
    found = []

    @settings(max_examples=count)
    @given(strategy)
    def draw(example):
        found.append(example)

    draw()
    return found


def rules(evidence):
    """Those that it names, at any depth."""
    if isinstance(evidence, dict):
        return {evidence.get("rule")}.union(*map(rules, evidence.values())) - {None}
    return set().union(*map(rules, evidence)) if isinstance(evidence, list) else set()


def is_covered(certificate):
    """The table in docs/formal.md, for a certificate that is verified."""
    evidence = certificate["evidence"]
    if certificate["kind"] not in _KINDS or "written_out" in evidence:
        return False
    if any(
        array.keys() & {"bias", "coupling", "logistic"} for array in evidence.get("weights", ())
    ):
        return False
    subject = certificate["parameters"].keys() - _ADDED
    plain = subject <= _CIRCUIT or subject - {"weights_sha256"} == {"tensor_network"}
    return plain and rules(evidence) <= _RULES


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
