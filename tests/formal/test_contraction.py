"""The rule `contraction` on seeded random networks: both checkers agree."""

import random
from math import prod

import numpy as np
import pytest

import cacsym
from tests.formal.agreement import assert_agreement
from tests.formal.test_random import settled
from tests.formal.test_sparse import sparse
from tests.support.forgery import changed
from tests.support.tensor_builder import CHAIN, CUT, LOSSLESS, capacity, contraction, rank


def random_network(generator):
    """Indices may repeat, be read twice or have one value. Tensors may be scalars, or shared."""
    tensors = [
        generator.choices(range(6), k=generator.choice([0, 1, 2, 2, 3, 3])) for _ in range(4)
    ]
    number = sorted({0}.union(*tensors)).index
    tensors = [[*map(number, tensor)] for tensor in (*tensors, [0])]
    sizes = [generator.choice([1, 2, 3, 3, 3]) for _ in set().union(*tensors)]
    variables = generator.choices(range(len(sizes)), k=generator.randint(2, 5))
    network = {"sizes": sizes, "variables": variables, "tensors": tensors}
    shapes = [tuple(sizes[index] for index in tensor) for tensor in tensors]
    distinct = [*dict.fromkeys(shapes)]
    if len(distinct) < len(shapes) and generator.random() < 0.6:
        return network | {"arrays": [*map(distinct.index, shapes)]}, distinct
    return network, shapes


def random_order(generator, tensors):
    unused, order = list(range(tensors)), []
    while len(unused) > 1:
        generator.shuffle(unused)
        order.append([unused.pop(), unused.pop()])
        unused.append(tensors + len(order) - 1)
    return order


def random_minor(generator, network, given):
    """Small moduli make the rank depend on every seeded entry."""
    fields, sizes = {}, network["sizes"]
    if not given and generator.random() < 0.4:
        sizes = fields["sizes"] = [min(size, generator.choice([2, 2, 3])) for size in sizes]
    for key, least in ("fixed", 0), ("probes", 1):
        pairs = [
            [variable, least + generator.randrange(sizes[index])]
            for variable, index in enumerate(network["variables"])
            if generator.random() < 0.2
        ]
        fields |= {key: pairs} if pairs else {}
    if not given or "probes" in fields:
        fields["seed"] = generator.randrange(100)
    if generator.random() < 0.6:
        fields["modulus"] = generator.choice([2, 3, 3, 2**24 - 3])
    tensors = len(network["tensors"]) + len(fields.get("probes", ()))
    return contraction(random_order(generator, tensors), **fields)


def certificates(generator, given):
    for _ in range(150):
        network, shapes = random_network(generator)
        weights = given and [
            [generator.choices([-1, 0, 1, 2], k=prod(shape[-1:])) for _ in range(prod(shape[:-1]))]
            for shape in shapes
        ]
        lower, every = random_minor(generator, network, given), [*range(len(network["sizes"]))]
        whole = contraction(random_order(generator, len(network["tensors"])))
        yield rank(network, lower, CUT, 1, 1, weights, "even")
        yield rank(network, lower, LOSSLESS, 1, 1, weights, "even")
        yield rank(network, whole, LOSSLESS, 1, 1, weights, "first-half")
        yield capacity(network, lower, every, 1, 1, weights)


@pytest.mark.parametrize("given", [False, True])
def test_any_contraction(given, lean):
    proved = assert_agreement(lean, [*map(settled, certificates(random.Random(0), given))])
    assert len(proved) > 150
    assert {"0", "1", "2", "3"} <= {c["claim"].get("rank_at_least") for c in proved}
    assert any("arrays" in c["parameters"]["tensor_network"] for c in proved)
    fields = {"rule", "order", "modulus", "seed", "fixed", "probes", *["sizes"] * (not given)}
    assert set().union(*(c["evidence"]["lower"] for c in proved)) == fields
    if given:
        assert lean(*map(sparse, proved)) == lean(*proved)


def test_a_rank_that_the_modulus_hides_is_no_upper_bound(lean):
    weights = [[[1, 0], [0, 5], [0, 0]], [[1, 0, 0], [0, 1, 0]]]
    modular = rank(CHAIN, contraction(modulus=5), CUT, 1, 2, weights)
    false = changed(rank(CHAIN, contraction(modulus=5), LOSSLESS, 1, 1, weights), "lemmas", [])
    assert [answer.partition(":")[0] for answer in lean(modular, false)] == ["proved", "refused"]


@pytest.mark.parametrize("dtype", [np.int64, np.float32, np.float64])
def test_what_the_prover_writes_about_a_ring(dtype, lean):
    numbers = np.random.default_rng(0)
    cores = [(4 * numbers.normal(size=(3, 2, 2))).astype(dtype) for _ in range(6)]
    ring = cacsym.load_network("aij,bjk,ckl,dlm,emn,fni->abcdef", weights=cores)
    written = [cacsym.rank(ring, "even").data, cacsym.certify(ring).data]
    assert assert_agreement(lean, written) == written
