"""A certificate that the checker has accepted. No prover hands out any other."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from cacsym import check, notebook
from cacsym.atomic import FilePath, write_atomically
from cacsym.certificate.codec import Document, decode, encode, read_claim
from cacsym.certificate.parts import Part
from cacsym.errors import CacsymError, InputError, LimitError, NoProofError
from cacsym.extensions import format_for
from cacsym.powers import Powers

_STAGES = logging.getLogger("cacsym")  #: the command line shows these as its progress
_ERRORS = {"rejected": NoProofError, "unreadable": InputError, "over-limit": LimitError}


class Claim(dict[str, Any]):
    """The `claim` object as the file spells it. Its attributes are the same fields as numbers.

    >>> from cacsym import certify
    >>> claim = certify([1, 8, 8, 8, 8, 8, 8, 8]).claim
    >>> claim["width_at_least"], claim.width_at_least.log2(), claim.width_at_least > 10**28
    ('8^32', 96.0, True)
    >>> int(claim.width_at_least)
    79228162514264337593543950336
    """

    _typed: Part

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._typed.__struct_fields__:
            raise AttributeError(f"this claim has no field {name!r}; it has {', '.join(self)}")
        return getattr(self._typed, name)


@dataclass(frozen=True, repr=False)
class Certificate:
    """A verified certificate: its text, and the checker's own sentence for what it proves."""

    text: str
    statement: str
    #: What the prover has to add, such as what stopped it. It is not in the file, and not verified.
    notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def data(self) -> dict[str, Any]:
        """A fresh copy of the JSON object."""
        data: dict[str, Any] = json.loads(self.text)
        return data

    @property
    def claim(self) -> Claim:
        """A fresh copy of the `claim` object."""
        claim = Claim(read_claim(self.text))
        claim._typed = self.document.claim
        return claim

    @cached_property
    def document(self) -> Document:
        """The parameters, the claim and the evidence, typed."""
        return decode(self.text)

    @cached_property
    def proof(self) -> check.Proof:
        """What the checker derives. This verifies a certificate that was made from any text."""
        try:
            return check.check_text(self.text)
        except check.Refusal as refusal:
            raise NoProofError(f"the certificate is {refusal.verdict}: {refusal}") from refusal

    @property
    def spectrum(self) -> check.Spectrum | None:
        """The checker's enclosures of singular values and errors, if the claim rests on any."""
        return self.proof.errors.spectrum

    @property
    def spectra(self) -> tuple[check.Spectrum, ...]:
        """The checker's enclosures for each entry of `claim.edges`, in a claim within an error."""
        return self.proof.errors.edges

    @classmethod
    def load(cls, path: FilePath) -> Certificate:
        """Read and verify a file."""
        try:
            text = check.read_text(path)
            return cls._accepted(text, check.check_text(text))
        except check.Refusal as refusal:
            message = f"{os.fspath(path)}: {refusal.verdict}: {refusal}"
            raise _ERRORS[refusal.verdict](message) from refusal

    @classmethod
    def _accepted(cls, text: str, proof: check.Proof) -> Certificate:
        certificate = cls(text, proof.statement)
        vars(certificate)["proof"] = proof
        return certificate

    def noting(self, note: str) -> Certificate:
        """With one more note."""
        noted = replace(self, notes=(*self.notes, note))
        vars(noted)["proof"] = self.proof
        return noted

    def save(self, path: FilePath) -> None:
        """Write the file atomically."""
        format_for(path, ["json"])
        write_atomically(path, self.text)

    def __reduce__(self) -> tuple[type[Certificate], tuple[object, ...]]:
        return type(self), (self.text, self.statement, self.notes)

    def __str__(self) -> str:
        return self.statement

    def __repr__(self) -> str:
        return f"<Certificate: {self.statement}>"

    def _repr_html_(self) -> str:
        return notebook.VIEWS["certificate"](self)


class Plan(NamedTuple):
    """A job with valid arguments: its certificate's parameters, and the call to prove it."""

    parameters: Part
    prove: Callable[[], Certificate]


def seal(document: Document) -> Certificate:
    """Have the checker verify a prover's work, and write in the lemmas that it derives."""
    text = encode(document)
    with _provers_work():
        proof = check.complete(text())
    return Certificate._accepted(text(*(lemma.to_json() for lemma in proof.lemmas)), proof)


def measured_distance(document: Document) -> list[Powers]:
    """The checker's two bounds on the distance, whatever the claim says, if it finds any."""
    from cacsym.check.measure import measure_distance

    with _provers_work():
        return [Powers([(m, 1), (10, e)]) for m, e in measure_distance(encode(document)())]


def measured_edge_ranks(
    document: Document, allowance: int | None = None
) -> tuple[Sequence[int], Sequence[int]]:
    """The checker's bounds on each edge's rank, from below and from above, within this work."""
    from cacsym.check.measure import measure_edge_ranks

    with _provers_work():
        return measure_edge_ranks(encode(document)(), allowance)


def measured_edge_spectra(document: Document) -> list[check.Spectrum] | None:
    """The checker's enclosures at each edge, or None if its arithmetic is too coarse for any."""
    from cacsym.check.measure import measure_edge_spectra

    with _provers_work():
        return measure_edge_spectra(encode(document)())


def measured_divergence(document: Document) -> tuple[Powers | None, Powers | None]:
    """The checker's bounds from a divergence's evidence. The first is None if it is infinite."""
    from cacsym.check.measure import measure_divergence

    with _provers_work():
        bounds = measure_divergence(encode(document)())
    least, most, *_ = *(Powers([(m, 1), (10, e)]) for m, e in bounds), None, None
    return least, most


def measured_information(document: Document) -> Fraction:
    """The mutual information that the checker's balls show for the evidence, in nats."""
    from cacsym.check.measure import measure_information

    with _provers_work():
        digits, exponent = measure_information(encode(document)())
    return digits * Fraction(10) ** exponent


@contextmanager
def _provers_work() -> Iterator[None]:
    _STAGES.info("Checking a proof")
    try:
        yield
    except check.OverLimit as refusal:
        raise LimitError(f"the proof is past a limit of the checker: {refusal}") from refusal
    except check.Refusal as refusal:
        raise CacsymError(f"the checker refused the prover's certificate: {refusal}") from refusal
    finally:
        _STAGES.info("Proving")
