"""The compact form of a network file: safetensors, with each matrix in its narrowest float type.

The array `network` holds the bytes of the JSON network file without its weights. The arrays `0`,
`1`, ... hold the matrices in order. One that no float type holds exactly is the bytes of its rows
in JSON instead. A matrix that is mostly zero, such as number 3, is the three arrays `3.rows`,
`3.columns` and `3.values`, with an item for each nonzero. Exponentials have about one parameter
for each tensor, and those stay in `network`.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import Array, MatrixReader, as_array
from cacsym.files.disk import decode
from cacsym.files.document import document_text, read_document
from cacsym.files.jsonfile import parse_json
from cacsym.files.networkfile import matrix_text, row_text
from cacsym.files.nonzeros import PARTS, NonzerosReader
from cacsym.files.places import Place, describe, listed
from cacsym.files.weights import layer_numbers
from cacsym.network.circuit import Network, require_few_stored
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape

_INDICES = (".rows", ".columns")


def compact_bytes(network: Network | TensorNetwork) -> bytes:
    import numpy
    from safetensors.numpy import save

    def text(json: str) -> Any:
        return numpy.frombuffer(json.encode(), numpy.uint8)

    def stored(key: str, matrix: RationalMatrix) -> dict[str, Any]:
        if not matrix.is_mostly_zero:
            floats = matrix.narrowest_floats()
            return {key: text(matrix_text(matrix)) if floats is None else floats}
        rows, columns, values = matrix.nonzeros()
        floats, index = values.narrowest_floats(), numpy.min_scalar_type(max(matrix.shape))
        return {
            f"{key}.rows": rows.astype(index),
            f"{key}.columns": columns.astype(index),
            f"{key}.values": text(row_text(values)) if floats is None else floats.ravel(),
        }

    if isinstance(network, TensorNetwork) and network.is_exponential:
        return save({"network": text(document_text(network))})
    matrices: Any = network.weights or ()
    if isinstance(network, Network) and network.shared and matrices:
        # A network file has a matrix for each convolution.
        matrices = [matrices[-1 - layer] for layer in layer_numbers(network)]
    arrays = {"network": text(document_text(replace(network, weights=None)))}
    for number, matrix in enumerate(matrices):
        arrays |= stored(str(number), matrix)
    return save(arrays)


def read_compact(arrays: Mapping[str, Any], name: str, y: int) -> Network | TensorNetwork:
    """The network in the arrays of a binary file."""
    place = Place(name)
    if "network" not in arrays or not _is_text(arrays["network"]):
        raise InputError(
            f"{name}: expected a network file, found only the arrays {listed(list(arrays))}; "
            "give a file of weights with --weights"
        )
    network = read_document(_parsed(arrays["network"], place / "network"), name, y)
    if len(arrays) == 1:
        return network
    if network.weights is not None:
        raise InputError(f"{name}: the file holds weights both in its network and beside it")
    if isinstance(network, TensorNetwork):
        shapes = list(map(matrix_shape, network.shapes))
    else:
        shapes = network.matrix_shapes(stored=0)  # they are counted as they are read
    keys = [_keys(number, arrays) for number in range(len(shapes))]
    if odd := sorted(arrays.keys() ^ {"network", *chain.from_iterable(keys)}):
        raise InputError(
            f"{name}: expected the matrices 0 to {len(keys) - 1}; {describe(odd[0])} is "
            + ("none of them" if odd[0] in arrays else "missing")
        )

    def numbers(key: str) -> Array:
        is_text = _is_text(arrays[key]) and not key.endswith(_INDICES)
        return as_array(_parsed(arrays[key], place / key) if is_text else arrays[key], place / key)

    reader, matrices, stored = MatrixReader(), [], 0
    nonzeros = NonzerosReader(reader)
    for own, shape in zip(keys, shapes, strict=True):
        array, *more = map(numbers, own)
        if not more and array.shape != shape:
            raise InputError(f"{array.place}: expected the shape {(*shape,)}, found {array.shape}")
        require_few_stored(stored := stored + len(array.entries), len(shapes))
        matrices.append(nonzeros.read(shape, array, *more) if more else reader.read(array, shape))
    return replace(network, weights=tuple(matrices))


def _keys(number: int, arrays: Mapping[str, Any]) -> list[str]:
    """The names of a matrix's arrays: one, or three for its nonzeros."""
    parts = [f"{number}.{part}" for part in PARTS]
    return parts if any(part in arrays for part in parts) else [str(number)]


def _is_text(array: Any) -> bool:
    return bool(array.dtype == "uint8" and array.ndim == 1)


def _parsed(array: Any, place: Place) -> Any:
    return parse_json(decode(array.tobytes(), str(place)), str(place))
