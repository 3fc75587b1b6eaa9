"""How often the bounds are exact. Each survey prints its exact cases, and all that it tried."""

import random
from collections.abc import Iterable
from itertools import product

import numpy as np

import cacsym
from benchmarks.peers import brute_force_rank
from cacsym.network import Conv, Convnet, Input, Network, Pool, TensorNetwork


def _report(results: Iterable[bool]) -> None:
    exact = list(results)
    print(sum(exact), len(exact))


def _bounds_meet(network: Network | list[int], rows: Iterable[int]) -> bool:
    return bool(cacsym.rank(network, sorted(rows)).claim.exact)


def partitions(count: int) -> None:
    """A sample of the 158,750 partitions of the eight-input models with widths up to 5."""
    cases = list(product(product(range(1, 6), repeat=4), range(1, 255)))
    sample = random.Random(0).sample(cases, min(count, len(cases)))
    _report(_bounds_meet([1, *rs], (i for i in range(8) if rows >> i & 1)) for rs, rows in sample)


def random_trees(count: int) -> None:
    """Binary trees whose inputs, splits, widths and number of rows are drawn uniformly."""
    rng = random.Random(0)

    def tree(inputs: int, rows: int) -> Convnet:
        width = rng.randint(2, 7)
        if inputs == 1:
            return Conv((rows, width), Input(width))
        left = rng.randint(1, inputs - 1)
        return Conv((rows, width), Pool(tree(left, width), tree(inputs - left, width)))

    def case() -> tuple[Network, list[int]]:
        inputs = rng.randint(2, 12)
        return Network(tree(inputs, 1)), rng.sample(range(inputs), rng.randint(1, inputs - 1))

    _report(_bounds_meet(*case()) for _ in range(count))


def _random_network(rng: random.Random) -> TensorNetwork:
    """2 to 8 tensors and variables, with sizes from 2 to 5.

    A random tree joins the tensors, and up to as many more indices join two or three of them each.
    """
    count, variables = rng.randint(2, 8), rng.randint(2, 8)
    holders = [[rng.randrange(count)] for _ in range(variables)]
    holders += [[tensor, rng.randrange(tensor)] for tensor in range(1, count)]
    for _ in range(rng.randint(0, count)):
        holders.append(rng.sample(range(count), min(count, rng.choice((2, 2, 2, 3)))))
    tensors = [(None, [i for i, held in enumerate(holders) if t in held]) for t in range(count)]
    sizes = {index: rng.randint(2, 5) for index in range(len(holders))}
    return TensorNetwork.named(tensors, sizes, range(variables))


def tensor_networks(count: int) -> None:
    """The lower bound is the rank that brute force finds."""
    rng = random.Random(0)

    def reaches(seed: int) -> bool:
        network = _random_network(rng)
        rows = sorted(rng.sample(range(network.inputs), rng.randint(1, network.inputs - 1)))
        least = cacsym.rank(network, rows).claim.rank_at_least
        return bool(least == brute_force_rank(network, rows, seed))

    _report(map(reaches, range(count)))


def planted_sums(count: int) -> None:
    """Sums of r products of small integers, with r at most every size. A few need fewer than r."""

    def is_exact(seed: int) -> bool:
        rng = np.random.default_rng(seed)
        terms, letters = int(rng.integers(2, 6)), "abcd"[: rng.integers(3, 5)]
        factors = [rng.integers(-3, 4, (terms + rng.integers(3), terms)) for _ in letters]
        array = np.einsum(",".join(f"{letter}z" for letter in letters) + f"->{letters}", *factors)
        claim = cacsym.certify(cacsym.load_network(array)).claim
        return bool(claim.exact and claim.width_at_most <= terms)

    _report(map(is_exact, range(count)))
