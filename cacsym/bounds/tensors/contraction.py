"""A tensor network's rank from below, by contracting as large a part of it as is affordable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from cacsym.bounds.bound import Bound
from cacsym.bounds.matricization import Matricization
from cacsym.bounds.tensors.flow import cheapest_cut, widest_paths
from cacsym.bounds.tensors.minor import Minor
from cacsym.bounds.tensors.restrictions import Restriction, Restrictions
from cacsym.certificate.evidence import Contraction, LosslessContraction, Lower, NoEvidence
from cacsym.engine.linear import PRIMES
from cacsym.engine.probing import SEED
from cacsym.network import exponentials
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers

#: A matricization with at most this many entries is not worth restricting.
_SMALL = 2**12


def contraction_bounds(
    matricization: Matricization[TensorNetwork], to_beat: Powers | int
) -> Iterator[Bound[Lower]]:
    """Ever larger minors, until one meets the cut. If none is affordable, the bound is 0."""
    if to_beat >= matricization.cut.value.at_most(matricization.budget):
        return
    minor, is_exponential = None, matricization.network.is_exponential
    primes = [exponentials.PRIME] if is_exponential else PRIMES
    for minor in _minors(matricization):
        for prime in primes:  # the second is for weights that the first divides
            if rank := minor.rank_modulo(prime):
                break
        bound: Bound[Lower] = Bound(Powers.of(rank), partial(_evidence, minor, prime))
        if not minor.whole and rank >= min(minor.shape[1:]):
            bound = replace(bound, capped="budget" if 2 * rank > matricization.budget else "work")
        yield bound
        if rank == matricization.cut.value:
            return
        if minor.whole:
            is_rational = minor.network.weights and not is_exponential
            if is_rational and (exact := minor.exact_rank()) is not None:
                evidence = partial(_evidence, minor, None)
                yield Bound(Powers.of(exact), evidence, lossless=LosslessContraction())
            return
    if minor is None:
        yield Bound(Powers.of(0), NoEvidence, capped="work")


def _minors(matricization: Matricization[TensorNetwork]) -> Iterator[Minor]:
    """One that is just large enough to meet the cut, then the largest that is affordable."""
    network, budget = matricization.network, matricization.budget
    is_row = matricization.rows.sides(network.inputs)
    minor_of = cache(partial(Minor, network, is_row))

    def first_affordable(restrictions: Iterable[Restriction]) -> Iterator[Minor]:
        return islice((minor for minor in map(minor_of, restrictions) if minor.affordable), 1)

    def lines(side: bool) -> Powers:
        indices = {index for v, index in enumerate(network.variables) if is_row[v] == side}
        return Powers((network.sizes[index], 1) for index in indices)

    rows, columns = lines(True), lines(False)
    whole = [Restriction(network.sizes)] if min(rows, columns) <= budget else []
    if rows * columns <= _SMALL:
        yield from first_affordable(whole)
    paths, cut = matricization.derived(widest_paths), matricization.derived(cheapest_cut)
    with_side = Restrictions(network, is_row, paths, cut.indices, budget).with_side
    enough = cut.cost.at_most(budget)
    if minor_of(with_side(1)).affordable:
        yield from first_affordable(map(with_side, _halves(enough, 0)))
        yield from first_affordable(chain(whole, map(with_side, _halves(budget, enough))))
    elif network.weights is None:
        yield from first_affordable(with_side(n, narrow=True) for n in _halves(enough, 0))


def _halves(largest: int, above: int) -> list[int]:
    return [side for k in range(largest.bit_length()) if (side := largest >> k) > above]


def _evidence(minor: Minor, modulus: int | None) -> Contraction:
    network, (sizes, fixed, probes) = minor.network, minor.restriction
    return Contraction(
        modulus=modulus,
        seed=SEED if network.weights is None or probes else None,
        sizes=None if sizes == network.sizes else sizes,
        fixed=fixed or None,
        probes=probes or None,
        order=minor.plan.order,
    )
