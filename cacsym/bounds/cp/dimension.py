"""The shallow width from below for almost all weights, by the rank of a Jacobian."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from math import prod
from typing import Any, NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.bounds.cp.gap import Gap
from cacsym.bounds.cp.probes import Probed
from cacsym.certificate.evidence import Dimension, Stronger
from cacsym.engine.linear import PRIMES, array_rank
from cacsym.engine.probing import SEED
from cacsym.errors import InputError
from cacsym.meter import TooCostly
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

_MOST_ENTRIES = 2**21  #: of a Jacobian
_MOST_RANKS, _MOST_PLANS = 2, 32


class _Witness(NamedTuple):
    """The network at sizes that may be smaller, and what its Jacobian could show at best."""

    network: TensorNetwork
    in_a_term: int  #: the parameters of one product of vectors
    hope: int


def dimension_bounds(gap: Gap) -> Iterator[Bound[Stronger]]:
    """Ever higher widths, from the Jacobians of the network at its own sizes or at smaller ones.

    Smaller variables leave the rival fewer parameters, and smaller bonds cost less.
    """
    tried: set[tuple[int, ...]] = set()  # for each, only the largest bonds that are affordable
    for network, in_a_term, hope in islice(_witnesses(gap), _MOST_PLANS):
        if hope <= gap.least or len(tried) == _MOST_RANKS:
            return
        if network.input_sizes in tried:
            continue
        samples = (hope - 1) * in_a_term + 1
        probed = Probed(network, [0] * network.inputs, [samples])
        if _is_affordable(probed, samples):
            tried.add(network.input_sizes)
            rank = array_rank(jacobian(probed, PRIMES[0]), PRIMES[0])
            if (width := -(-rank // in_a_term)) > gap.least:
                sizes = None if network.sizes == gap.network.sizes else network.sizes
                evidence = partial(
                    Dimension,
                    modulus=PRIMES[0],
                    seed=SEED,
                    sizes=sizes,
                    samples=samples,
                    order=probed.plan.order,
                )
                yield Bound(Powers.of(width), evidence)


def _witnesses(gap: Gap) -> list[_Witness]:
    """The most hopeful first, and among those the largest."""
    network, found = gap.network, {}
    read = set(network.variables)
    spans = dict(zip(network.variables, gap.spans, strict=True))
    inner = max((size for i, size in enumerate(network.sizes) if i not in read), default=1)
    if network.weight_space_dim <= gap.least * (1 + sum(span > 1 for span in gap.spans)):
        return []
    for for_variables in _caps(max(gap.spans)):
        for for_others in _caps(inner):
            sizes = tuple(
                min(spans[i], for_variables) if i in read else min(size, for_others)
                for i, size in enumerate(network.sizes)
            )
            if sizes not in found:
                found[sizes] = _witness(network, sizes, gap)
    return sorted(found.values(), key=lambda w: (-w.hope, -w.network.weight_space_dim))


def _caps(largest: int) -> list[int]:
    """Sizes from this one down, each about three quarters of the last."""
    caps = [largest]
    while caps[-1] > 2:
        caps.append(caps[-1] * 3 // 4)
    return caps


def _witness(network: TensorNetwork, sizes: tuple[int, ...], gap: Gap) -> _Witness:
    """The network at these sizes, or at its own if a shared array would get two shapes."""
    try:
        smaller = replace(network, sizes=sizes, features=None)
    except InputError:
        smaller = network
    in_a_term = 1 + sum(size - 1 for size in smaller.input_sizes)
    entries = prod(smaller.sizes[index] for index in set(smaller.variables))
    dimension = min(smaller.weight_space_dim - _redundant(smaller), entries, gap.budget)
    return _Witness(smaller, in_a_term, gap.most.at_most(-(-dimension // in_a_term)))


def _redundant(network: TensorNetwork) -> int:
    """About how many weights change nothing, since another tensor can undo them. It is a guess."""
    if network.shared:
        return 0
    read, total = set(network.variables), 0
    for index, (size, holders) in enumerate(zip(network.sizes, network.holders, strict=True)):
        smallest = min(prod(network.shapes[network.tensors[t].array]) for t in holders)
        if index not in read and len(holders) == 2:
            total += min(size * size, smallest) - 1
        else:
            total += (size - 1) * (len(holders) - 1)
    return min(total, network.weight_space_dim // 2)


def _is_affordable(probed: Probed, samples: int) -> bool:
    network = probed.network
    placed = sum(prod(network.shapes[tensor.array]) for tensor in network.tensors)
    if not probed.is_small or placed * samples > _MOST_ENTRIES:
        return False
    with suppress(TooCostly):
        meter = probed.paid()
        meter.pay(3 * meter.spent)  # going back through the order costs up to three more runs
        meter.pay_for_blocks(3, placed, samples)
        meter.pay_for_ranks_modulo(1, network.weight_space_dim, samples)
        return sum(probed.plan.entries(step.result) for step in probed.plan.steps) <= _MOST_ENTRIES
    return False


def jacobian(probed: Probed, prime: int) -> Any:
    """A row for each probe, and a column for each weight."""
    import numpy as np

    network, (samples,) = probed.network, probed.shape
    columns = [np.zeros((samples, prod(shape)), np.int64) for shape in network.shapes]
    for (array, indices), gradient in zip(network.tensors, probed.gradients(prime), strict=False):
        long = [index for index in indices if network.sizes[index] > 1]
        labels = [long.index(index) for index in long]
        places = np.arange(columns[array].shape[1]).reshape([network.sizes[i] for i in long])
        diagonal = np.einsum(places, labels, list(dict.fromkeys(labels))).ravel()
        columns[array][:, diagonal] += gradient.reshape(samples, -1)
    return np.hstack(columns) % prime
