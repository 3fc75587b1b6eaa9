"""From the layers that libraries have to dense ones, exactly.

Between two activations a network is affine. So a tensor is an array of *forms*, each an affine
function of the units of the last dense layer. Reshaping moves forms, a convolution combines them,
and only an activation makes a new layer.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cacsym.errors import InputError
from cacsym.feedforward.network import FeedForward, Layer
from cacsym.meter import Meter

MAX_DENSE_WEIGHTS = 2**22
MAX_PRODUCTS = 2**23

#: The weight of each unit that it reads. The bias is the weight of `_ONE`.
Form: TypeAlias = dict[int, Fraction]
Forms: TypeAlias = NDArray[np.object_]
Numbers: TypeAlias = NDArray[Any]
#: The units of a layer in the making: the number of each, by the items of its form.
_Units: TypeAlias = dict[frozenset[tuple[int, Fraction]], int]

_ONE, _ZERO = -1, Fraction(0)
_SMALLER = "use a smaller image or fewer channels"


class Window(NamedTuple):
    """How a kernel slides over the last axes of a tensor."""

    kernel: Sequence[int]
    strides: Sequence[int]
    pads: Sequence[tuple[int, int]]  #: before and after, on each axis
    dilations: Sequence[int]


class Lowering:
    """The layers so far. Methods take and give tensors of forms in the units of the last one."""

    def __init__(self, shape: Sequence[int]) -> None:
        self.layers: list[Layer] = []
        self.width = prod(shape)
        refusal = "writing the network as dense layers passes the limit of {:,} {}; " + _SMALLER
        self._weights = Meter(MAX_DENSE_WEIGHTS, refusal.format(MAX_DENSE_WEIGHTS, "weights"))
        self._pay = Meter(MAX_PRODUCTS, refusal.format(MAX_PRODUCTS, "products")).pay
        self._weights.pay(self.width)
        self.inputs = _units(shape)

    def dense(self, x: Forms, matrix: Numbers) -> Forms:
        """x @ matrix."""
        if matrix.ndim != 2 or x.shape[-1:] != matrix.shape[:1]:
            raise InputError(f"weights of shape {matrix.shape} do not fit an input of {x.shape}")
        self._pay(x.size * matrix.shape[1])
        columns = _exact(matrix).T.tolist()
        rows = x.reshape(-1, x.shape[-1]).tolist()
        forms = [self._sum(zip(column, row, strict=True)) for row in rows for column in columns]
        return _tensor(forms, (*x.shape[:-1], len(columns)))

    def affine(self, x: Forms, scale: object = 1, shift: object = 0) -> Forms:
        """scale * x + shift, entry by entry, with NumPy's broadcasting."""
        entries = np.broadcast(x, _exact(scale), _exact(shift))
        self._pay(entries.size)
        forms = [self._sum([(a, form), (b, {_ONE: Fraction(1)})]) for form, a, b in entries]
        return _tensor(forms, entries.shape)

    def divided(self, x: Forms, divisor: Numbers) -> Forms:
        if not divisor.all():
            raise InputError("it divides by 0")
        return self.affine(x, 1 / _exact(divisor))

    def padded(self, x: Forms, pads: Sequence[tuple[int, int]], filling: Form | None) -> Forms:
        """`pads` says how much to add before and after, on each axis."""
        shape = [side + sum(pad) for side, pad in zip(x.shape, pads, strict=True)]
        self._pay(prod(shape))
        padded = _tensor([filling] * prod(shape), shape)
        padded[*(slice(pad[0], pad[0] + n) for pad, n in zip(pads, x.shape, strict=True))] = x
        return padded

    def convolution(self, x: Forms, kernels: Numbers, window: Window, groups: int) -> Forms:
        """x is (1, channels, ...), and `kernels` is (outputs, channels in a group, ...)."""
        if x.shape[1] != groups * kernels.shape[1] or len(kernels) % groups:
            raise InputError(f"kernels of shape {kernels.shape} do not fit an input of {x.shape}")
        outputs = []
        for channels, own in zip(np.split(x, groups, 1), np.split(kernels, groups), strict=True):
            patches = np.moveaxis(self._windows(channels, window), 1, -2)
            patches = patches.reshape(*patches.shape[:-2], -1)
            outputs.append(self.dense(patches, own.reshape(len(own), -1).T))
        return np.moveaxis(np.concatenate(outputs, -1), -1, 1)

    def average_pool(self, x: Forms, window: Window, count_padding: bool) -> Forms:
        patches = self._windows(x, window)
        forms = []
        for patch, inside in zip(_rows(patches), _unpadded(patches), strict=True):
            share = Fraction(1, len(patch if count_padding else inside))
            forms.append(self._sum((share, form) for form in inside))
        return _tensor(forms, patches.shape[:-1])

    def max_pool(self, x: Forms, window: Window) -> Forms:
        """max(a, b) = relu(a - b) + b. Each layer of ReLUs halves every window's candidates."""
        patches = self._windows(x, window)
        candidates = _unpadded(patches)
        while any(len(forms) > 1 for forms in candidates):
            units: _Units = {}
            pairs = [[forms[i : i + 2] for i in range(0, len(forms), 2)] for forms in candidates]
            candidates = [[self._larger(units, *pair) for pair in own] for own in pairs]
            self._add_layer(list(map(dict, units)), "relu")
        return _tensor([form for [form] in candidates], patches.shape[:-1])

    def activation(self, x: Forms, name: str) -> Forms:
        self._add_layer(x.ravel().tolist(), name)
        return _units(x.shape)

    def softmax(self, x: Forms, axis: int) -> Forms:
        if x.shape[axis] != x.size:
            raise InputError("a softmax must be over all the outputs")
        return self.activation(x, "softmax")

    def network(self, x: Forms) -> FeedForward:
        """The network whose outputs are x, in row-major order."""
        if not self.layers or x.ravel().tolist() != _units([self.width]).tolist():
            self.activation(x, "linear")
        return FeedForward(self.layers)

    def _windows(self, x: Forms, window: Window) -> Forms:
        """Each window's forms along a new last axis. Padding is None."""
        kernel, strides, pads, dilations = window
        if x.ndim != 2 + len(kernel):
            raise InputError(f"a window of {tuple(kernel)} does not fit an input of {x.shape}")
        padded = self.padded(x, [(0, 0), (0, 0), *pads], None)
        reach = [(k - 1) * d + 1 for k, d in zip(kernel, dilations, strict=True)]
        view = sliding_window_view(padded, reach, tuple(range(2, x.ndim)))
        view = view[:, :, *(slice(None, None, step) for step in (*strides, *dilations))]
        self._pay(view.size)
        return view.reshape(*view.shape[: x.ndim], -1)

    def _sum(self, terms: Iterable[tuple[Any, Form | None]]) -> Form:
        total: Form = {}
        for factor, form in terms:
            if factor and form:
                self._pay(len(form) - 1)
                for unit, weight in form.items():
                    term = factor if weight == 1 else factor * weight
                    total[unit] = total[unit] + term if unit in total else term
        return total

    def _larger(self, units: _Units, b: Form, a: Form | None = None) -> Form:
        """max(a, b), or b alone, in ReLUs of the next layer. Those that it needs join `units`."""
        terms = [(1, b)] if self._is_never_negative(b) else [(1, b), (-1, self._sum([(-1, b)]))]
        if a is not None:
            terms.append((1, self._sum([(1, a), (-1, b)])))
        numbers = (units.setdefault(frozenset(form.items()), len(units)) for _, form in terms)
        signs = (sign for sign, _ in terms)
        return self._sum((s, {n: Fraction(1)}) for s, n in zip(signs, numbers, strict=True))

    def _is_never_negative(self, form: Form) -> bool:
        rectified = bool(self.layers) and self.layers[-1].activation in ("relu", "logistic")
        return rectified and all(weight >= 0 for weight in form.values())

    def _add_layer(self, forms: Sequence[Form], activation: str) -> None:
        self._weights.pay(len(forms) * (self.width + 1))
        rows = [[form.get(unit, _ZERO) for unit in range(self.width)] for form in forms]
        self.layers.append(Layer(rows, [form.get(_ONE, _ZERO) for form in forms], activation))
        self.width = len(forms)


def _exact(numbers: object) -> Forms:
    """Each float as the Fraction that it is."""
    array = np.asarray(numbers)
    try:
        return _tensor(list(map(Fraction, array.ravel().tolist())), array.shape)
    except (ValueError, OverflowError, TypeError):
        raise InputError("its weights must be finite real numbers") from None


def _tensor(entries: Sequence[object], shape: Sequence[int]) -> Forms:
    return np.fromiter(entries, object, len(entries)).reshape(shape)


def _units(shape: Sequence[int]) -> Forms:
    return _tensor([{unit: Fraction(1)} for unit in range(prod(shape))], shape)


def _rows(x: Forms) -> list[list[Form | None]]:
    rows: list[list[Form | None]] = x.reshape(-1, x.shape[-1]).tolist()
    return rows


def _unpadded(patches: Forms) -> list[list[Form]]:
    inside = [[form for form in patch if form is not None] for patch in _rows(patches)]
    if not all(inside):
        raise InputError("a window lies wholly in the padding")
    return inside
