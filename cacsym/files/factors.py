"""A user's own decomposition, as `--decomposition` gives it."""

from collections.abc import Mapping, Sequence
from string import ascii_letters
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import Array, MatrixReader, is_list
from cacsym.files.names import match_names
from cacsym.files.places import Place
from cacsym.files.tensors.assembly import tensor_array
from cacsym.files.tensors.weights import unstack
from cacsym.files.weights import opened
from cacsym.network.matrices import RationalMatrix, Shape


def read_factors(
    source: Any, sizes: Sequence[int], names: Sequence[str] = ()
) -> tuple[RationalMatrix, ...]:
    """A row of coefficients, then a matrix for each variable with a row for each term.

    `source` is a file, a mapping or a list with a matrix for each variable, whose columns are the
    terms; or its rows, if only that fits the `sizes`. One more array, a vector, may hold the
    coefficients, as in TensorLy's pair (weights, factors). `names` are those of the variables.

    >>> read_factors([[[1], [2]], [[3], [4], [5]]], [2, 3])
    (RationalMatrix(((1,),), 1), RationalMatrix(((1, 2),), 1), RationalMatrix(((3, 4, 5),), 1))
    """
    source, place = opened(source, "decomposition")
    vectors, arrays = _arrays(source, place, len(sizes), names)
    shapes = [array.shape for array in arrays]
    width, by_columns = _width(shapes, sizes, place)
    if [vector.shape for vector in vectors] not in ([], [(width,)]):
        found = " and ".join(str(vector.shape) for vector in vectors)
        raise InputError(f"{place}: expected one vector of {width} coefficients, found {found}")
    reader = MatrixReader()
    top = reader.read(vectors[0], Shape(1, width)) if vectors else RationalMatrix([[1] * width])
    matrices = (reader.read(array, Shape(*array.shape)) for array in arrays)
    return top, *(matrix.transposed() if by_columns else matrix for matrix in matrices)


def _arrays(
    source: Any, place: Place, count: int, names: Sequence[str]
) -> tuple[list[Array], list[Array]]:
    """The vectors, and the other arrays in the order of the variables."""
    if hasattr(source, "factors") and hasattr(source, "weights"):
        source = source.weights, source.factors
    if is_list(source) and len(source) == 2 and _axes(source[1]) == 3 > _axes(source[0]):
        source = [source[0], *source[1]][source[0] is None :]
    if not isinstance(source, Mapping) and not is_list(source):
        source = {"": source}
    named = source.items() if isinstance(source, Mapping) else enumerate(source)
    arrays = {key: tensor_array(value, place / key if key != "" else place) for key, value in named}
    vectors = [arrays.pop(key) for key, array in list(arrays.items()) if len(array.shape) == 1]
    found = list(arrays.values())
    if len(found) == 1:
        found = unstack(found[0], 2)
    elif isinstance(source, Mapping) and len(found) == count:
        found = [found[k] for k in _order(list(map(str, arrays)), names, place)]
    if len(found) != count:
        raise InputError(
            f"{place}: expected {count:,} matrices, one for each variable, found {len(found):,}; "
            "numpy.savez(path, *factors) writes them in order"
        )
    return vectors, found


def _order(found: Sequence[str], variables: Sequence[str], place: Place) -> list[int]:
    """By the variables' names or by number. Letters that follow each other, as U, V, W, will do."""
    letters, known = sorted(found), {name.casefold() for name in variables}
    is_run = set(map(len, letters)) == {1} and "".join(letters) in ascii_letters
    if is_run and known.isdisjoint(map(str.casefold, letters)):
        return [found.index(letter) for letter in letters]
    return match_names(found, variables, place)


def _axes(value: Any) -> int:
    if is_list(value):
        return 1 + (_axes(value[0]) if len(value) else 0)
    return len(getattr(value, "shape", ()))


def _width(shapes: Sequence[Sequence[int]], sizes: Sequence[int], place: Place) -> tuple[int, bool]:
    """The number of terms, and whether they are the columns."""
    for by_columns in True, False:
        turned = [tuple(shape if by_columns else shape[::-1]) for shape in shapes]
        width = turned[0][-1] if turned[0] else 0
        if width and turned == [(size, width) for size in sizes]:
            return width, by_columns
    width = max(shapes[0][-1:], default=0) or 1
    variable = next(v for v, size in enumerate(sizes) if tuple(shapes[v]) != (size, width))
    raise InputError(
        f"{place}: expected the shape ({sizes[variable]}, {width}) for variable {variable}, a row "
        f"for each of its values and a column for each term, found {tuple(shapes[variable])}"
    )
