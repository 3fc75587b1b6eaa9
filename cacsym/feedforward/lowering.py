"""From the layers that libraries have to dense ones, exactly.

Between two activations a network is affine. So a tensor is an array of *forms*, each an affine
function of the units of the last dense layer. Reshaping moves forms, a convolution combines them,
and only an activation makes a new layer.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from operator import gt
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cacsym.errors import InputError
from cacsym.feedforward.network import FeedForward, Layer
from cacsym.meter import Meter

MAX_DENSE_WEIGHTS = 2**22
MAX_PRODUCTS = 2**23
MAX_PRODUCT_BITS = 2**31
#: Past this length, reducing a fraction takes longer than its bits say, and costs more.
_LONG = 2**12
_PRODUCTS_A_MATRIX = 32

#: The weight of each unit that it reads. The bias is the weight of `_ONE`.
Form: TypeAlias = dict[int, fmpq]
Forms: TypeAlias = NDArray[np.object_]
Numbers: TypeAlias = NDArray[Any]
#: The units of a layer in the making: the number of each, by the items of its form.
_Units: TypeAlias = dict[frozenset[tuple[int, fmpq]], int]

_ONE = -1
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
        self.shape, self.width = tuple(shape), prod(shape)
        refusal = "writing the network as dense layers passes the limit of {:,} {}; " + _SMALLER
        self._weights = Meter(MAX_DENSE_WEIGHTS, refusal.format(MAX_DENSE_WEIGHTS, "weights"))
        self.products = Meter(MAX_PRODUCTS, refusal.format(MAX_PRODUCTS, "products"))
        self._pay = self.products.pay
        self._bits = Meter(
            MAX_PRODUCT_BITS,
            f"multiplying out the layers between two activations passes the limit of "
            f"{MAX_PRODUCT_BITS:,} bits; merge them into one, in floating point",
        )
        self._weights.pay(self.width)
        self.inputs = _units(shape)

    def dense(self, x: Forms, matrix: Numbers) -> Forms:
        """x @ matrix. A stack of matrices is broadcast, as in NumPy."""
        if matrix.ndim < 2 or x.shape[-1:] != matrix.shape[-2:-1]:
            raise InputError(f"weights of shape {matrix.shape} do not fit an input of {x.shape}")
        if matrix.ndim > 2:
            stack = np.broadcast_shapes(x.shape[:-2], matrix.shape[:-2])
            self._pay(_PRODUCTS_A_MATRIX * prod(stack))
            x, matrix = (np.broadcast_to(a, stack + a.shape[-2:]) for a in (x, matrix))
            products = np.stack([self.dense(x[i], matrix[i]) for i in np.ndindex(stack)])
            return products.reshape(stack + products.shape[1:])
        self._pay(x.size * matrix.shape[1])
        columns = _exact(matrix).T.tolist()
        rows = x.reshape(-1, x.shape[-1]).tolist()
        forms = [self._sum(zip(column, row, strict=True)) for row in rows for column in columns]
        return _tensor(forms, (*x.shape[:-1], len(columns)))

    def affine(self, x: Forms, scale: Any = 1, shift: Any = 0) -> Forms:
        """scale * x + shift, entry by entry, with NumPy's broadcasting."""
        shape = np.broadcast_shapes(x.shape, np.shape(scale), np.shape(shift))
        self._pay(prod(shape))
        entries, one = np.broadcast(x, _exact(scale), _exact(shift)), constant(1)
        return _tensor([self._sum([(a, form), (b, one)]) for form, a, b in entries], shape)

    def scaled(self, numbers: Numbers, factor: float) -> Numbers:
        """factor * numbers, without rounding."""
        self._pay(numbers.size)
        return np.asarray(_exact(numbers) * _exact(factor))

    def divided(self, x: Forms, divisor: Numbers) -> Forms:
        if not divisor.all():
            raise InputError("it divides by 0")
        self._pay(divisor.size)
        return self.affine(x, 1 / _exact(divisor))

    def mean(self, x: Forms, axes: Sequence[int]) -> Forms:
        """The means over some axes, in row-major order."""
        self._pay(x.size)
        count = prod(x.shape[axis] for axis in axes)
        rows = np.moveaxis(x, axes, range(-len(axes), 0)).reshape(-1, count).tolist()
        forms = [self._sum((fmpq(1, count), form) for form in row) for row in rows]
        return _tensor(forms, [len(rows)])

    def padded(self, x: Forms, pads: Sequence[tuple[int, int]], filling: Form | None) -> Forms:
        """`pads` says how much to add before and after, on each axis."""
        if any(min(pad) < 0 for pad in pads):
            raise InputError("its padding must not be negative")
        shape = [side + sum(pad) for side, pad in zip(x.shape, pads, strict=True)]
        self._pay(prod(shape))
        padded = _tensor([filling] * prod(shape), shape)
        padded[*(slice(pad[0], pad[0] + n) for pad, n in zip(pads, x.shape, strict=True))] = x
        return padded

    def convolution(
        self, x: Forms, kernels: Numbers, bias: Numbers | None, window: Window, groups: int
    ) -> Forms:
        """x is (1, channels, ...), and `kernels` is (outputs, channels in a group, ...)."""
        if bias is not None and bias.shape != kernels.shape[:1]:
            raise InputError(f"a bias of shape {bias.shape} does not fit {len(kernels)} kernels")
        if x.shape[1] != groups * kernels.shape[1] or len(kernels) % groups:
            raise InputError(f"kernels of shape {kernels.shape} do not fit an input of {x.shape}")
        outputs = []
        for channels, own in zip(np.split(x, groups, 1), np.split(kernels, groups), strict=True):
            patches = np.moveaxis(self._windows(channels, window), 1, -2)
            patches = patches.reshape(*patches.shape[:-2], -1)
            outputs.append(self.dense(patches, own.reshape(len(own), -1).T))
        result = np.concatenate(outputs, -1)
        return np.moveaxis(result if bias is None else self.affine(result, 1, bias), -1, 1)

    def average_pool(self, x: Forms, window: Window, count_padding: bool) -> Forms:
        patches = self._windows(x, window)
        forms = []
        for patch, inside in zip(_rows(patches), _unpadded(patches), strict=True):
            share = fmpq(1, len(patch if count_padding else inside))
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
            self._pay_for_layer(len(units))
            self._add_layer(list(map(dict, units)), "relu")
        return _tensor([form for [form] in candidates], patches.shape[:-1])

    def activation(self, x: Forms, name: str) -> Forms:
        self._pay_for_layer(x.size)
        self._add_layer(x.ravel().tolist(), name)
        return _units(x.shape)

    def softmax(self, x: Forms, axis: int) -> Forms:
        if x.shape[axis] == 1 < x.size:
            return self.affine(x, 0, 1)
        if x.shape[axis] != x.size:
            raise InputError("a softmax must be over all the outputs")
        return self.activation(x, "softmax")

    def network(self, x: Forms) -> FeedForward:
        """The network whose outputs are x, in row-major order."""
        is_top = self.layers and x.size == self.width
        if not is_top or x.ravel().tolist() != _units([self.width]).tolist():
            self.activation(x, "linear")
        return FeedForward(self.layers, self.shape)

    def _windows(self, x: Forms, window: Window) -> Forms:
        """Each window's forms along a new last axis. Padding is None."""
        kernel, strides, pads, dilations = window
        if x.ndim != 2 + len(kernel):
            raise InputError(f"a window of {tuple(kernel)} does not fit an input of {x.shape}")
        if min(*kernel, *strides, *dilations) < 1:
            raise InputError("its kernel, strides and dilations must be positive")
        padded = self.padded(x, [(0, 0), (0, 0), *pads], None)
        reach = [(k - 1) * d + 1 for k, d in zip(kernel, dilations, strict=True)]
        if any(map(gt, reach, padded.shape[2:])):
            raise InputError(f"a window of {tuple(reach)} does not fit an input of {x.shape}")
        view = sliding_window_view(padded, reach, tuple(range(2, x.ndim)))
        view = view[:, :, *(slice(None, None, step) for step in (*strides, *dilations))]
        self._pay(view.size)
        return view.reshape(*view.shape[: x.ndim], -1)

    def _sum(self, terms: Iterable[tuple[Any, Form | None]]) -> Form:
        total: Form = {}
        for factor, form in terms:
            if factor and form:
                self._pay(len(form) - 1)
                bits = 0
                for unit, weight in form.items():
                    term = factor * weight
                    total[unit] = term = total[unit] + term if unit in total else term
                    bits += term.height_bits()
                self._bits.pay(bits * (1 + bits // (len(form) * _LONG)))
        return total

    def _larger(self, units: _Units, b: Form, a: Form | None = None) -> Form:
        """max(a, b), or b alone, in ReLUs of the next layer. Those that it needs join `units`."""
        terms = [(1, b)] if self._is_never_negative(b) else [(1, b), (-1, self._sum([(-1, b)]))]
        if a is not None:
            terms.append((1, self._sum([(1, a), (-1, b)])))
        numbers = (units.setdefault(frozenset(form.items()), len(units)) for _, form in terms)
        signs = (sign for sign, _ in terms)
        return self._sum((s, {n: fmpq(1)}) for s, n in zip(signs, numbers, strict=True))

    def _is_never_negative(self, form: Form) -> bool:
        rectified = bool(self.layers) and self.layers[-1].activation in ("relu", "logistic")
        return rectified and all(weight >= 0 for weight in form.values())

    def _pay_for_layer(self, units: int) -> None:
        self._weights.pay(units * (self.width + 1))

    def _add_layer(self, forms: Sequence[Form], activation: str) -> None:
        self._bits.pay(sum(weight.height_bits() for form in forms for weight in form.values()))
        rows: list[list[int | Fraction]] = [[0] * (self.width + 1) for _ in forms]
        for row, form in zip(rows, forms, strict=True):
            for unit, weight in form.items():
                row[unit] = Fraction(int(weight.p), int(weight.q))
        biases = [row.pop(_ONE) for row in rows]
        self.layers.append(Layer(rows, biases, activation))
        self.width = len(forms)


def constant(number: object) -> Form:
    return {_ONE: _exact(number).item()}


def _exact(numbers: object) -> Numbers:
    """Each float as the rational that it is."""
    if (array := np.asarray(numbers)).dtype == object:
        return array
    if not np.isfinite(array).all():
        raise InputError("its weights must be finite real numbers")
    return _tensor([fmpq(*n.as_integer_ratio()) for n in array.ravel().tolist()], array.shape)


def _tensor(entries: Sequence[object], shape: Sequence[int]) -> Forms:
    return np.fromiter(entries, object, len(entries)).reshape(shape)


def _units(shape: Sequence[int]) -> Forms:
    return _tensor([{unit: fmpq(1)} for unit in range(prod(shape))], shape)


def _rows(x: Forms) -> list[list[Form | None]]:
    rows: list[list[Form | None]] = x.reshape(-1, x.shape[-1]).tolist()
    return rows


def _unpadded(patches: Forms) -> list[list[Form]]:
    inside = [[form for form in patch if form is not None] for patch in _rows(patches)]
    if not all(inside):
        raise InputError("a window lies wholly in the padding")
    return inside
