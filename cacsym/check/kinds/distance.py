"""Kind `distance`: the error of one network, relative to another."""

from decimal import Context
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.distance.rule import distance_from_products
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Stages, Wording
from cacsym.check.network.tensors import Subject, TensorNetwork, as_tensors, read_subject
from cacsym.check.network.weights import count_given


class _Compared(NamedTuple):
    subject: Subject
    network: TensorNetwork
    digest: str


class Distance(NamedTuple):
    first: _Compared
    second: _Compared
    least: Product
    most: Product
    place: Place


class _Other(Field):
    """The certificate as if the second network were its subject."""

    def __getitem__(self, key: str) -> Field:
        field = super().__getitem__(key)
        return field["other"] if key in ("parameters", "evidence") else field


def read_distance(certificate: Field) -> tuple[Distance, Budget]:
    claim = certificate["claim"]
    certificate["evidence"].only("weights", "other")["other"].only("weights")
    first, second = _compared(certificate, "other"), _compared(_Other(certificate.data))
    least, most = (_bound(claim[f"distance_at_{end}"]) for end in ("least", "most"))
    given = count_given(first.network.weights) + count_given(second.network.weights)
    allowance = prices.ball_allowance(given)
    return Distance(first, second, least, most, claim), Budget(certificate["evidence"], allowance)


def _compared(certificate: Field, *more: str) -> _Compared:
    about = read_subject(certificate, *more)
    network = as_tensors(about, certificate["parameters"])
    if network.weights is None:
        certificate["parameters"].reject("a distance needs given weights")
    return _Compared(about, network, network.weights.digest)


def _bound(field: Field) -> Product:
    number = field.number()
    if any(abs(power) > 2**32 for power in number.powers.values()):
        field.expected("a number with exponents up to 2^32")
    return number


def _derive(distance: Distance) -> Fact:
    first, second, least, most, place = distance
    return distance_from_products(first.network, second.network, least, most, place)


def _word(distance: Distance, enclosed: Fact) -> Wording:
    first, second, least, most, _ = distance
    a, b = (f"{s.subject} with SHA-256 {s.digest[:32]}..." for s in (first, second))
    sentences = [
        f"For the given weights, the relative error ||A - B|| / ||A|| in the Frobenius norm is "
        f"from {_scientific(least)} to {_scientific(most)}.",
        f"A is the tensor of {a}, and B that of {b}",
    ]
    claim = {"for": "given-weights", "distance_at_least": least, "distance_at_most": most}
    return Wording(sentences, [enclosed], claim)


def _scientific(number: Product) -> str:
    """Exactly the number: as 1.25e-3 if it is a short decimal, and otherwise as it is."""
    if 0 in number.powers or sum(abs(e) * b.bit_length() for b, e in number.powers.items()) > 999:
        return str(number)
    value = prod((Fraction(b) ** e for b, e in number.powers.items()), start=Fraction(1))
    decimal = Context(20, traps=[]).divide(value.numerator, value.denominator)
    return f"{decimal.normalize(Context(20)):e}" if decimal == value else str(number)


DISTANCE = Stages(read_distance, _derive, _word)
