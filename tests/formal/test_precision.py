"""The kind `precision`: both checkers agree on what the prover writes, and on near misses."""

import random
from fractions import Fraction

import cacsym
from tests.formal.agreement import assert_agreement
from tests.support.forgery import changed


def written(generator):
    for _ in range(40):
        layers = generator.randint(1, 3)
        widths = [generator.randint(1, 3) for _ in range(layers + 2)]
        network = cacsym.load_network(widths, shared=generator.random() < 0.5)
        yield cacsym.precision(
            network,
            generator.choice([1, 3, 5, 8, 53]),
            loss=Fraction(generator.randint(1, 6), 7),
            against_depth=generator.randint(1, max(1, layers - 1)),
        ).data


def test_what_the_prover_writes_is_proved(lean):
    certificates = list(written(random.Random(0)))
    assert assert_agreement(lean, certificates) == certificates
    assert {c["claim"]["vacuous"] for c in certificates} == {False, True}


def test_the_fraction_is_held_to_the_bits_and_the_loss(lean):
    certificate = cacsym.precision(cacsym.load_network([2, 3, 2, 2]), 8).data
    same = changed(certificate, "parameters.loss", "2/4")
    others = [changed(certificate, "parameters.bits", bits) for bits in (7, 9)] + [
        changed(certificate, "parameters.loss", loss) for loss in ("1/3", "0/2", "2/2", "-1/2", "1")
    ]
    assert assert_agreement(lean, [same, *others]) == [same]
    assert {answer.partition(":")[0] for answer in lean(*others)} == {"refused"}
