"""Kind `distance`: the error of one network, relative to another."""

from __future__ import annotations

from decimal import Context
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.fields import Field
from cacsym.check.read.tensors import read_subject
from cacsym.check.refusals import Place
from cacsym.check.rules.distance_from_products import distance_from_products
from cacsym.check.values.facts import Fact
from cacsym.check.values.tensors import Subject, TensorNetwork, as_tensors, count_given
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import subject


class Side(NamedTuple):
    subject: Subject
    network: TensorNetwork
    digest: str


class Distance(NamedTuple):
    first: Side
    second: Side
    least: Product
    most: Product
    place: Place


class _Other(Field):
    """The certificate as if the second network were its subject."""

    def __getitem__(self, key: str) -> Field:
        field = super().__getitem__(key)
        return field["other"] if key in ("parameters", "evidence") else field


def read(certificate: Field) -> tuple[Distance, Budget]:
    claim = certificate["claim"]
    certificate["evidence"].only("weights", "other")["other"].only("weights")
    first, second = _side(certificate, "other"), _side(_Other(certificate.data))
    least, most = (_bound(claim[f"distance_at_{end}"]) for end in ("least", "most"))
    allowance = prices.ball_allowance(count_given(first.network) + count_given(second.network))
    return Distance(first, second, least, most, claim), Budget(certificate["evidence"], allowance)


def _side(certificate: Field, *more: str) -> Side:
    about = read_subject(certificate, *more)
    network = as_tensors(about, certificate["parameters"])
    if network.weights is None:
        certificate["parameters"].reject("a distance needs given weights")
    return Side(about, network, network.weights.digest)


def _bound(field: Field) -> Product:
    number = field.number()
    if any(abs(power) > 2**32 for power in number.powers.values()):
        field.expected("a number with exponents up to 2^32")
    return number


def derive(distance: Distance) -> Fact:
    first, second, least, most, place = distance
    return distance_from_products(first.network, second.network, least, most, place)


def word(distance: Distance, enclosed: Fact) -> Wording:
    first, second, least, most, _ = distance
    a, b = (f"{subject(s.subject)} with SHA-256 {s.digest[:32]}..." for s in (first, second))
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


STAGES = Stages(read, derive, word)
