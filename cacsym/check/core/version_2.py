"""Format version 2, which verifies for good.

It is version 3 without sparse or exponential weights and without the later lemmas, so the same
readers and rules serve.
"""

from collections.abc import Sequence

from cacsym.check.core.fields import Field
from cacsym.check.core.lemmas import Lemma, read_toml


def refuse_additions(certificate: Field, lemmas: Sequence[Lemma]) -> None:
    """A version 2 file has no sparse or exponential weights, no later lemma, and no lemma twice."""
    evidence = certificate["evidence"]
    lists = [evidence[key] for key in ("weights", "shallow") if key in evidence]
    if "other" in evidence:
        lists.append(evidence["other"]["weights"])
    for matrices in lists:
        for matrix in matrices.items():
            if "nonzeros" in matrix:
                matrix.reject("version 2 has no sparse weights")
            if any(form in matrix for form in ("bias", "coupling", "logistic")):
                matrix.reject("version 2 has no exponential weights")
    for lemma in lemmas:
        if lemma.label not in read_toml("version-2")["lemmas"]:
            certificate["version"].reject(f"version 2 has no lemma {lemma.label}")


def lemmas(current: Sequence[Lemma]) -> list[Lemma]:
    """As a version 2 file lists them: it knows no Lean proof of some that have one."""
    argued = read_toml("version-2")["argued"]
    return [x._replace(status="argued", theorem=None) if x.name in argued else x for x in current]
