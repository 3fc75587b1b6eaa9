"""Format version 2, which verifies for good.

It is version 3 without sparse weights and without the later lemmas, so the same readers and rules
serve.
"""

from collections.abc import Sequence

from cacsym.check.read.fields import Field
from cacsym.check.values.facts import Fact
from cacsym.check.wording import lemmas as wording
from cacsym.check.wording.lemmas import Lemma, catalogue


def lemmas(certificate: Field, derivation: Sequence[Fact]) -> Sequence[Lemma]:
    """The lemmas that a version 2 file lists for this derivation. Later features are refused."""
    evidence = certificate["evidence"]
    lists = [evidence[key] for key in ("weights", "shallow") if key in evidence]
    if "other" in evidence:
        lists.append(evidence["other"]["weights"])
    for matrices in lists:
        for matrix in matrices.items():
            if "nonzeros" in matrix:
                matrix.reject("version 2 has no sparse weights")
    for fact in derivation:
        if fact.lemma not in catalogue("version-2")["lemmas"]:
            certificate["version"].reject(f"version 2 has no lemma {fact.lemma}")
    return wording.lemmas(derivation)
