"""A matrix as network files give it by its nonzeros: `rows`, `columns` and `values`."""

from collections.abc import Mapping
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import Array, MatrixReader, as_array, is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, listed, unexpected
from cacsym.network import circuit
from cacsym.network.matrices import RationalMatrix, Shape

PARTS = ("rows", "columns", "values")


class NonzerosReader:
    """Reads the matrices of one network. A shape takes few bytes, so their sides are counted."""

    def __init__(self, numbers: MatrixReader) -> None:
        self._numbers = numbers
        self._sides = 0

    def read_object(self, fields: Mapping[str, Any], place: Place) -> RationalMatrix:
        """From an object in JSON, which also has the `shape`."""
        if set(fields) != {"shape", *PARTS}:
            raise unexpected(place, f"an object with {listed(['shape', *PARTS])}", fields)
        if not is_list(sizes := fields["shape"]) or len(sizes) != 2:
            raise unexpected(place / "shape", "[rows, columns]", sizes)
        shape = Shape(*(to_integer(sizes[i], place / "shape" / i, least=1) for i in (0, 1)))
        return self.read(shape, *(as_array(fields[part], place / part) for part in PARTS))

    def read(self, shape: Shape, rows: Array, columns: Array, values: Array) -> RationalMatrix:
        """The matrix with `values[k]` in row `rows[k]` and column `columns[k]`, and 0 elsewhere."""
        import numpy

        self._sides += max(shape)
        if self._sides > circuit.MAX_WEIGHTS:
            raise LimitError(
                f"{values.place}: the matrices up to here pass the limit of "
                f"{circuit.MAX_WEIGHTS:,} rows or columns"
            )
        count = values.shape[0]
        for part in (values, rows, columns):
            if part.shape != (count,):
                raise InputError(
                    f"{part.place}: expected a list of {count:,} numbers, one for each value, "
                    f"found the shape {part.shape}"
                )
        in_row, in_column = _indices(rows, shape.rows), _indices(columns, shape.columns)
        places, times = numpy.unique(in_row * shape.columns + in_column, return_counts=True)
        if len(places) < count:
            row, column = divmod(int(places[times.argmax()]), shape.columns)
            raise InputError(f"{values.place}: row {row} has several values in column {column}")
        numbers = self._numbers.read(values, Shape(1, count)) if count else RationalMatrix([()])
        return RationalMatrix.from_nonzeros(shape, in_row, in_column, numbers)


def _indices(array: Array, size: int) -> Any:
    import numpy

    indices = array.entries if isinstance(array.entries, list) else array.entries.tolist()
    for k, index in enumerate(indices):
        if type(index) is not int or not 0 <= index < size:
            raise unexpected(array.place / k, f"an integer from 0 to {size - 1}", index)
    return numpy.array(indices, numpy.int64)
