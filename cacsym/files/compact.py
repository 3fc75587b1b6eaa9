"""The compact form of a network file: safetensors, with each matrix in its narrowest float type.

The array `network` holds the bytes of the JSON network file without its weights. The arrays `0`,
`1`, ... hold the matrices in order. One that no float type holds exactly is the bytes of its rows
in JSON instead.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import MatrixReader, as_array
from cacsym.files.disk import decode
from cacsym.files.document import document_text, read_document
from cacsym.files.jsonfile import parse_json
from cacsym.files.networkfile import matrix_text
from cacsym.files.places import Place, describe, listed
from cacsym.files.tensors.assembly import require_few_weights
from cacsym.files.weights import layer_numbers
from cacsym.network.circuit import Network
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, matrix_shape


def compact_bytes(network: Network | TensorNetwork) -> bytes:
    import numpy
    from safetensors.numpy import save

    def text(json: str) -> Any:
        return numpy.frombuffer(json.encode(), numpy.uint8)

    def stored(matrix: RationalMatrix) -> Any:
        floats = matrix.narrowest_floats()
        return text(matrix_text(matrix)) if floats is None else floats

    matrices: Any = network.weights or ()
    if isinstance(network, Network) and network.shared and matrices:
        # A network file has a matrix for each convolution.
        matrices = [matrices[-1 - layer] for layer in layer_numbers(network)]
    arrays = {str(number): stored(matrix) for number, matrix in enumerate(matrices)}
    return save({"network": text(document_text(replace(network, weights=None))), **arrays})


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
    if isinstance(network, TensorNetwork):
        require_few_weights(network)
        shapes = list(map(matrix_shape, network.shapes))
    else:
        shapes = network.matrix_shapes()
    keys = list(map(str, range(len(shapes))))
    if network.weights is not None:
        raise InputError(f"{name}: the file holds weights both in its network and beside it")
    if odd := sorted(arrays.keys() ^ {"network", *keys}):
        raise InputError(
            f"{name}: expected the matrices 0 to {len(keys) - 1}; {describe(odd[0])} is "
            + ("none of them" if odd[0] in arrays else "missing")
        )
    reader, matrices = MatrixReader(), []
    for key, shape in zip(keys, shapes, strict=True):
        values = _parsed(arrays[key], place / key) if _is_text(arrays[key]) else arrays[key]
        if (array := as_array(values, place / key)).shape != shape:
            raise InputError(f"{place / key}: expected the shape {(*shape,)}, found {array.shape}")
        matrices.append(reader.read(array, shape))
    return replace(network, weights=tuple(matrices))


def _is_text(array: Any) -> bool:
    return bool(array.dtype == "uint8" and array.ndim == 1)


def _parsed(array: Any, place: Place) -> Any:
    return parse_json(decode(array.tobytes(), str(place)), str(place))
