"""Holding a network that was read against its source's own outputs, on seeded inputs.

Both run in double precision. Floats only guard the reading here. They decide no claim.
"""

from collections.abc import Callable, Sequence

import numpy as np

from cacsym.errors import InputError, LimitError
from cacsym.feedforward.floats import Floats, activated
from cacsym.feedforward.network import FeedForward

#: Small inputs get past saturated units, and large ones reach clipping and units that are off.
_SCALES = (0, 2**-10, 2**-4, 1, 1, 2**2, 2**4, 2**8, 2**16)
#: The source may be as far off as some runs in which each unit errs by this share of its terms.
_NOISE, _NOISY_RUNS = 2.0**-32, 8
_UNDERFLOW = 1e-290


def compare(network: FeedForward, source: Callable[[Floats], Floats], name: str) -> None:
    """Raise unless `source`, from inputs to outputs with one sample a row, is the network."""
    random, scales = np.random.default_rng(0), np.array(_SCALES)[:, None]
    signed, positive = random.normal(size=(2, len(scales), network.inputs)) * scales
    points = np.vstack([signed, abs(positive[1:])])
    with np.errstate(all="ignore"):
        ours, *noisy = _outputs(network, points, random)
        theirs = source(points)
        tolerance = abs(noisy - ours).max(axis=0) + _NOISE * abs(ours) + _UNDERFLOW
        if theirs.shape != ours.shape:
            raise InputError(
                f"{name} gives {theirs.shape[1]:,} outputs, but the layers as they were read "
                f"give {network.outputs:,}"
            )
        judged = np.isfinite(tolerance)
        different = judged & ~(abs(theirs - ours) <= tolerance)
    if not judged.any(axis=0).all():
        raise _too_large()
    if different.any():
        sample, y = np.argwhere(different)[0]
        raise InputError(
            f"{name} computes something other than the layers as they were read: on a seeded "
            f"input, its output {y} is {theirs[sample, y]:.12g}, and they give "
            f"{ours[sample, y]:.12g}"
        )


def _outputs(network: FeedForward, points: Floats, random: np.random.Generator) -> Floats:
    """For each run, sample and output. The first run has no noise."""
    noise = np.array([0, *[_NOISE] * _NOISY_RUNS])[:, None, None]
    values = np.broadcast_to(points, (len(noise), *points.shape))
    for layer in network.layers:
        weights, biases = _floats(layer.weights).T, _floats([layer.biases])
        sums = values @ weights + biases
        sizes = abs(values[0]) @ abs(weights) + abs(biases)
        values = activated(sums + noise * sizes * random.normal(size=sums.shape), layer.activation)
    return values


def _floats(rows: Sequence[Sequence[object]]) -> Floats:
    try:
        return np.array(rows, float)
    except OverflowError:
        raise _too_large() from None


def _too_large() -> LimitError:
    return LimitError(
        "the model's values pass the limit of double precision, so the reading cannot be compared "
        "with it; scale its weights down"
    )
