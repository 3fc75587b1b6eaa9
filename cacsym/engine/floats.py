"""Arrays of floats with labelled axes. Floats only find evidence; they never decide a claim."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from math import log2, prod
from typing import TYPE_CHECKING, Any, TypeAlias

from cacsym.engine.plan import ContractionPlan, Indices, plan_contraction

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"
Labels: TypeAlias = Sequence[Hashable]
Labelled: TypeAlias = "tuple[Array, Labels]"
Planning: TypeAlias = Callable[[Sequence[Indices], Indices, Sequence[int]], ContractionPlan]


def einsum(*operands: Labelled, keep: Labels = ()) -> Array:
    """As NumPy's, for any number of arrays with any labels.

    >>> import numpy
    >>> einsum((numpy.eye(2), "ab"), (numpy.array([3.0, 4.0]), "b"), keep="a").tolist()
    [3.0, 4.0]
    """
    plan = plan_einsum([(array.shape, labels) for array, labels in operands], keep)
    sizes = {x: n for array, labels in operands for x, n in zip(labels, array.shape, strict=True)}
    result: Array = plan.run([array for array, _ in operands])
    return result.reshape([sizes[label] for label in keep])


def plan_einsum(
    operands: Iterable[tuple[Sequence[int], Labels]],
    keep: Labels = (),
    planning: Planning = plan_contraction,
) -> ContractionPlan:
    """The plan for arrays with these shapes and labels. Recent plans are remembered."""
    numbers: dict[Hashable, int] = {}
    sizes: dict[int, int] = {}
    inputs = []
    for shape, labels in operands:
        inputs.append(tuple(numbers.setdefault(label, len(numbers)) for label in labels))
        sizes.update(zip(inputs[-1], shape, strict=True))
    plan = _short_plan if len(inputs) <= 64 else _long_plan
    output = tuple(numbers[label] for label in keep)
    return plan(planning, tuple(inputs), output, tuple(sizes.values()))


def _plan(
    planning: Planning, inputs: tuple[Indices, ...], output: Indices, sizes: tuple[int, ...]
) -> ContractionPlan:
    return planning(inputs, output, sizes)


_short_plan, _long_plan = lru_cache(1024)(_plan), lru_cache(8)(_plan)


def rescaled(array: Array) -> tuple[Array, float]:
    """The array over its largest entry, and log2 of that. Zero stays as it is."""
    largest = float(abs(array).max())
    return (array / largest, log2(largest)) if largest else (array, 0.0)


def reciprocals(values: Array) -> Array:
    """1 / x for each positive x, and 0 for the others."""
    import numpy as np

    result: Array = np.divide(1, values, np.zeros_like(values), where=values > 0)
    return result


def unfolded(array: Array, rows: Sequence[int]) -> Array:
    """The matrix whose rows run over these axes, and whose columns run over the others."""
    import numpy as np

    height = prod(array.shape[axis] for axis in rows)
    return np.moveaxis(array, rows, range(len(rows))).reshape(height, -1)


def squared_tails(values: Array) -> Array:
    """From falling singular values, the least squared error at each rank from 0 up to all.

    >>> import numpy
    >>> squared_tails(numpy.array([3.0, 2.0, 1.0])).tolist()
    [14.0, 5.0, 1.0, 0.0]
    """
    import numpy as np

    return np.append(np.cumsum(values[::-1] ** 2)[::-1], 0)


def on_grid(array: Array, bits: int) -> Array:
    """Each entry rounded to a multiple of 2^-bits."""
    import numpy as np

    result: Array = np.ldexp(np.round(np.ldexp(array, bits)), -bits)
    return result
