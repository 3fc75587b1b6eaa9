"""The kinds `mixture-capacity` and `mixture-rank`: what it takes to lose few nats."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import prices
from cacsym.check.arguments.information.rule import Information, components
from cacsym.check.core.facts import AtLeast
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.products import Product
from cacsym.check.core.table import Role, Stages, Wording
from cacsym.check.kinds.phrases import in_decimal, quantifier, scope
from cacsym.check.network.distributions import nonnegative_tensor
from cacsym.check.network.matricizations import Argument, Claimed, read_bounds
from cacsym.check.network.partitions import read_partition
from cacsym.check.network.tensors import Subject, as_tensors, read_rounded_subject
from cacsym.check.network.weights import count_given

#: A little below 1 / log(2).
_BITS_IN_A_NAT = Fraction(1442695040, 10**9)


class Mixtures(NamedTuple):
    subject: Subject  #: as the file has it. `about` has it as a tensor network
    about: Information
    loss: Fraction
    least: Claimed
    lower: Argument


def _read(
    certificate: Field, subject: Subject, rows: Field, least: Field
) -> tuple[Mixtures, Budget]:
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    network = as_tensors(subject, parameters)
    if network.weights is None:
        parameters.reject("a claim about a distribution needs given weights")
    partition = read_partition(rows, network.inputs)
    nats = certificate["claim"]["information_at_least"]
    about = Information(network, partition, subject.valid, _nats(nats), nats)
    [lower], _ = read_bounds(evidence, about, lower=Role.INFORMATION_AT_LEAST)
    mixtures = Mixtures(subject, about, _nats(parameters["nats"]), Claimed.read(least), lower)
    return mixtures, Budget(evidence, prices.distribution_allowance(count_given(network.weights)))


def _nats(field: Field) -> Fraction:
    if (nats := field.rational()) < 0:
        field.expected("a number that is not negative")
    return nats


def _read_capacity(certificate: Field) -> tuple[Mixtures, Budget]:
    subject, claim = read_rounded_subject(certificate, "nats"), certificate["claim"]
    return _read(certificate, subject, claim["rows"], claim["width_at_least"])


def _read_rank(certificate: Field) -> tuple[Mixtures, Budget]:
    subject, claim = read_rounded_subject(certificate, "nats", "rows"), certificate["claim"]
    return _read(certificate, subject, certificate["parameters"]["rows"], claim["rank_at_least"])


def derive_information(mixtures: Mixtures) -> AtLeast:
    about = mixtures.about
    information: AtLeast = mixtures.lower.derive(about, nonnegative_tensor(about.network))
    return information


def _derive(mixtures: Mixtures) -> AtLeast:
    return components(mixtures.about, derive_information(mixtures), mixtures.loss, mixtures.least)


def _word(mixtures: Mixtures, least: AtLeast, need: str, claim: dict[str, object]) -> Wording:
    subject, about, loss, *_ = mixtures
    hundredths = int(100 * _BITS_IN_A_NAT * about.least)
    sentences = [
        f"{quantifier(subject)}, {need} to lose at most {_in_nats(loss)} of log-likelihood: "
        f"KL(P || S) <= {in_decimal(Product.of(loss))}.",
        f"P is the tensor of {subject}, divided by its sum.",
        f"The mutual information between the rows {about.partition} and the other variables is at "
        f"least {_in_nats(about.least)} ({hundredths // 100}.{hundredths % 100:02} bits).",
    ]
    if least.bound == Product.of(1):
        sentences.insert(0, "Nothing was shown, as the bound is only 1.")
    information = {"information_at_least": str(about.least)}
    return Wording(sentences, [least], {"for": scope(subject), **claim, **information})


def _in_nats(number: Fraction) -> str:
    return f"{in_decimal(Product.of(number))} nat{'s' * (number != 1)}"


def _word_capacity(mixtures: Mixtures, least: AtLeast) -> Wording:
    count = f"{least.bound} component{'s' * (least.bound != Product.of(1))}"
    claim = {"width_at_least": least.bound, "rows": mixtures.about.partition.spelling}
    return _word(
        mixtures, least, f"a mixture S of product distributions needs at least {count}", claim
    )


def _word_rank(mixtures: Mixtures, least: AtLeast) -> Wording:
    need = (
        f"the matricization with rows {mixtures.about.partition} of a distribution S needs "
        f"nonnegative rank at least {least.bound}"
    )
    return _word(mixtures, least, need, {"rank_at_least": least.bound})


CAPACITY = Stages(_read_capacity, _derive, _word_capacity)
RANK = Stages(_read_rank, _derive, _word_rank)
