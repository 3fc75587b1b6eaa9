"""The sentence is trusted text: it must have every condition that the Python checker's has."""

import re
from fractions import Fraction
from math import prod

import pytest

import cacsym
from tests.formal.agreement import is_covered
from tests.support.forgery import verdict
from tests.support.samples import SAMPLES

NUMBER = r"(\d[\d^*/-]*)"

#: What a claim is about, and against what. Both checkers use these words.
CONDITIONS = {
    "weights": r"almost all weights|given weights",
    "grid": r"any grid of 2\^(\d+) values for each weight",
    "digest": r"SHA-256 (\w{32})",
    "output": r"output (\d+)",
    "model": r"rs = ([\d,]*\d)",
    "inputs": r"(\d+) inputs?\b",
    "tensors": r"(\d+) tensors?\b",
    "variables": r"(\d+) variables?\b",
    "sharing": r"(\w*shared) weights",
    "rival": r"a shallow network|a network of depth \d+|a chain on the variables in their order",
    "tree": r"a network on the tree in parameters.against \((\d+) edges?\)",
    "nodes": r"whose nodes may compute any multilinear function",
    "own nodes": r"with any tensors at its nodes",
    "some edge": r"at some edge",
    "exactly": r"to compute it exactly",
    "together": r"suffice at all edges together",
    "edges": r"its (\d+) edges?\b",
    "full nodes": r"a full tensor of its own, of any signs, at each node",
    "pools": r"consecutive variables",
    "blocks": r"in blocks of (\d+)",
    "layer": r"width r_(\d+)",
    "enough": r"an unshared shallow network",
    "rows": r"matricization with rows (\S+)",
}

#: Each number that a sentence gives as a bound on the exceptions, from below, and from above.
BOUNDS = {
    "exceptions": rf"for all but at most a fraction {NUMBER}",
    "at least": rf"(?:at least|bound is|exactly|from) {NUMBER}",
    "at most": rf"(?:at most|width|exactly|to) {NUMBER}",
}

#: What only the Python checker says: a remark on the evidence, and a corollary.
REMARKS = (
    r"The partition has rows \S+|[^.]* product distributions\.|\(below \S+\)|This is vacuous.*"
    r"|The edge that forces it has rows \S+"
    r"|The matricization with rows \S+ has rank at least [^\s;]+\. "
)


#: Here Lean's sentence is the weaker one: a full tensor at each node takes in any such matrices.
NODES_OF_THEIR_OWN = (
    "with unshared weights and with a matrix of that rank put into each edge",
    "with a full tensor of its own, of any signs, at each node",
)


def value(number):
    powers = (f"{power}^1".split("^") for power in number.split("*"))
    return prod(Fraction(base) ** int(exponent) for base, exponent, *_ in powers)


def reading(sentence):
    """The sentence's conditions and bounds."""
    sentence = re.sub(REMARKS, "", sentence).replace(*NODES_OF_THEIR_OWN)
    found = {name: set(re.findall(words, sentence)) for name, words in CONDITIONS.items()}
    return found | {
        name: set(map(value, re.findall(words, sentence))) for name, words in BOUNDS.items()
    }


def unread_numbers(sentence):
    """A number that no pattern takes would be a condition that `reading` misses."""
    for words in REMARKS, *CONDITIONS.values(), *BOUNDS.values():
        sentence = re.sub(words, "", sentence)
    return re.findall(r"\d+", sentence)


def certificates():
    yield from filter(is_covered, SAMPLES.values())
    for shared in False, True:
        deep = cacsym.load_network([2, 2, 2, 2, 2, 3], shared=shared, y=1)
        yield from (cacsym.certify(deep, against_depth=depth).data for depth in (1, 2, 3))
        yield cacsym.certify(deep, against="self").data
        yield cacsym.rank(deep, "blocks:4").data
        yield from (cacsym.precision(deep, bits, against_depth=2).data for bits in (2, 53))


def test_both_sentences_have_the_same_conditions_and_bounds(lean):
    covered, used = list(certificates()), set()
    for certificate, formal in zip(covered, lean(*covered), strict=True):
        python = verdict(certificate)
        assert reading(formal) == reading(python), f"{formal}\n{python}"
        assert unread_numbers(python) == [], python
        used |= {name for name, found in reading(formal).items() if found}
    assert used == {*CONDITIONS, *BOUNDS}


SENTENCES = {
    "capacity-afp-determinant-shared": """For almost all weights, of output 1 of the network
        rs = 2,2,3,2 (4 inputs, shared weights): a shallow network that computes it, shared or not,
        has width at least 2^2; an unshared shallow network of width 3^2 computes it.""",
    "capacity-against-depth-2": """For almost all weights, of output 0 of the network
        rs = 1,2,2,2,2 (8 inputs, unshared weights): a network of depth 2 that pools consecutive
        variables in blocks of 2 and computes it, shared or not, has width r_1 at least 4.""",
    "capacity-entries": """For almost all weights, of output 0 of the network in the certificate's
        table of 5 rows (3 inputs that read the variables 1,2,0, unshared weights): a shallow
        network that computes it, shared or not, has width at least 2; an unshared shallow network
        of width 4 computes it.""",
    "rank-evaluation": f"""For the given weights (SHA-256
        {SAMPLES["rank-evaluation"]["parameters"]["weights_sha256"]}), of output 0 of the network in
        the certificate's table of 3 rows (2 inputs, unshared weights): its matricization with
        rows 0 has rank at least 2; its matricization with rows 0 has rank at most 2.""",
    "tensors-koszul": """For almost all weights, of the certificate's tensor network (1 tensor,
        3 variables, unshared weights): a shallow network that computes it, shared or not, has width
        at least 5; an unshared shallow network of width 9 computes it.""",
    "edges-generic": """For almost all weights, of the certificate's tensor network (3 tensors,
        3 variables, unshared weights): a network on any tree whose edges are those in claim.edges,
        with any tensors at its nodes, needs width at least 2 at some edge to compute it exactly;
        widths of at most 2 suffice at all edges together, with a full tensor of its own, of any
        signs, at each node; the listed bounds hold for the rank and the width at each of its
        2 edges.""",
}


def test_the_sentence_about_a_tensor_network(lean):
    network = cacsym.load_network("ai,ib->ab", sizes="a=3,b=3,i=2")
    assert lean(cacsym.rank(network, "even").data) == [
        "proved: For almost all weights, of the certificate's tensor network (2 tensors, "
        "2 variables, unshared weights): its matricization with rows even has rank at least 2; "
        "its matricization with rows even has rank at most 2."
    ]


@pytest.mark.parametrize("name", SENTENCES)
def test_the_wording(name, lean):
    assert lean(SAMPLES[name]) == [f"proved: {' '.join(SENTENCES[name].split())}"]
