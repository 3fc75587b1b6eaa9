"""The target beside the network, and their difference, sampled in floating point."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

import numpy as np
from markupsafe import Markup

from cacsym.errors import LimitError
from cacsym.feedforward import FeedForward
from cacsym.feedforward.expression import Expression
from cacsym.feedforward.floats import Floats, activated
from cacsym.feedforward.samples import Samples
from cacsym.report.document import Figure
from cacsym.report.pictures import BLUE, ORANGE, RED
from cacsym.report.pictures.plots import Curve, draw_curves, draw_map

MAX_UNITS = 20_000
_GRID = 48  #: samples along each side of a map
_BOX_ENDS = 2048  #: the most that a curve is sampled at


def approximation_figures(
    target: Expression, network: FeedForward, epsilon: Fraction | None, covering: str
) -> Iterator[Figure]:
    """One figure, or one for each of three slices of the box. `epsilon` bounds every error."""
    if sum(len(layer.biases) for layer in network.layers[:-1]) > MAX_UNITS:
        yield Figure([], f"Networks with more than {MAX_UNITS:,} units are not plotted.")
        return
    slices = [[0.0], [0.5], [1.0]] if network.inputs == 3 else [[]]
    grids = [_line(covering)] if network.inputs == 1 else list(map(_square, slices))
    try:
        bound, samples = inf if epsilon is None else float(epsilon), Samples(target)
        f = np.array([samples.at(points) for points in grids])
        N = np.array([_outputs(network, samples.in_domain(points)) for points in grids])
        faithful = bool(np.all(abs(f - N) <= 1.01 * bound + 1e-3 * abs(f).max()))
    except (LimitError, OverflowError):
        faithful = False
    if not faithful:
        yield Figure([], "Floating point cannot follow these functions, so they are not plotted.")
        return
    # A difference above the proved bound is rounding, and a plot of it would mislead.
    with_error = (epsilon is None or 0 < bound < 1e300) and bool(np.all(abs(f - N) <= bound))
    caption = "Sampled in floating point" + (
        "." if with_error else ", which is too coarse to show the difference."
    )
    if network.inputs == 1:
        x = samples.in_domain(grids[0])[:, 0].tolist()
        plots = _curves(x, f[0], N[0], bound if with_error else None)
        yield Figure(list(plots), caption, illustration=True)
        return
    scale = float(max(abs(f).max(), abs(N).max())) or 1.0
    widest = bound if bound < inf else float(abs(f - N).max()) or 1.0
    for z, wanted, found in zip(slices, f, N, strict=True):
        at = f", z = {samples.in_domain(np.array([0, 0, *z]))[2]:g}" if z else ""
        shown = [("target f", wanted, scale), ("network N", found, scale)]
        shown += [("f − N", wanted - found, widest)] * with_error
        maps = [
            draw_map(name + at, values.reshape(_GRID, _GRID).tolist(), largest, target.domain)
            for name, values, largest in shown
        ]
        yield Figure(maps, caption if z == slices[-1] else "", illustration=True, main=-1)


def _outputs(network: FeedForward, points: Floats) -> Floats:
    with np.errstate(all="ignore"):
        for layer in network.layers:
            sums = points @ np.array(layer.weights, float).T + np.array(layer.biases, float)
            points = activated(sums, layer.activation)
    return points[:, 0]


def _line(covering: str) -> Floats:
    """A grid, and the ends of the covering's boxes, which crowd wherever f has fine detail."""
    ends, pending = [], [(0.0, 1.0)]
    for symbol in covering:
        low, high = pending.pop()
        if symbol == ".":
            ends.append(high)
        else:
            pending += [((low + high) / 2, high), (low, (low + high) / 2)]
    return np.union1d(np.linspace(0, 1, 601), ends[:: 1 + len(ends) // _BOX_ENDS])[:, None]


def _square(z: list[float]) -> Floats:
    """The centres of a grid's cells, row by row from y = 0."""
    steps = (np.arange(_GRID) + 0.5) / _GRID
    return np.array([[x, y, *z] for y in steps for x in steps])


def _curves(x: list[float], f: Floats, N: Floats, bound: float | None) -> Iterator[Markup]:
    halo = Curve("target f", x, f.tolist(), f"{BLUE}66", width=7)
    yield draw_curves(
        "The target and the network", [halo, Curve("network N", x, N.tolist(), ORANGE)]
    )
    if bound is not None:
        upper = Curve("proved bound", [x[0], x[-1]], [bound, bound], RED, style="--")
        lower = upper._replace(name="", y=[-bound, -bound])
        difference = Curve("f − N", x, (f - N).tolist(), BLUE)
        yield draw_curves("Their difference", [difference, *[upper, lower] * (bound < inf)])
