"""A verified certificate as a report: its claim, the sections of its kind, lemmas and trust."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module

from cacsym.certificate import Certificate, kind_of
from cacsym.check import Lemma
from cacsym.kinds import KINDS, answer
from cacsym.kinds.summaries import has_exponentials, rounds_exponentials
from cacsym.report.document import STATUSES, Bullets, Drawn, Figure, Lemmas, Report, Section
from cacsym.report.kinds import ARB
from cacsym.report.wording import definitions, plainly
from cacsym.words import counted

FLINT = "FLINT's products of integer matrices, in python-flint."
_PARAMETERS = "The certificate holds couplings and biases, and the arrays have their exponentials."
_UNROUNDED = f"{_PARAMETERS} The claim is about those real numbers themselves: nothing was rounded."
_ROUNDED = (
    f"{_PARAMETERS} The checker rounded each to 53 bits, and the claim is about the rounded arrays."
)
_NUMPY = (
    "NumPy's float64: that each sum and product is rounded as IEEE 754 says, and that a product of "
    "matrices adds up each entry's terms, in any order."
)
#: For each status but `checked`: what a reader trusts, given the names of the lemmas.
_TRUSTED = {
    "lean": "Lean's kernel for {}, and that the checker means by each what its statement in Lean "
    "means. Lean was not run for this report.",
    "afp": "The AFP's proofs of {}, and that cacsym means by each name what the AFP means, which "
    "`cacsym crosscheck` tests. Isabelle was not run for this report.",
    "argued": "The proofs on paper of {}. No machine has checked those proofs.",
}


def outline(certificate: Certificate) -> Report:
    """The certificate's report, with the sentences that the checker derives, not the file's."""
    proof, document = certificate.proof, certificate.document
    name = kind_of(document)
    kind = import_module(f"cacsym.report.kinds.{name.replace('-', '_')}")
    claim = kind.claim(document)
    if rounds_exponentials(document):
        condition = f"{claim.condition}, with exponentials rounded"
        claim = claim._replace(condition=condition, meaning=[*claim.meaning, _ROUNDED])
    elif has_exponentials(document):
        claim = claim._replace(meaning=[*claim.meaning, _UNROUNDED])
    findings = [kind.findings(document, proof.errors)] if hasattr(kind, "findings") else []
    lemmas = [
        lemma._replace(parts=(_quoted(plainly(lemma), claim.expression),)) for lemma in proof.lemmas
    ]
    return Report(
        claim.title or KINDS[name].title,
        answer(document).words,
        _quoted(proof.statement, claim.expression),
        claim,
        [*findings, *kind.sections(document)],
        _proof(lemmas),
        _trust(lemmas, getattr(kind, "TRUSTED", [])),
    )


def _quoted(sentence: str, expression: str) -> str:
    """Marks a user's expression as code, so that it is not typeset. A plain number needs no mark.

    >>> _quoted("Within 1/2 of 2*x, on [0,1].", "2*x")
    'Within 1/2 of `2*x`, on [0,1].'
    """
    if re.fullmatch(r"[\d./]*", expression):
        return sentence
    return re.sub(rf"(?<!\S){re.escape(expression)}(?=[,.;:]?(\s|$))", r"`\g<0>`", sentence)


def _proof(lemmas: Sequence[Lemma]) -> Section:
    def graph() -> Iterator[Figure]:
        from cacsym.report.pictures.lemmas import draw_lemmas

        caption = "Each arrow leads from a lemma to one that uses it in cacsym's argument."
        yield Figure([draw_lemmas(lemmas)], caption)

    tally = Counter(lemma.status for lemma in lemmas)
    statuses = "; ".join(f"{tally[s]} `{s}` ({means})" for s, means in STATUSES.items() if tally[s])
    opening = f"The argument has {counted(len(lemmas), 'lemma')}: {statuses}."
    if any(lemma.theory for lemma in lemmas):
        opening += (
            " Those with an AFP theory bear the AFP's names, but the wording is cacsym's. So is "
            "the account of which lemma uses which: the AFP's own proofs may use others."
        )
    terms = definitions(lemma.statement for lemma in lemmas)
    return Section(
        "The proof", [opening, Drawn(graph), *[Bullets(terms)] * bool(terms), Lemmas(lemmas)]
    )


def _trust(lemmas: Sequence[Lemma], by_this_kind: Sequence[str]) -> Section:
    trusted = ["The checker, `cacsym.check`, and Python with its standard library.", *by_this_kind]
    if any(lemma.name in ("purity_at_weights", "features_are_independent") for lemma in lemmas):
        trusted.append(ARB)
    if any(lemma.name in ("relations_hold", "edge_ranks", "tensors_are_equal") for lemma in lemmas):
        trusted.append(FLINT)
    if any(lemma.name == "float_balls" for lemma in lemmas):
        trusted += [ARB] * (ARB not in trusted) + [_NUMPY]
    for status, sentence in _TRUSTED.items():
        if names := dict.fromkeys(f"`{lemma.name}`" for lemma in lemmas if lemma.status == status):
            trusted.append(sentence.format(", ".join(names)))
    closing = (
        "The prover is not trusted: the checker uses none of its code. Whatever is marked as an "
        "illustration was computed for this report, and the claim does not rest on it. A report "
        "can be edited, so run `cacsym verify` on the certificate to be sure."
    )
    return Section("What is trusted", [Bullets(trusted), closing])
