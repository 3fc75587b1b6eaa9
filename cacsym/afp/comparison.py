"""`crosscheck`: the statements, then the values, then each certificate."""

import os
from collections.abc import Iterator, Mapping, Sequence

from cacsym.afp.entry import read_entry
from cacsym.afp.findings import Crosscheck, Finding
from cacsym.afp.instances import Instance, case_of, instance_of, lemmas_beyond, what_is_beyond
from cacsym.afp.meaning import Meaning
from cacsym.afp.probes import BUILT_IN, case_batch, general_batch
from cacsym.afp.sources import Record, Source, Theories
from cacsym.afp.statements import compare_statements, known_statements
from cacsym.afp.values import Plain
from cacsym.atomic import FilePath
from cacsym.certificate import Certificate
from cacsym.check import Refusal, certificate_files
from cacsym.errors import CacsymError
from cacsym.folders import certificates_in
from cacsym.powers import Powers
from cacsym.words import counted


def crosscheck(*paths: FilePath, afp: FilePath | None = None) -> Crosscheck:
    """Hold cacsym's definitions, and these certificates or folders, against the AFP entry.

    `afp` is an AFP root, its `thys` folder or the entry's folder. Without it, a record of one AFP
    commit stands in. A difference is a finding, not an exception.

    >>> result = crosscheck()
    >>> result.exit_code, {finding.verdict for finding in result.findings}
    (0, {'agrees'})
    """
    source: Source = Record() if afp is None else Theories(read_entry(afp), os.fspath(afp))
    statements = list(compare_statements(source.statements, source.holes))
    meaning = Meaning(source)
    for batch in (general_batch(), *map(case_batch, BUILT_IN)):
        if meaning.run(batch) is None:
            raise CacsymError(f"the record lacks the built-in case {batch.name}; record it again")
    faults = [f for f in (*statements, *meaning.findings()) if f.verdict != "agrees"]
    certificates = [
        Finding(path, *_judge(found, faults, meaning))
        if isinstance(found, Certificate)
        else Finding(path, found.verdict, str(found))
        for path, found in read_certificates(paths)
    ]
    return Crosscheck(source.description, statements, meaning.findings(), certificates)


def read_certificates(paths: Sequence[FilePath]) -> Iterator[tuple[str, Certificate | Refusal]]:
    """Each file as a certificate if the checker verifies it, and the checker's refusal if not."""
    for path in certificates_in(paths):
        try:
            files = certificate_files(path)
        except Refusal as refusal:
            yield os.fspath(path), refusal
            continue
        for file in files:
            try:
                yield file, Certificate.load(file)
            except CacsymError as error:
                if not isinstance(error.__cause__, Refusal):
                    raise
                yield file, error.__cause__


def _judge(certificate: Certificate, faults: list[Finding], meaning: Meaning) -> tuple[str, str]:
    """The verdict on a verified certificate, and exactly what was compared for it."""
    cited = {lemma.name: lemma.theory for lemma in certificate.proof.lemmas if lemma.theory}
    if not cited:
        return "no-counterpart", what_is_beyond(certificate)
    for name, theory in cited.items():
        known = known_statements().get(f"lemma {name}")
        if known is None or known.theory != theory:
            return "differs", f"it cites {name} from {theory}, and no such lemma is known"
    case, instance = case_of(certificate), instance_of(certificate)
    outcome = None if case is None else meaning.run(case_batch(case))
    if fault := (outcome and outcome.failure) or next(iter(faults), None):
        return fault.verdict, f"it rests on the entry; see {fault.subject}"

    compared = f"compared its {counted(len(cited), 'AFP lemma')}"
    if instance is None:
        compared += " and the definitions at its rs" if outcome and case and case.is_small else ""
        return "no-counterpart", f"{compared}; {what_is_beyond(certificate)}"
    beyond = f"no AFP counterpart: {lemmas_beyond(certificate)}"
    if outcome is None:
        return "not-recorded", f"{compared} but no value, which needs --afp DIR; {beyond}"
    for name, own, theirs in _own_values(instance, outcome.answers):
        if own != theirs:
            return "differs", f"a different value: {name} is {theirs} in the AFP and {own} here"
    compared += ", r, N_half, weight_space_dim, the bound"
    if not instance.case.is_small:
        return "too-large", f"{compared}; too large to evaluate the tensors and p; {beyond}"
    return "agrees", f"{compared}, the tensors and p at the witness and seeded weights; {beyond}"


def _own_values(
    own: Instance, answers: Mapping[str, Plain]
) -> Iterator[tuple[str, object, object]]:
    """Each value that the certificate states, by name, and then the AFP's."""
    r, N_half = (int(str(answers[name])) for name in ("r", "N_half"))
    yield "r", own.r, r
    yield "N_half", own.N_half, N_half
    yield "weight_space_dim", own.weight_space_dim, int(str(answers["weight_space_dim"]))
    yield "the bound r^N_half", own.bound, Powers.of(r, N_half)
    if own.case.is_small:
        value = int(str(answers["polynomial_f witness_weights"]))
        yield "p at the witness", own.p_at_witness, value
