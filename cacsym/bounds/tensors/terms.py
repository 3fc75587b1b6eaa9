"""The upper bound on a shallow network's width: indices that leave only products once fixed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from networkx.utils import UnionFind

from cacsym.bounds.bound import Bound
from cacsym.certificate.evidence import Lower, Terms, Upper
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers


def width_bounds(network: TensorNetwork, _: Bound[Lower] | None) -> Iterator[Bound[Upper]]:
    for fixed in separating_indices(network, network.sizes):
        yield Bound(Powers((network.sizes[index], 1) for index in fixed), partial(Terms, fixed))


def separating_indices(network: TensorNetwork, sizes: Sequence[int]) -> Iterator[list[int]]:
    """Two greedy choices, which free the variables' indices first or last.

    The first fixes the hidden units of a Boltzmann machine. The second is never worse than one term
    for each value of all the variables but a largest.
    """
    read = set(network.variables)
    largest_first = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    variables = [index for index in largest_first if index in read]
    summed = [index for index in largest_first if index not in read]
    for order in variables + summed, summed + variables:
        yield _left_fixed(network, order)


def _left_fixed(network: TensorNetwork, order: Iterable[int]) -> list[int]:
    """Start with every index fixed, and free each in turn unless that would join two variables."""
    readers, holders = Counter(network.variables), network.holders
    joined: UnionFind[int] = UnionFind()
    with_variable, fixed = set[int](), []
    for index in order:
        groups = {joined[tensor] for tensor in holders[index]}
        variables = readers[index] + len(groups & with_variable)
        if variables > 1:
            fixed.append(index)
            continue
        joined.union(*groups)
        if variables:
            with_variable.add(joined[holders[index][0]])
    return sorted(fixed)
