"""Format version 1, which verifies for good.

Its parameters, claims and evidence are a part of version 3's, so the same readers and rules serve.
What differs is its list of lemmas, which has a fixed order and a wording of its own.
"""

from collections.abc import Sequence

from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.lemmas import Lemma, read_toml, worded


def lemmas(certificate: Field, derivation: Sequence[Fact]) -> list[Lemma]:
    """The lemmas that a version 1 file lists for this derivation. Later features are refused."""
    parameters = certificate["parameters"].only(*read_toml("version-1")["fields"]["parameters"])
    if "expression" in parameters and "step" in parameters["expression"].text():
        parameters["expression"].reject("version 1 has no function step")
    if "weights" in certificate["evidence"]:
        for matrix in certificate["evidence"]["weights"].items():
            matrix.only("denominator", "rows")
    frozen, facts = read_toml("version-1"), {fact.lemma: fact for fact in derivation}
    chain = frozen["chains"]["afp" if "witness_det" in facts else "other"]
    for name in facts.keys() - {*chain["listed"], *chain["left_out"]}:
        certificate["version"].reject(f"version 1 has no lemma {name}")
    names = [name for name in chain["listed"] if name in facts]
    return [
        worded(facts[name], frozen[name], [used for used in frozen[name]["uses"] if used in names])
        for name in names
    ]
