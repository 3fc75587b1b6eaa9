"""The upper bound on a shallow network's width: how many rank-one terms add up to the tensor."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cacsym.engine.steps import Bound, places
from cacsym.network import Conv, Convnet, Input, Network
from cacsym.network.convnet import fold
from cacsym.powers import Powers


class Sufficient(NamedTuple):
    width: Powers
    rule: Literal["terms", "entries", "evaluation"]


class _Terms(NamedTuple):
    in_a_channel: Powers
    has_a_leaf: bool  #: a subnetwork of one input is pooled in, so each channel has its own terms


def sufficient_width(network: Network, bound: Bound) -> Sufficient:
    """The fewest terms that a rule counts. A lossless evaluation has counted the entries."""
    sizes = [(s.width, n) for s, n in places(bound.root).items() if isinstance(s.node, Input)]
    options = [
        Sufficient(fold(network.shape, _terms).in_a_channel, "terms"),
        Sufficient(Powers([*sizes, (max(sizes)[0], -1)]), "entries"),
    ]
    if bound.entries is not None:
        options.append(Sufficient(Powers.of(bound.entries), "evaluation"))
    return min(options, key=lambda option: option.width)


def _terms(node: Convnet, below: Sequence[_Terms]) -> _Terms:
    if node.inputs == 1:
        return _Terms(Powers(), True)
    if isinstance(node, Conv):
        channels = node.shape.columns if below[0].has_a_leaf else 1
        return _Terms(below[0].in_a_channel * Powers.of(channels), False)
    left, right = below
    return _Terms(left.in_a_channel * right.in_a_channel, left.has_a_leaf or right.has_a_leaf)
