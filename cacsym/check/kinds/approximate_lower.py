"""What the kinds `approximate-rank` and `approximate-capacity` share: the bound from below."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.read.compressions import read_compression
from cacsym.check.read.fields import Field
from cacsym.check.read.partitions import read_partition
from cacsym.check.read.tensors import read_subject
from cacsym.check.refusals import Place
from cacsym.check.rules.approximate_purity import approximate_purity
from cacsym.check.rules.eckart_young import tail_is_large
from cacsym.check.rules.network_is_valid import network_is_valid
from cacsym.check.rules.singular_values import singular_values
from cacsym.check.values.circuits import Partition
from cacsym.check.values.facts import AtLeast, Fact
from cacsym.check.values.spectra import Compression, Errors
from cacsym.check.values.tensors import Subject, TensorNetwork, as_tensors, count_given

NORM = "in the Frobenius norm"


class Claimed(NamedTuple):
    """A whole number that the claim states. Balls confirm it, and need not find it the best."""

    value: Product
    place: Place

    def small(self) -> int:
        """The number, or else one that is past every count of singular values."""
        result = 1
        for base, power in self.value.powers.items():
            result = min(result * min(base, 2**32) ** min(power, 32), 2**32)
        return result


class Question(NamedTuple):
    """A matricization at given weights, an error, and the evidence for a rank that it needs."""

    subject: Subject
    network: TensorNetwork
    partition: Partition
    epsilon: Fraction
    least: Claimed
    rule: str
    compression: Compression | None


class Lower(NamedTuple):
    valid: Fact
    rank: AtLeast
    errors: Errors
    enclosed: Fact | None  #: that the spectrum in `errors` holds


def read_claimed(field: Field) -> Claimed:
    return Claimed(field.bound(), field)


def read_question(
    certificate: Field,
    rows: Field,
    least: Field,
    *more: str,
    upper: str = "upper",
    needs_spectrum: bool = False,
) -> tuple[Question, Budget]:
    """`more` names the kind's other parameters. `upper` is its field for an upper bound.

    The evidence has a spectrum if a bound uses it.
    """
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    subject = read_subject(certificate, "epsilon", *more)
    if not 0 < (epsilon := parameters["epsilon"].rational()) < 1:
        parameters["epsilon"].expected("a number between 0 and 1")
    network = as_tensors(subject, parameters)
    if network.weights is None:
        parameters.reject("a claim within an error needs given weights")
    partition, compression = read_partition(rows, network), None
    rule = evidence["lower"].only("rule")["rule"].choice("spectrum", "purity")
    if needs_spectrum or rule == "spectrum":
        compression = read_compression(evidence["spectrum"], network, network.ends(partition))
    evidence.only("weights", "lower", upper, *["spectrum"] * bool(compression))
    question = Question(
        subject, network, partition, epsilon, read_claimed(least), rule, compression
    )
    return question, Budget(evidence, prices.spectrum_allowance(count_given(network)))


def derive_lower(question: Question) -> Lower:
    subject, network, partition, epsilon, least, rule, compression = question
    valid = network_is_valid(subject)
    spectrum = enclosed = None
    if compression:
        spectrum, enclosed = singular_values(network, compression, valid)
        if rule == "spectrum":
            rank = tail_is_large(spectrum, epsilon, least.small(), enclosed, least.place)
            return Lower(valid, rank, Errors(spectrum), enclosed)
    ends = network.ends(partition)
    rank, inverse = approximate_purity(network, ends, epsilon, least.value, valid, least.place)
    return Lower(valid, rank, Errors(spectrum, inverse), enclosed)
