"""The representational layer: the features of a claim, and points that show them independent."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cacsym.certificate.circuits import Capacity, FeatureTable, Rank
from cacsym.check import limits
from cacsym.check.precision import working_precision
from cacsym.errors import CacsymError, InputError, LimitError, NoProofError
from cacsym.files.places import unexpected
from cacsym.network import Input, Network
from cacsym.network.convnet import distinct_nodes
from cacsym.network.features import Gaussians
from cacsym.network.tensor_network import TensorNetwork

if TYPE_CHECKING:
    from flint import arb

    from cacsym.feedforward.expression import Expression

#: Expressions in x: a list, or one text with commas between them.
Features = str | Sequence[str]
#: Fewer than the checker's bits, so that it sees all that is seen here.
_BITS = 384
#: A pivot must be known to this many bits.
_PIVOT_BITS = 64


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
    functions = tuple(_parsed(text, number).text for number, text in enumerate(texts, 1))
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


def _parsed(text: str, number: int) -> Expression:
    from cacsym.feedforward.expression import parse

    try:
        expression = parse(text)
    except CacsymError as error:
        raise type(error)(str(error).replace("expression", f"feature {number}", 1)) from None
    if expression.dimension > 1:
        raise InputError(f"feature {number}: expected a function of x alone, found {text!r}")
    return expression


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


@lru_cache(16)
def independent_points(functions: tuple[str, ...]) -> tuple[Fraction, ...]:
    """As many points as functions, at which their values make a nonsingular matrix.

    This is Gaussian elimination in balls, which takes each point whose row leaves a pivot.

    >>> print(*independent_points(("1", "x", "abs(x)")))
    -1 0 1
    """
    expressions = [_parsed(text, number) for number, text in enumerate(functions, 1)]
    pivots: dict[int, list[arb]] = {}  # by its column, a row that is 1 there
    points, defined = [], 0
    with working_precision(_BITS):
        for point in dict.fromkeys(_candidates(expressions)):
            if (row := _values(expressions, point)) is None:
                continue
            defined += 1
            for column, pivot in pivots.items():
                row = [x - row[column] * y for x, y in zip(row, pivot, strict=True)]
            usable = (
                column
                for column, x in enumerate(row)
                if column not in pivots and x != 0 and x.rel_accuracy_bits() >= _PIVOT_BITS
            )
            if (found := next(usable, None)) is not None:
                pivots[found] = [x / row[found] for x in row]
                points.append(point)
            if len(points) == len(functions):
                return tuple(sorted(points))
    if not defined:
        raise InputError("features: found no real number at which all of them are defined")
    first = min(set(range(len(functions))) - set(pivots))
    raise NoProofError(
        f"features: found no proof that they are linearly independent. At all {defined} points "
        f"tried, {functions[first]} is {'a combination of those before it' if first else '0'}, or "
        f"too close to that for {_BITS} bits to tell; scale up what sets it apart, or leave it out "
        "and make the inputs smaller"
    )


def _candidates(expressions: Sequence[Expression]) -> Iterator[Fraction]:
    """Plain points of [0,1] first, then ever wider ranges, then some by each number that occurs."""
    count = 2 * len(expressions) + 8
    halvings = [Fraction(0), Fraction(1)]
    halvings += (Fraction(k, 2**n) for n in range(1, count.bit_length()) for k in range(1, 2**n, 2))
    yield from halvings
    uneven = [Fraction(k * 619 % 1009, 1009) for k in range(1, count)]  # no period fits these
    for scale in (1, -1, 4, -4, 16, -16, 256, -256):
        yield from (scale * point for point in (Fraction(1), *uneven))
    operations = (operation for each in expressions for operation in each.operations)
    numbers = sorted({operation.number for operation in operations if operation.name == "number"})
    for number in numbers[: 2 * count]:
        for sign in (1, -1):
            yield from (sign * number * Fraction(k, 1024) for k in (512, 1023, 1025, 1536, 2048))


def _values(expressions: Sequence[Expression], point: Fraction) -> list[arb] | None:
    """None where one may be undefined."""
    from cacsym.feedforward.jets import Frame
    from cacsym.feedforward.spans import DomainError

    frame = Frame(((point, point),), (point,))
    try:
        return [expression.fold(frame.apply).values.ball for expression in expressions]
    except DomainError:
        return None
