"""Seeded random certificates, from the prover and written without it: both checkers agree."""

import random
import re

import numpy as np
import pytest

import cacsym
from tests.formal.agreement import assert_agreement
from tests.support.builder import capacity, column, conv, pool, rank, row, seeded
from tests.support.forgery import changed, verdict
from tests.support.literal import true_rank
from tests.support.random_trees import LOSSLESS, SELECTIONS, Trees

seeds = pytest.mark.parametrize("seed", range(3))


def settled(certificate):
    """With the claim that the Python checker derives from the evidence, if it derives one."""
    while wrong := re.match(r"rejected: (claim\.\w+): expected (\S+), found", verdict(certificate)):
        value = {"true": True, "false": False}.get(wrong[2], wrong[2])
        certificate = changed(certificate, wrong[1], value)
    return certificate


def claims(cases):
    """Each tree with each upper rule. The first guess is the literal rank."""
    for tree, options in cases:
        true = true_rank(rank(tree, 1, **options))
        yield settled(rank(tree, true, **options))
        yield settled(rank(tree, true, true, **options))
        for rule in "terms", "entries", "evaluation":
            yield settled(capacity(tree, true, true, rule, **options))


@seeds
def test_lossless_evaluations(seed, lean):
    trees = Trees(seed)
    trees.on_convolutions = LOSSLESS
    assert len(assert_agreement(lean, list(claims(trees.cases(60))))) > 60


@seeds
@pytest.mark.parametrize(
    "options", [{}, {"modulus": 5, "given": False}, {"modulus": 2}, {"centre": 2}], ids=str
)
def test_any_evaluation(seed, options, lean):
    trees = Trees(seed)
    trees.on_inputs, trees.noted = [{"probes": 2, "seed": seed}, {"probes": 1, "seed": 77}], 0.12
    trees.on_convolutions, trees.on_pools = SELECTIONS + LOSSLESS, SELECTIONS
    assert len(assert_agreement(lean, list(claims(trees.cases(40, **options))))) > 10


@seeds
@pytest.mark.parametrize("stacked", [False, True])
def test_positivity(seed, stacked, lean):
    trees = Trees(seed)
    trees.weights, trees.stacked = (-1, 0, *[1, 2, 3] * 5), stacked
    trees.on_leaves, trees.noted = [{"basis": True}], 0.6
    cases = trees.cases(60, rule="positivity")
    assert len(assert_agreement(lean, list(claims(cases)))) > 10


def test_positivity_with_leaves_of_several_convolutions(lean):
    generator, certificates = random.Random(0), []

    def leaf(tree):
        for width in [*generator.choices([1, 2, 2, 3], k=generator.randint(1, 2)), 2]:
            matrix = [generator.choices([-1, 0, 1, 2, 3], k=tree.width) for _ in range(width)]
            tree = conv(matrix, tree, **generator.choice([{}, {}, {"basis": True}]))
        return tree

    for _ in range(400):
        tree = conv([[1, 2]], pool(leaf(row(3)), leaf(column(2))))
        certificates.append(settled(rank(tree, 1, 2, given=True, rule="positivity")))
    proved = assert_agreement(lean, certificates)
    assert {certificate["claim"]["rank_at_least"] for certificate in proved} == {"1", "2"}


@seeds
def test_permuted_variables(seed, lean):
    trees, certificates = Trees(seed), []
    for certificate in claims(trees.cases(20)):
        where = "parameters" if certificate["kind"] == "rank" else "claim"
        network = certificate["parameters"]["network"]
        inputs = []
        for node in network:
            children = node.get("pool", [node["of"]] if "of" in node else [])
            inputs.append(sum(inputs[i] for i in children) or 1)
        variables = trees.sample(range(inputs[-1]), inputs[-1])
        rows = sorted(variables[int(i)] for i in certificate[where]["rows"].split(","))
        certificate = changed(certificate, "parameters.variables", variables)
        certificates.append(changed(certificate, f"{where}.rows", ",".join(map(str, rows))))
    assert len(assert_agreement(lean, certificates)) > 40


def test_seeded_matrices_are_the_same(lean):
    """Modulo 2, the rank of a seeded matrix depends on its entries."""

    def tree(seed):
        return conv([[1] * 9], pool(conv(seeded(seed, 9, 9), row(9)), column(9)))

    certificates = [settled(rank(tree(seed), 9, 9, modulus=2)) for seed in (*range(30), 2**53)]
    assert len({c["claim"]["rank_at_least"] for c in certificates}) > 2
    assert assert_agreement(lean, certificates) == certificates


def tensor_certificates(generator):
    """On any graph, with indices that repeat. Random cuts and fixed indices are tried too."""
    for _ in range(40):
        tensors = [generator.choices("abcdef", k=generator.randint(1, 3)) for _ in range(4)]
        indices = sorted(set().union(*tensors))
        variables = generator.sample(indices, min(len(indices), generator.randint(2, 4)))
        sizes = ",".join(f"{index}={generator.choice([1, 2, 2, 4])}" for index in indices)
        einsum = f"{','.join(map(''.join, tensors))}->{''.join(variables)}"
        network = cacsym.load_network(einsum, sizes=sizes)
        for certificate, field, count in (
            (cacsym.rank(network, "even"), "row_tensors", len(tensors)),
            (cacsym.certify(network), "indices", len(indices)),
        ):
            yield certificate.data
            for _ in range(3):
                subset = sorted(generator.sample(range(count), generator.randint(0, count)))
                yield settled(changed(certificate.data, f"evidence.upper.{field}", subset))


@seeds
def test_tensor_networks(seed, lean):
    assert len(assert_agreement(lean, list(tensor_certificates(random.Random(seed))))) > 150


def prover_certificates(generator):
    for _ in range(12):
        depth = generator.randint(1, 3)
        rs = [generator.randint(1, 4) for _ in range(depth + 2)]
        inputs = 2 ** generator.randint(depth, 3)
        options = {"shared": generator.random() < 0.4, "y": generator.randrange(rs[0])}
        network = cacsym.load_network(rs, inputs=inputs, **options)
        numbers = np.random.default_rng(generator.randrange(2**32))
        for weights in (
            None,
            numbers.integers(-1, 3, network.weight_space_dim),
            numbers.normal(size=network.weight_space_dim).astype(np.float32),
            numbers.uniform(0.01, 1, network.weight_space_dim),
        ):
            network = cacsym.load_network(rs, inputs=inputs, weights=weights, **options)
            rows = sorted(generator.sample(range(inputs), generator.randint(1, inputs - 1)))
            yield cacsym.rank(network, ",".join(map(str, rows)))
            yield cacsym.certify(network, against_depth=generator.randint(1, max(1, depth - 1)))


@seeds
def test_what_the_prover_writes(seed, lean):
    texts = [certificate.text.encode() for certificate in prover_certificates(random.Random(seed))]
    assert [answer for answer in lean(*texts) if not answer.startswith("proved: ")] == []
