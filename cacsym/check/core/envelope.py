"""From text to proof, in three stages: read, derive, word. `_prove` is the only path to success."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cacsym.check.core import version_1, version_2
from cacsym.check.core.documents import parse
from cacsym.check.core.facts import Fact, derivation
from cacsym.check.core.fields import NUMBER, Field, brief
from cacsym.check.core.lemmas import Lemma, list_lemmas
from cacsym.check.core.meter import metering
from cacsym.check.core.refusals import Unreadable
from cacsym.check.core.spectra import Errors
from cacsym.check.core.table import stages_for

VERSION = 3
_FIELDS = ("format", "version", "kind", "parameters", "claim", "evidence")


class Proof(NamedTuple):
    """What a certificate proves, and how."""

    statement: str
    lemmas: tuple[Lemma, ...]  #: the derivation, in the current wording whatever the file's version
    work: int  #: what checking it cost, at the prices in `prices`
    errors: Errors = Errors()  #: the enclosures behind a claim within an error


def check_text(text: str) -> Proof:
    """Verify one certificate, or raise a `Refusal`."""
    certificate = parse(text)
    version = _version(certificate, 1, 2, VERSION)
    listed = certificate.only(*_FIELDS, "lemmas")["lemmas"]
    proof, facts = _prove(certificate)
    if version == 1:
        _require_lemmas(listed, version_1.lemmas(certificate, facts))
    elif version == 2:
        version_2.refuse_additions(certificate, proof.lemmas)
        _require_lemmas(listed, version_2.lemmas(proof.lemmas))
    else:
        _require_lemmas(listed, proof.lemmas)
    return proof


def complete(text: str) -> Proof:
    """Verify a prover's certificate that has no `lemmas` yet. The proof has those to put in."""
    certificate = parse(text)
    _version(certificate, VERSION)
    return _prove(certificate.only(*_FIELDS))[0]


def _prove(certificate: Field) -> tuple[Proof, list[Fact]]:
    certificate["format"].equals("cacsym-certificate")
    stages = stages_for(certificate)
    values, budget = stages.read(certificate)
    with metering(budget) as meter:
        try:
            result = stages.derive(values)
        except ImportError as error:  # all else that a rule imports is in the standard library
            if error.name == "numpy":
                raise Unreadable(
                    "evidence: this is checked in float64; install NumPy and python-flint to "
                    "verify it"
                ) from None
            raise Unreadable(
                "evidence: this is checked with Arb; install python-flint to verify it"
            ) from None
    wording = stages.word(values, result)
    certificate["claim"].equals(wording.claim)
    for key, description in wording.described.items():
        certificate["evidence"][key].equals(description)
    facts = derivation(wording.conclusions)
    statement = " ".join(wording.sentences)
    return Proof(statement, list_lemmas(facts), meter.spent, _errors(facts)), facts


def _errors(facts: Sequence[Fact]) -> Errors:
    found = [fact.found for fact in facts if isinstance(fact.found, Errors)]
    spectrum = next((each.spectrum for each in found if each.spectrum), None)
    inverse_purity = next((each.inverse_purity for each in found if each.inverse_purity), None)
    return Errors(spectrum, inverse_purity, next((each.edges for each in found if each.edges), ()))


def _version(certificate: Field, *known: int) -> int:
    data = certificate.data
    if not isinstance(data, dict) or "version" not in data:
        raise Unreadable('not a cacsym certificate: expected an object with the field "version"')
    version = data["version"]
    if type(version) is not int or version not in known:
        versions = " or ".join(map(str, known))
        raise Unreadable(f"version: this release reads version {versions}, found {brief(version)}")
    return version


def _require_lemmas(listed: Field, expected: Sequence[Lemma]) -> None:
    names = {name for entry in listed.items() if isinstance(name := entry["name"].data, str)}
    for lemma in expected:
        if lemma.name not in names:
            listed.reject(f"the lemma {lemma.name} is missing")
    for entry, lemma in zip(listed.items(len(expected)), expected, strict=True):
        fields = lemma.to_json()
        if entry.data == fields:  # or else a number may still be the same in another spelling
            continue
        entry.only(*fields)
        del fields["statement"]
        for key, value in fields.items():
            entry[key].equals(value)
        _require_statement(entry["statement"], lemma)


def _require_statement(statement: Field, lemma: Lemma) -> None:
    """Read it from left to right. Words must be the lemma's, and numbers must have its values."""
    rest = statement.text()
    for part in lemma.parts:
        if not isinstance(part, str) and (number := re.match(NUMBER, rest[:5000])):
            Field(number[0], statement.parent, statement.key).equals(part)
            rest = rest[number.end() :]
        elif isinstance(part, str) and rest.startswith(part):
            rest = rest[len(part) :]
        else:
            statement.reject(f"expected {brief(str(part))}, found {brief(rest)}")
    if rest:
        statement.reject(f"unexpected text {brief(rest)}")
