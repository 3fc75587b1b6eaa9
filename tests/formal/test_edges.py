"""Exact claims of the kind `edges`: both checkers agree in every arithmetic, and on near misses."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest

import cacsym
from cacsym.check.measure import measure_edge_ranks
from tests.formal.agreement import assert_agreement, examples
from tests.support import strategies
from tests.support.edges import INTEGERS, RESIDUES, TRAIN, edges, generic
from tests.support.forgery import changed

#: Small primes lose ranks, and so show any difference in the seeds or in the place of an edge.
ARITHMETICS = INTEGERS, *(RESIDUES | {"modulus": p} for p in (2, 3, 7, 2**24 - 3))


def in_arithmetic(certificate, arithmetic):
    """With the bounds that the Python checker derives in it, if it serves this network."""
    copy = changed(changed(certificate, "evidence.arithmetic", arithmetic), "lemmas", ...)
    with suppress(cacsym.check.Refusal):
        found = measure_edge_ranks(json.dumps(copy), None)
        for key, bounds in zip(("width_at_least", "width_at_most"), found, strict=True):
            copy["claim"][key] = str(max(bounds))
            for edge, bound in zip(copy["claim"]["edges"], bounds, strict=True):
                edge[key] = str(bound)
    return copy | {"lemmas": []}


def written(networks):
    for network in networks:
        with suppress(cacsym.InputError):  # it has a cycle, or no edge
            yield cacsym.certify(network, against="self", formal=True).data


def circuits():
    for seed, network in enumerate(examples(strategies.networks(), 60)):
        weights = strategies.random_weights(network, seed, (-1, 0, 0, 1, 2, 5))
        yield from (network, strategies.with_weights(network, weights))


def forests():
    found = examples(strategies.tree_networks(most_tensors=7), 120)
    for network in found + examples(strategies.tensor_networks(), 60):
        yield from (network, replace(network, weights=None))


def trained():
    for seed, network in enumerate(examples(strategies.uneven_circuits(), 30)):
        yield strategies.with_trained_arrays(network, seed)


def long_entries():
    """A singular Gram matrix of these is long enough to be replaced by a basis."""
    for seed, network in enumerate(examples(strategies.uneven_circuits(), 30)):
        yield strategies.with_random_arrays(network, seed, scales=(0, 3**80, 3**80))


def lists_a_tree(certificate):
    """`EdgesClaim.Lists` holds of some tree: of two edges that share a row, the later is above."""
    rows = [set(edge["rows"].split(",")) for edge in certificate["claim"]["edges"]]
    return all(first < later or not first & later for first, later in combinations(rows, 2))


@pytest.mark.parametrize("networks", [circuits, forests, trained, long_entries])
def test_random_networks_in_every_arithmetic(networks, lean):
    certificates = list(written(networks()))
    assert len(certificates) > 20
    assert assert_agreement(lean, certificates) == certificates
    copies = [in_arithmetic(each, numbers) for each in certificates for numbers in ARITHMETICS]
    proved = assert_agreement(lean, copies)
    assert len(proved) >= 4 * len(certificates)
    assert all(map(lists_a_tree, proved))
    listed = [edge for each in proved for edge in each["claim"]["edges"]]
    assert {edge["width_at_least"] == edge["width_at_most"] for edge in listed} == {False, True}


def test_no_bound_of_any_edge_may_change(lean):
    copies = [
        changed(certificate, f"claim.edges.{k}.{key}", str(max(0, int(edge[key]) + step)))
        for certificate in written(trained())
        for k, edge in enumerate(certificate["claim"]["edges"])
        for key, step in [("width_at_least", 1), ("width_at_most", -1)]
        if edge[key] != "0"
    ]
    assert {answer.partition(":")[0] for answer in lean(*copies)} == {"refused"}


def test_a_cycle_is_refused(lean):
    ring = TRAIN | {"sizes": [2] * 6, "tensors": [[0, 3, 5], [3, 1, 4], [4, 2, 5]]}
    [answer] = lean(generic(edges(RESIDUES, [("0", 2, 2), ("0,1", 2, 2)], network=ring)))
    assert answer.startswith("refused: the network must be a tree")
