"""The kind `tree-capacity`: both checkers agree on what the prover writes, and on near misses."""

import random
from dataclasses import replace

import numpy as np

import cacsym
from tests.formal.agreement import assert_agreement, examples
from tests.support.forgery import changed
from tests.support.samples import SAMPLES
from tests.support.strategies import networks

TRAIN = "ai,ibj,jck,kd->abcd"
STAR = "ia,jb,kc,ld,ijkl->abcd"
CROSSED = "aci,ibd->abcd"


def sources():
    numbers = np.random.default_rng(0)
    for shared in False, True:
        yield cacsym.load_network([2, 3, 2, 3], shared=shared, y=1)
    yield cacsym.load_network([1, 3, 2, 3], weights=numbers.integers(-1, 3, 39))
    yield cacsym.load_network(TRAIN, sizes="a=3,b=3,c=3,d=3,i=2,j=3,k=2")
    cores = [numbers.integers(-1, 2, shape) for shape in [(3, 3), (3, 3, 2), (2, 3, 3), (3, 3)]]
    yield cacsym.load_network(TRAIN, weights=cores)


def written():
    sizes = "a=3,b=3,c=3,d=3,i=2"
    rivals = [
        "chain",
        cacsym.load_network(STAR, sizes=f"{sizes},j=2,k=2,l=2"),
        cacsym.load_network(CROSSED, sizes=sizes),
    ]
    return [
        cacsym.certify(each, against=rival, formal=True).data
        for each in sources()
        for rival in rivals
    ]


def test_what_the_prover_writes_is_proved(lean):
    proved = assert_agreement(lean, certificates := written())
    assert proved == certificates
    assert {c["parameters"]["against"] == "chain" for c in proved} == {False, True}


def test_all_prefixes_of_random_circuits(lean):
    copies = []
    for network in examples(networks().filter(lambda each: each.inputs > 1), 60):
        listed = cacsym.certify(replace(network, variables=None), against="chain", formal=True).data
        at_once = changed(listed, "evidence.upper", {"rule": "prefixes"})
        wider = changed(at_once, "claim.width_at_most", f"{listed['claim']['width_at_most']}*2")
        copies += [at_once, wider]
    assert assert_agreement(lean, copies) == copies[::2]


def test_prefixes_serve_only_a_chain_and_inputs_in_order(lean):
    chain = SAMPLES["tree-prefixes"]
    spelled = changed(chain, "parameters.against", {"parents": [1, 2], "variables": [0, 1, 2]})
    permuted = changed(chain, "parameters.variables", [0, 2, 1])
    assert assert_agreement(lean, [chain, spelled, permuted]) == [chain]


def test_a_long_chain(lean):
    long = cacsym.load_network([1, 3, 7, 2, 5, 3, 4, 9, 2, 3, 5, 4, 3, 2])
    written = cacsym.certify(long, against="chain", formal=True).data
    assert written["evidence"]["upper"] == {"rule": "prefixes"}
    assert assert_agreement(lean, [written])


def test_the_evidence_serves_no_other_tree(lean):
    generator, copies = random.Random(0), []
    for certificate in written():
        for _ in range(12):
            edges = generator.randint(1, 4)
            parents = [generator.randint(node + 1, edges) for node in range(edges)]
            tree = {"parents": parents, "variables": generator.choices(range(edges + 1), k=4)}
            copy = changed(certificate, "parameters.against", tree)
            alone = changed(changed(copy, "evidence.upper", ...), "claim.exact", ...)
            copies += [copy, changed(alone, "claim.width_at_most", ...)]
    assert 0 < len(assert_agreement(lean, copies)) < len(copies) / 4
