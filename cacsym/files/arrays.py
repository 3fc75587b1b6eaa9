"""Arrays of numbers, from nested lists or NumPy, and the exact matrices that are cut from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from math import lcm
from numbers import Number
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.names import natural_order
from cacsym.files.numbers import MAX_DIGITS, TOO_LARGE, to_ratio
from cacsym.files.places import Place, unexpected
from cacsym.network.matrices import RationalMatrix, Shape
from cacsym.network.matricization import digit_encode

#: For all the numerators of a network together, each matrix over its common denominator.
MAX_TOTAL_BITS = 2**32
_MAX_AXES = 64
_FEWEST_FOR_NUMPY = 64  # on fewer entries, its calls cost more than they save
_BATCH = 2**12


@dataclass(frozen=True)
class Array:
    """Entries not yet checked, in a flat list or NumPy array with the last axis fastest."""

    shape: tuple[int, ...]
    entries: Any
    place: Place

    def place_of(self, index: int) -> Place:
        place = self.place
        for digit in reversed(digit_encode(self.shape[::-1], index)):
            place /= digit
        return place


def is_list(value: object) -> bool:
    if isinstance(value, list | tuple):
        return True
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def as_array(value: Any, place: Place) -> Array:
    """From nested sequences, or anything that NumPy converts.

    >>> as_array([[1, "1/2"], [0.25, 0]], Place("A")).shape
    (2, 2)
    """
    if isinstance(value, Array):
        return value
    if is_list(value):
        return _from_lists(value, place)
    if value is None or isinstance(value, str | bytes | Number | Mapping):
        raise unexpected(place, "an array of numbers", value)
    return _from_numpy(value, place)


def _has_axis(value: object) -> bool:
    return is_list(value) or (isinstance(value, Sized) and bool(getattr(value, "ndim", 0)))


def _from_lists(value: Sequence[Any], place: Place) -> Array:
    array = Array((len(value),), list(value), place)
    while array.entries and _has_axis(array.entries[0]):
        if len(array.shape) == _MAX_AXES:
            raise InputError(f"{place}: expected an array of numbers, found lists nested deeper")
        size = len(array.entries[0])
        for index, row in enumerate(array.entries):
            if not _has_axis(row) or len(row) != size:
                raise unexpected(array.place_of(index), f"a list of {size}, like the first", row)
        array = Array((*array.shape, size), list(chain.from_iterable(array.entries)), place)
    return array


def _from_numpy(value: Any, place: Place) -> Array:
    import numpy

    if isinstance(value, numpy.ma.MaskedArray):  # converting would uncover what is masked
        return as_array(value.tolist(), place)
    for axis, labels in enumerate(value.axes if hasattr(value, "iloc") else ()):  # from pandas
        value = value.take(natural_order(list(map(str, labels))) or range(len(labels)), axis)
    try:
        array = numpy.asarray(value)
    except (RuntimeError, TypeError, ValueError):
        if hasattr(value, "tolist"):  # a tensor with gradients, on a GPU, or in bfloat16
            return as_array(value.tolist(), place)
        raise unexpected(place, "an array of numbers", value) from None
    if array.ndim == 0:
        raise unexpected(place, "an array of numbers", value)
    if array.dtype.kind == "c":
        if (imaginary := numpy.flatnonzero(array.imag)).size:
            at = Array(array.shape, None, place).place_of(int(imaginary[0]))
            raise InputError(f"{at}: expected real numbers, found {array.flat[imaginary[0]]}")
        array = array.real
    if array.dtype.kind in "bmMS" or array.dtype.names:
        raise InputError(f"{place}: expected real numbers, found the type {array.dtype}")
    if array.dtype.type.__module__ == "ml_dtypes":  # float32 holds all their values
        array = array.astype(numpy.float32)
    return Array(array.shape, array.reshape(-1), place)


class MatrixReader:
    """Cuts exact matrices from arrays, and keeps count of the memory that they take."""

    def __init__(self) -> None:
        self.bits = 0

    def read(self, array: Array, shape: Shape, start: int = 0) -> RationalMatrix:
        """The matrix whose entries, row by row, begin at `start`."""
        values = array.entries[start : start + shape.rows * shape.columns]
        is_large_array = not isinstance(values, list) and len(values) >= _FEWEST_FOR_NUMPY
        if is_large_array and _are_finite_floats(values):
            matrix = RationalMatrix.from_floats(values.reshape(shape))
            self.bits += matrix.stored * min(matrix.largest.bit_length(), 8 * values.itemsize)
            self._require_room(self.bits, array, start)
            return matrix
        scaled, over = self._scale(values, array, start)
        self.bits += max(len(scaled) * over.bit_length(), sum(map(int.bit_length, scaled)))
        self._require_room(self.bits, array, start)
        if max(scaled) >= TOO_LARGE or -min(scaled) >= TOO_LARGE:
            raise _too_long(array.place_of(start))
        return RationalMatrix(tuple(zip(*[iter(scaled)] * shape.columns, strict=True)), over)

    def _scale(self, values: Any, array: Array, start: int) -> tuple[list[int], int]:
        """Any numbers, as integers over their common denominator."""
        ratios: list[tuple[int, int]] = []
        over, bits = 1, 0
        for done in range(0, len(values), _BATCH):  # 1e3999 is short only as long as it is text
            batch = _ratios(values[done : done + _BATCH], array, start + done)
            for denominator in {below for _, below in batch}:
                if (over := lcm(over, denominator)) >= TOO_LARGE:
                    raise _too_long(array.place_of(start))
            bits += sum([above.bit_length() for above, _ in batch])
            self._require_room(self.bits + max(bits, len(values) * over.bit_length()), array, start)
            ratios += batch
        return [above * (over // below) for above, below in ratios], over

    @staticmethod
    def _require_room(bits: int, array: Array, start: int) -> None:
        if bits > MAX_TOTAL_BITS:
            raise LimitError(
                f"{array.place_of(start)}: over their common denominators, the matrices up to "
                f"here pass the limit of {MAX_TOTAL_BITS:,} bits; round the weights"
            )


def _are_finite_floats(values: Any) -> bool:
    import numpy

    return values.dtype.char in "efd" and bool(numpy.isfinite(values).all())


def _too_long(place: Place) -> LimitError:
    return LimitError(
        f"{place}: over its common denominator, the matrix that starts here passes the limit of "
        f"{MAX_DIGITS:,} digits for an entry; round the weights"
    )


def _ratios(values: Any, array: Array, start: int) -> list[tuple[int, int]]:
    """Each value as (numerator, denominator). Places are slow, so only a fault asks for them."""
    values = values if isinstance(values, list) else values.tolist()
    with suppress(OverflowError, ValueError, LimitError):
        if set(map(type, values)) <= {float, int}:
            return [value.as_integer_ratio() for value in values]
        return [to_ratio(value, "") for value in values]
    return [to_ratio(value, array.place_of(index)) for index, value in enumerate(values, start)]
