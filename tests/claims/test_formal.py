"""`formal` keeps to the rules that the formal checker covers. tests/formal runs that checker."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest

import cacsym
from cacsym import InputError, boltzmann_machine, certify, rank
from cacsym.bounds.bound import Bound
from cacsym.bounds.table import ARGUMENTS, Argument
from cacsym.claims.formal import COVERED_RULES, uncovered_rule
from cacsym.network.features import Gaussians
from tests.claims.test_purity import circuit

#: The purity gives its best bounds.
TREE = circuit([1, 4, 4, 4, 4, 4, 2], low=0.01)
SMALL = circuit([1, 2, 2], low=0.01)


def even_rank(network, **options):
    return rank(network, "even", **options)


each_claim = pytest.mark.parametrize("prove", [certify, even_rank])


@each_claim
def test_it_leaves_out_a_stronger_rule(prove):
    assert uncovered_rule(prove(TREE, budget=8).document) == "purity"
    assert uncovered_rule(prove(TREE, budget=8, formal=True).document) is None


@each_claim
def test_it_changes_nothing_where_the_best_rule_is_covered(prove):
    assert prove([2, 3, 2, 2], formal=True).text == prove([2, 3, 2, 2]).text


@each_claim
@pytest.mark.parametrize(
    ("network", "options", "cause"),
    [
        (SMALL, {"epsilon": "1/10"}, "no claim with epsilon"),
        (SMALL, {"nats": 0}, "no claim with nats"),
        (SMALL, {"features": "1,x"}, "no claim with features"),
        (replace(SMALL, features=Gaussians(((0, 1),) * 2, ((1, 1),) * 2)), {}, "Gaussian ones"),
        (boltzmann_machine(weights=[[[1, -1], [2, -2]]]), {}, "weights that are exponentials"),
    ],
)
def test_what_is_not_covered_is_refused(prove, network, options, cause):
    with pytest.raises(InputError, match=f"the formal checker covers .*{cause}"):
        prove(network, formal=True, **options)


def test_a_flattening_takes_the_place_of_the_dimension_count():
    cube = cacsym.load_network("abc->abc", sizes="a=4,b=4,c=4")
    assert uncovered_rule(certify(cube).document) == "dimension"
    assert certify(cube, formal=True).document.evidence.stronger.rule == "koszul"


def test_the_table_marks_exactly_the_arguments_whose_rules_are_covered(monkeypatch):
    written, run = defaultdict(set), Argument.run

    def noted(argument, bound):
        if bound is not None:
            written[argument].add(bound.evidence().rule)
        return bound

    def watched(argument, *values):
        result = run(argument, *values)
        if result is None or isinstance(result, Bound):
            return noted(argument, result)
        return (noted(argument, bound) for bound in result)

    monkeypatch.setattr(Argument, "run", watched)
    for network in (
        TREE,
        [1, 3, 3, 2],
        cacsym.load_network([1, 9, 2], inputs=8),
        cacsym.load_network([1, 3, 3, 2], weights=[k % 3 // 2 for k in range(45)]),
        circuit([1, 3, 3, 2]),
        cacsym.load_network("abc->abc", weights=[[[[1, 1], [1, 2]], [[1, 2], [2, 5]]]]),
        cacsym.load_network("abc->abc", weights=[[[[1, 2], [2, 4]], [[3, 6], [6, 12]]]]),
        boltzmann_machine(weights=[[[1, -1], [2, -2], [1, -1]]]),
    ):
        certify(network, budget=8)
        even_rank(network, budget=2)
    for formal in False, True:
        certify(cacsym.load_network("abc->abc", sizes="a=4,b=4,c=4"), formal=formal)
    assert {each: rules <= COVERED_RULES for each, rules in written.items()} == {
        each: each.formal for each in ARGUMENTS if each.role != "partitions"
    }


def test_against_another_tree():
    assert uncovered_rule(certify(TREE, against="chain", budget=2).document) is not None
    assert uncovered_rule(certify(TREE, against="chain", budget=2, formal=True).document) is None
    long = cacsym.load_network([1, *[2] * 13])
    written = certify(long, against="chain", formal=True)
    assert written.data["evidence"]["upper"] == {"rule": "prefixes"}
    assert uncovered_rule(written.document) is None


def test_against_its_own_tree():
    assert certify(TREE, against="self", formal=True).text == certify(TREE, against="self").text
    with pytest.raises(InputError, match="no claim with epsilon"):
        certify(TREE, against="self", epsilon="1/10", formal=True)


@pytest.mark.parametrize("command", [["certify"], ["rank", "--rows", "even"]])
def test_the_commands(command, cli, tmp_path):
    cacsym.save_network(TREE, network := tmp_path / "tree.json")
    output = tmp_path / "out.json"
    assert cli(*command, network, "--budget", "8", "--formal", "-o", output).code == 0
    assert json.loads(output.read_text())["evidence"]["lower"]["rule"] != "purity"
