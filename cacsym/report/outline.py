"""A verified certificate as a report: its claim, the sections of its kind, lemmas and trust."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cacsym.certificate import Certificate, Json
from cacsym.report import circuits
from cacsym.report.claims import claim, quoted
from cacsym.report.document import (
    STATUSES,
    Bullets,
    Chain,
    Drawn,
    Figure,
    Lemma,
    Report,
    Section,
    counted,
)
from cacsym.report.polynomial import polynomial_section
from cacsym.report.witness import weights_section


def outline(certificate: Certificate) -> Report:
    data = certificate.data
    lemmas = [
        Lemma(**lemma | {"statement": quoted(lemma["statement"], data)}) for lemma in data["lemmas"]
    ]
    sections = [*_own_sections(data), _proof(lemmas), _trust(data, lemmas)]
    return Report(claim(data, certificate.statement), sections)


def _own_sections(data: Json) -> Iterator[Section]:
    if data["kind"] in ("approximation", "pieces"):
        from cacsym.report import feedforward

        yield from feedforward.sections(data)
        return
    circuit = circuits.Circuit(data)
    yield circuits.network_section(circuit)
    yield weights_section(circuit)
    if "polynomial" in circuit.evidence:
        yield polynomial_section(circuit)


def _proof(lemmas: Sequence[Lemma]) -> Section:
    def graph() -> Iterator[Figure]:
        from cacsym.report.pictures.lemmas import draw_lemmas

        yield Figure([draw_lemmas(lemmas)], "Each arrow leads from a lemma to one that uses it.")

    tally = Counter(lemma.status for lemma in lemmas)
    statuses = [f"{tally[s]} `{s}`: {meaning}." for s, meaning in STATUSES.items() if tally[s]]
    names = " Those with an AFP theory bear the AFP's names." * any(l.theory for l in lemmas)
    opening = f"The claim rests on {counted(len(lemmas), 'lemma')}.{names}"
    return Section("The proof", [opening, Bullets(statuses), Drawn(graph), Chain(lemmas)])


def _trust(data: Json, lemmas: Sequence[Lemma]) -> Section:
    def named(status: str) -> str:
        return ", ".join(f"`{lemma.name}`" for lemma in lemmas if lemma.status == status)

    trusted = ["The checker, `cacsym.check`, and Python with its standard library."]
    if data["kind"] == "approximation":
        trusted.append("Arb's ball arithmetic, in python-flint.")
    if named("afp"):
        trusted.append(
            f"The AFP's proofs of {named('afp')}, and that cacsym means by each name what the AFP "
            "means, which `cacsym crosscheck` tests. Isabelle was not run for this report."
        )
    if named("argued"):
        trusted.append(f"The proofs on paper of {named('argued')}. No machine has checked them.")
    return Section(
        "What is trusted",
        [
            Bullets(trusted),
            "The prover is not trusted: the checker shares no code with it. Whatever is marked as "
            "an illustration was computed for this report, and the claim does not rest on it. A "
            "report can be edited, so run `cacsym verify` on the certificate to be sure.",
        ],
    )
