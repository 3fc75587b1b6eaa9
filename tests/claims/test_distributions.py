"""Claims in nats and in total variation, against enumeration and against mixtures fitted by EM."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from cacsym import InputError, certify, distance, load_network, rank
from cacsym.bounds.information import mutual
from cacsym.kinds import summarize
from cacsym.network import Conv, Input, Network, Pool, as_tensor_network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork
from tests.support import distributions as literal

SHAPES = {
    "tree": "r,ri,rj,ia,ib,jc,jk,kd,ke->abcde",
    "chain": "ai,ibj,jck,kdl,le->abcde",
    "tucker": "ij,ikl,jmn,ka,lb,mc,nd->abcd",
    "chow-liu": "a,ab,ac,cd,ce->abcde",
    "shallow": "i,ia,ib,ic,id,ie->abcde",
    "forest": "ai,ib,cj,jd,k->abcd",
    "ring": "iaj,jbk,kcl,ldi->abcd",
    "repeats": "aai,ib,ic->abac",
}


def drawn(name, seed, style="peaked"):
    generator, (operands, output) = np.random.default_rng(seed), SHAPES[name].split("->")
    sizes = {x: 3 if x in "abi" else 2 for x in operands}

    def array(indices):
        shape = [sizes[x] for x in indices]
        values = generator.random(shape) ** 3
        if style == "zeros":
            values *= generator.random(shape) < 0.8
        if style == "extreme":
            values *= 10.0 ** generator.choice([-30, 0, 0, 30], shape)
        return RationalMatrix.from_floats(values.reshape(-1, shape[-1]))

    tensors = operands.split(",")
    return TensorNetwork.named([(None, x) for x in tensors], sizes, output, map(array, tensors))


def joint(network):
    """Exactly, by NumPy's einsum on integers. It is None if the sum is 0."""
    network = as_tensor_network(network)
    arrays = [
        m.integer_array().reshape(s) for m, s in zip(network.weights, network.shapes, strict=True)
    ]
    read = list(dict.fromkeys(network.variables))
    operands = [x for array, indices in network.tensors for x in (arrays[array], list(indices))]
    dense, entries = np.einsum(*operands, read, optimize="greedy"), {}
    for state in itertools.product(*map(range, network.input_sizes)):
        at = dict(zip(network.variables, state, strict=True))
        agree = all(at[index] == x for index, x in zip(network.variables, state, strict=True))
        entries[state] = dense[tuple(at[index] for index in read)] * agree
    return literal.normalized(entries) if any(entries.values()) else None


@pytest.fixture
def as_if_large(monkeypatch):
    """Nothing is written out, as for a network with too many states."""
    monkeypatch.setattr("cacsym.bounds.information.distribution.MOST_STATES", 1)
    monkeypatch.setattr(mutual, "_FEW_STATES", 1)


each_network = pytest.mark.parametrize(
    ("name", "style"), list(itertools.product(SHAPES, ["peaked", "zeros", "extreme"]))
)


def pair(name, style):
    networks = (drawn(name, seed, style) for seed in itertools.count())
    return list(itertools.islice((each for each in networks if joint(each)), 2))


@each_network
def test_a_small_network_gets_the_information_itself(name, style):
    network = pair(name, style)[0]
    truths = [
        literal.information(joint(network), rows)
        for size in (1, 2)
        for rows in itertools.combinations(range(network.inputs), size)
    ]
    claim = rank(network, [0], nats=0).claim
    assert float(claim.information_at_least) == pytest.approx(truths[0], rel=2e-5, abs=1e-10)
    assert claim.rank_at_least == 1 + math.ceil(math.expm1(claim.information_at_least))
    found = certify(network, nats="0.1").claim.information_at_least
    assert float(found) == pytest.approx(max(truths), rel=2e-5, abs=1e-10)


@each_network
def test_tables_come_near_the_information(name, style, as_if_large):
    network = pair(name, style)[0]
    for certificate in rank(network, "even", nats=0), certify(network, nats=0):
        rows = certificate.document.partition.variables(network.inputs)
        truth = literal.information(joint(network), rows)
        assert certificate.claim.information_at_least <= truth + 1e-12
        if style == "peaked" and name != "ring":
            assert certificate.claim.information_at_least >= 0.8 * truth


@each_network
@pytest.mark.parametrize("norm", ["tv", "kl"])
def test_small_networks_get_the_divergence_itself(name, style, norm):
    networks = pair(name, style)
    truth, found = literal.divergence(*map(joint, networks), norm), distance(*networks, norm=norm)
    assert ("infinite" in found.statement) == bool(found.claim.infinite) == (truth == math.inf)
    if truth < math.inf:
        bounds = float(found.claim.distance_at_least), float(found.claim.distance_at_most)
        assert bounds == pytest.approx((truth, truth), rel=1e-6, abs=1e-12)


@each_network
@pytest.mark.parametrize("norm", ["tv", "kl"])
def test_the_bounds_for_large_networks_enclose_the_divergence(name, style, norm, as_if_large):
    networks = pair(name, style)
    truth = literal.divergence(*map(joint, networks), norm)
    claim = distance(*networks, norm=norm).claim
    assert bool(claim.infinite) == (truth == math.inf)
    if truth < math.inf:
        assert (truth / 10 if style == "peaked" else 0) <= claim.distance_at_least <= truth + 1e-12
        assert (norm, style) == ("kl", "zeros") or truth - 1e-12 <= claim.distance_at_most


def test_networks_on_other_graphs_get_only_a_lower_bound(as_if_large):
    networks = drawn("ring", 0), drawn("tucker", 0)
    for norm in "tv", "kl":
        found = distance(*networks, norm=norm)
        assert 0 < found.claim.distance_at_least <= literal.divergence(*map(joint, networks), norm)
        assert "distance_at_most" not in found.claim
        assert "No upper bound" in found.statement


def test_equal_marginals_hide_no_difference(as_if_large):
    same, opposite = (load_network("ab->ab", weights=[w]) for w in (np.eye(2), 1 - np.eye(2)))
    assert distance(same, opposite, norm="tv").claim.distance_at_least > 0.49
    assert distance(same, opposite, norm="kl").claim.infinite


def fitted_loss(probabilities, count, generator):
    """KL from the distribution to a mixture that EM fits to it."""
    weights = probabilities * generator.dirichlet(np.ones(count), probabilities.shape).transpose(
        -1, *range(probabilities.ndim)
    )
    axes = range(1, weights.ndim)
    for _ in range(200):
        parts = masses = weights.sum(tuple(axes), keepdims=True)
        for axis in axes:
            parts = parts * weights.sum(tuple(set(axes) - {axis}), keepdims=True) / masses
        weights = probabilities * parts / parts.sum(0)
    return float((probabilities * np.log(probabilities / parts.sum(0))).sum())


@pytest.mark.parametrize("seed", range(4))
def test_no_mixture_that_em_fits_beats_the_bound(seed):
    generator = np.random.default_rng(seed)
    weights = [np.eye(3) + generator.random((3, 3)) / 200 for _ in range(3)]
    network = load_network("ab,bc,de->abcde", weights=weights)
    probabilities = np.reshape(list(map(float, joint(network).values())), network.input_sizes)
    for count in 1, 2, 3, 6, 9:
        loss = min(fitted_loss(probabilities, count, generator) for _ in range(3))
        least = certify(network, nats=Fraction(math.ceil(loss * 1e6), 10**6)).claim.width_at_least
        assert least <= count
    assert certify(network, nats=0).claim.width_at_least >= 8


def sparse_chain(seed):
    """Its matrices are stored by their nonzeros."""
    generator = np.random.default_rng(seed)
    leaves = [generator.random((40, 2)) ** 4 for _ in range(4)]
    links = [np.eye(40)[::-1] * generator.random(40) + np.eye(40, k=k) for k in (1, 2)]
    network = load_network(
        "ia,ib,ij,jc,jk,kd->abcd", weights=[*leaves[:2], links[0], leaves[2], links[1], leaves[3]]
    )
    assert sum(matrix.is_mostly_zero for matrix in network.weights) == 2
    return network


@pytest.mark.parametrize("large", [False, True])
def test_sparse_weights(large, request):
    if large:
        request.getfixturevalue("as_if_large")
    networks = sparse_chain(0), sparse_chain(1)
    truth = literal.information(joint(networks[0]), [0, 2])
    assert 0.8 * truth < rank(networks[0], "even", nats=0).claim.information_at_least <= truth
    for norm in "tv", "kl":
        claim = distance(*networks, norm=norm).claim
        truth = literal.divergence(*map(joint, networks), norm)
        assert truth / 10 < claim.distance_at_least <= truth <= claim.distance_at_most


def test_a_long_chain_has_information_in_proportion():
    step = np.array([[0.95, 0.05], [0.05, 0.95]])
    tensors = [("T", (i, i + 1)) for i in range(99)]
    chain = TensorNetwork.named(
        tensors, dict.fromkeys(range(100), 2), range(100), [RationalMatrix.from_floats(step)]
    )
    certificate = certify(chain, nats=1)
    assert certificate.document.evidence.lower.rule == "tables"
    assert certificate.claim.width_at_least > 1000


def test_a_network_with_cycles_gets_the_marginal_of_a_few_variables(monkeypatch):
    monkeypatch.setattr("cacsym.bounds.information.distribution.MOST_STATES", 1)
    monkeypatch.setattr(mutual, "_FEW_STATES", 18)
    certificate = rank(drawn("ring", 0), "even", nats=0)
    assert 2 <= len(certificate.document.evidence.lower.variables) < 4
    truth = literal.information(joint(drawn("ring", 0)), [0, 2])
    assert 0 < certificate.claim.information_at_least < truth


def test_a_bound_of_one_says_that_nothing_was_shown():
    network = load_network("ab->ab", weights=[np.eye(2)])
    assert certify(network, nats=0).claim.width_at_least == 2
    assert "Nothing" not in certify(network, nats=0.69).statement
    assert certify(network, nats=0.7).statement.startswith("Nothing was shown")
    assert "nothing was shown" in summarize(rank(network, [0], nats=5).document).words


def circuit(top, left=((1, 2), (3, 4))):
    return load_network(
        Conv((2, 2), Pool(*[Conv((2, 2), Input(2))] * 2)), weights=np.ravel([top, left, np.eye(2)])
    )


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: circuit(np.eye(2), [[1, 2], [-3, 4]]), "row 1, column 0 of matrix 1 is negative"),
        (
            lambda: load_network("ai,ib", weights=[np.eye(2), [[1, -1], [1, 1]]]),
            r"\[0, 1\] of tensor 1",
        ),
        (lambda: circuit([[0, 0], [1, 1]]), "is 0, so it is no distribution: tensor 0"),
        (lambda: circuit(np.eye(2), [[0, 0], [1, 1]]), r"no distribution: tensor \d .* times"),
        (lambda: load_network("1,2,2"), "needs given weights"),
    ],
)
def test_what_is_no_distribution_is_refused_with_the_place(make, reason):
    network = make()
    for job in (
        lambda: certify(network, nats=1),
        lambda: rank(network, "even", nats=1),
        lambda: distance(circuit(np.eye(2)), network, norm="tv"),
    ):
        with pytest.raises(InputError, match=reason):
            job()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"nats": -1}, "0 or more"),
        ({"nats": 1, "epsilon": 0.1}, "only one of them"),
        ({"nats": 1, "against": "self"}, "against mixtures"),
        ({"nats": 1, "against_depth": 2}, "against mixtures"),
        ({"nats": 1, "features": "1,x"}, "leave the features out"),
    ],
)
def test_options_that_do_not_go_with_nats(options, reason):
    with pytest.raises(InputError, match=reason):
        certify(circuit(np.eye(2)), **options)


def test_gaussian_inputs_are_refused_with_the_reason():
    from dataclasses import replace

    from cacsym.network.features import Gaussians

    gaussians = Gaussians(((0, 1), (0, 1)), ((1, 1), (1, 1)))
    with pytest.raises(InputError, match="Gaussian inputs: its tensor is"):
        certify(replace(circuit(np.eye(2)), features=gaussians), nats=1)


def test_only_the_output_in_question_must_not_be_negative():
    network = circuit([[1, 1], [-1, 1]])
    assert isinstance(network, Network)
    certificate = certify(network, nats=0)
    assert certificate.claim.width_at_least == 2
    assert "No given weight is negative" not in certificate.text


@pytest.mark.parametrize("command", ["certify", "rank --rows even", "flatten -o small.json"])
def test_a_frobenius_claim_about_a_distribution_points_to_nats(command, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for last, is_distribution in (1, True), (-1, False):
        np.save("w.npy", np.array([1, 2, 3, 1, 1, 2, 1, 0, 0, last]))
        printed = cli(*command.split(), "1,2,2", "--weights", "w.npy", "--epsilon", "0.1").out
        assert "Frobenius" in printed.splitlines()[0]
        assert ("--nats" in printed) == is_distribution
        assert "mixture" not in printed


def test_a_frobenius_distance_between_distributions_points_to_the_other_norms():
    networks = drawn("tree", 0), drawn("tree", 1)
    assert "--norm tv" in summarize(distance(*networks).document).caution
    assert not summarize(distance(*networks, norm="tv").document).caution
    with pytest.raises(InputError, match="expected frobenius, tv or kl"):
        distance(*networks, norm="l1")


def test_weights_that_floats_lose_are_measured_by_the_checker():
    """Forty tensors favour one channel by 2^60 each, and forty more the other."""
    rows = [[[1, 2**-60]]] * 40 + [[[2**-60, 1]]] * 40 + [np.eye(2)] * 2
    tensors = [(None, "i")] * 80 + [(None, "ia"), (None, "ib")]
    weights = [RationalMatrix.from_floats(np.array(each, float)) for each in rows]
    network = TensorNetwork.named(tensors, dict.fromkeys("iab", 2), "ab", weights)
    assert certify(network, nats=0).claim.information_at_least == Fraction("0.693147")
