"""One dense array as a network: a single tensor, with a variable for each axis."""

from typing import Any

from cacsym.errors import InputError
from cacsym.files.places import Place
from cacsym.files.tensors.assembly import Written, assemble, tensor_array
from cacsym.network.tensor_network import TensorNetwork


def is_dense(source: object) -> bool:
    """Whether this is an array of NumPy, PyTorch or the like. With one axis it is a list `rs`."""
    axes = getattr(source, "ndim", None)
    return isinstance(axes, int) and axes > 1


def read_dense(source: Any, place: Place) -> TensorNetwork:
    """The network of an array, or of a file's named arrays if there is only one."""
    if isinstance(source, dict):
        if len(source) != 1:
            raise InputError(
                f"{place}: expected one array, found {len(source)}; name the network that joins "
                'them, as in "ai,ib->ab", and give this file with --weights'
            )
        (source,) = source.values()
    array = tensor_array(source, place)
    if len(array.shape) < 2 or 0 in array.shape:
        raise InputError(
            f"{place}: expected an array with an axis for each of two or more variables, found the "
            f"shape {array.shape}; reshape it, or give a list of weights with --weights"
        )
    axes = [f"v{axis}" for axis in range(len(array.shape))]
    return assemble([Written(axes, array)], axes, {}, place)
