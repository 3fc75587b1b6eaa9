"""Whatever the prover writes with `formal` is proved."""

from pathlib import Path

import pytest

import cacsym
from cacsym.claims.formal import COVERED_RULES, uncovered_rule
from tests.claims.test_blocks import chain, two_ways
from tests.claims.test_formal import TREE
from tests.claims.test_purity import circuit
from tests.formal.agreement import rules
from tests.support.samples import SAMPLES
from tests.support.strategies import tensor_train, with_random_arrays

DATA = Path(__file__).parents[1] / "data"
NETWORKS = {
    "generic model": lambda: [1, 3, 3, 3, 2],
    "generic shallow": lambda: cacsym.load_network([1, 9, 2], inputs=8),
    "generic ring": lambda: cacsym.load_network("aij,bjk,ckl,dli->abcd", width=3),
    "generic shared": lambda: cacsym.load_network("aij,bjk,cki->abc", width=3, shared=True),
    "generic Boltzmann": lambda: cacsym.load_network("boltzmann:6,3"),
    "generic cube": lambda: cacsym.load_network("ai,bi,ci->abc", sizes="a=3,b=3,c=3,i=9"),
    "matrix": lambda: cacsym.load_network("ab->ab", weights=[[[1, 2, 3], [2, 4, 6], [0, 0, 1]]]),
    "w state": lambda: cacsym.load_network(
        "abc->abc", weights=[[[[0, 1], [1, 0]], [[1, 0], [0, 0]]]]
    ),
    "zeros": lambda: cacsym.load_network([1, 3, 3, 2], weights=[k % 3 // 2 for k in range(45)]),
    "positive tree": lambda: TREE,
    "shared signed tree": lambda: circuit([1, 3, 3, 3, 3, 2], shared=True),
    "chain": lambda: chain(12, 3, 4),
    "train": lambda: with_random_arrays(tensor_train(16, 3), 0),
    "two ways": lambda: two_ways(4),
    "trained": lambda: cacsym.load_network(DATA / "weights" / "trained-quad-tree-2x4.json"),
}


@pytest.mark.parametrize("make", NETWORKS.values(), ids=NETWORKS)
def test_it_is_proved(make, lean):
    network, written = make(), []
    for budget in 2, 8, 64:
        written += [
            cacsym.certify(network, budget=budget, formal=True),
            cacsym.rank(network, "even", budget=budget, formal=True),
        ]
    assert {uncovered_rule(each.document) for each in written} == {None}
    answers = lean(*(each.text.encode() for each in written))
    assert [answer for answer in answers if not answer.startswith("proved: ")] == []


@pytest.mark.parametrize("name", ["generic model", "zeros", "shared signed tree", "chain", "train"])
@pytest.mark.parametrize("against", ["self", "chain"])
def test_it_is_proved_against_a_tree(name, against, lean):
    written = cacsym.certify(NETWORKS[name](), against=against, budget=8, formal=True)
    assert lean(written.data)[0].startswith("proved: ")


def test_the_prover_knows_which_rules_are_proved(lean):
    samples = zip(SAMPLES.values(), lean(*SAMPLES.values()), strict=True)
    proved = [each["evidence"] for each, answer in samples if answer.startswith("proved: ")]
    assert rules(proved) == COVERED_RULES


def test_without_it_the_best_bound_may_not_be_covered(lean):
    best = cacsym.rank(TREE, "even", budget=8)
    assert lean(best.data)[0].startswith("not-covered: ")
