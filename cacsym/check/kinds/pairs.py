"""Reading the two networks of a claim that compares them."""

from typing import NamedTuple

from cacsym.check.arguments.written_out.step import Restated, as_evidence_has_it
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.network.tensors import Subject, TensorNetwork, as_tensors, read_rounded_subject
from cacsym.check.network.weights import Draft


class Compared(NamedTuple):
    subject: Subject
    network: TensorNetwork
    digest: str
    form: Restated  #: `network` is the subject's whole tensor, if the evidence writes that out

    def __str__(self) -> str:
        return f"{self.subject} with SHA-256 {self.digest[:32]}..."


class _Other(Field):
    """The certificate as if the second network were its subject."""

    def __getitem__(self, key: str) -> Field:
        field = super().__getitem__(key)
        return field["other"] if key in ("parameters", "evidence") else field


class _OtherDraft(_Other, Draft):
    pass


def read_pair(certificate: Field, *more: str) -> tuple[Compared, Compared]:
    """`more` names the parameters that the certificate's kind adds.

    Both are written out, or neither. A kind that allows it must list the forms' facts.
    """
    evidence = certificate["evidence"]
    if "written_out" in evidence:
        evidence["other"].only("weights", "written_out")["written_out"].only("order")
    else:
        evidence["other"].only("weights")
    other = (_OtherDraft if isinstance(certificate, Draft) else _Other)(certificate.data)
    return _compared(certificate, "other", *more), _compared(other)


def _compared(certificate: Field, *more: str) -> Compared:
    about = read_rounded_subject(certificate, *more)
    form = as_evidence_has_it(about, certificate["evidence"])
    network = as_tensors(form.network, certificate["parameters"])
    if network.weights is None:
        certificate["parameters"].reject("a distance needs given weights")
    return Compared(about, network, network.weights.digest, form)


def read_bound(field: Field) -> Product:
    number = field.number()
    if any(abs(power) > 2**32 for power in number.powers.values()):
        field.expected("a number with exponents up to 2^32")
    return number
