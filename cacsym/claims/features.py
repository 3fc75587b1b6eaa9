"""The representational layer: the features that a claim is about, as a certificate has them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from cacsym.certificate.circuits import Capacity, FeatureTable, Rank
from cacsym.check import limits
from cacsym.claims.independence import independent_points, parse_feature
from cacsym.errors import InputError, LimitError, NoProofError
from cacsym.files.places import unexpected
from cacsym.network import Input, Network
from cacsym.network.convnet import distinct_nodes
from cacsym.network.features import Gaussians
from cacsym.network.tensor_network import TensorNetwork

#: Expressions in x: a list, or one text with commas between them.
Features = str | Sequence[str]


def feature_table(
    network: Network | TensorNetwork, features: Features | None
) -> FeatureTable | None:
    """The features that were asked for, or else the network's own. They must be independent."""
    if network.features is not None:
        if features is not None:
            raise InputError("features: this network has its own, Gaussian ones; leave these out")
        _require_distinct(network.features)
        return FeatureTable(means=network.features.means, deviations=network.features.deviations)
    if features is None:
        return None
    texts = _split(features) if isinstance(features, str) else features
    if not isinstance(texts, Sequence):
        raise unexpected("features", 'expressions in x, such as "1,x,x^2"', features)
    if len(texts) > limits.MAX_FEATURES:
        raise LimitError(
            f"features: the limit is {limits.MAX_FEATURES}, found {len(texts)}; leave them out, "
            "as the bounds hold for any features that are linearly independent"
        )
    functions = tuple(parse_feature(text, number).text for number, text in enumerate(texts, 1))
    if (sizes := _input_sizes(network)) != {len(functions)}:
        raise InputError(
            f"features: found {len(functions)}, but each entry of an input needs one, and the "
            f"inputs have size {' and '.join(map(str, sorted(sizes)))}"
        )
    independent_points(functions)
    return FeatureTable(functions)


def with_points(document: Rank | Capacity) -> Rank | Capacity:
    """With the evidence that its features are independent, if they need any."""
    features = document.parameters.features
    if features is None or features.functions is None:
        return document
    points = independent_points(features.functions)
    return replace(document, evidence=replace(document.evidence, points=points))


def _split(text: str) -> list[str]:
    """At the commas outside brackets.

    >>> _split("1, max(0,x)")
    ['1', ' max(0,x)']
    """
    parts, depth = [""], 0
    for piece in re.split("([(),])", text):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _input_sizes(network: Network | TensorNetwork) -> set[int]:
    if isinstance(network, TensorNetwork):
        return set(network.input_sizes)
    return {node.size for node in distinct_nodes(network.shape) if isinstance(node, Input)}


def _require_distinct(gaussians: Gaussians) -> None:
    for variable, rows in enumerate(zip(gaussians.means, gaussians.deviations, strict=True)):
        first: dict[tuple[Fraction, Fraction], int] = {}
        for channel, pair in enumerate(zip(*rows, strict=True)):
            if first.setdefault(pair, channel) != channel:
                raise NoProofError(
                    f"features: Gaussians {first[pair]} and {channel} of variable {variable} are "
                    "equal, so a bound on the tensor is none on the function; merge them, or "
                    'remove "features" for a claim about the tensor'
                )
