"""The upper bound on a shallow network's width: how many rank-one terms add up to the tensor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cacsym.bounds.bound import Bound
from cacsym.certificate.evidence import Entries, LosslessEvaluation, Lower, Terms, Upper
from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import fold
from cacsym.powers import Powers


class _Terms(NamedTuple):
    in_a_channel: Powers
    has_a_leaf: bool  #: a subnetwork of one input is pooled in, so each channel has its own terms


def width_bounds(network: Network, lower: Bound[Lower] | None) -> Iterator[Bound[Upper]]:
    """Count the terms of the expanded sums, the tensor's fibres, and a lossless bound's entries."""
    yield Bound(fold(network.shape, _terms).in_a_channel, Terms)
    sizes = fold(network.shape, _input_sizes)
    yield Bound(Powers([*sizes.items(), (max(sizes), -1)]), Entries)
    if lower is not None and lower.entries is not None:
        yield Bound(Powers.of(lower.entries), LosslessEvaluation)


def _input_sizes(node: Convnet, below: Sequence[Counter[int]]) -> Counter[int]:
    """How many inputs have each size."""
    return sum(below[1:], below[0]) if below else Counter([node.output_size])


def _terms(node: Convnet, below: Sequence[_Terms]) -> _Terms:
    if node.inputs == 1:
        return _Terms(Powers(), True)
    if isinstance(node, Conv):
        channels = node.shape.columns if below[0].has_a_leaf else 1
        return _Terms(below[0].in_a_channel * Powers.of(channels), False)
    left, right = below
    return _Terms(left.in_a_channel * right.in_a_channel, left.has_a_leaf or right.has_a_leaf)
