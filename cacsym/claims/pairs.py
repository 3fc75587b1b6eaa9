"""The two networks of a claim that compares them: how they are named, and what they must share."""

from collections.abc import Mapping
from typing import Any

from cacsym.errors import InputError
from cacsym.files import load_network
from cacsym.network import Network
from cacsym.network.tensor_network import TensorNetwork


def require_same_variables(first: TensorNetwork, second: TensorNetwork) -> None:
    need = "a distance needs two networks with the same variables"
    if first.inputs != second.inputs:
        raise InputError(f"{need}, and these have {first.inputs} and {second.inputs} variables")
    sizes = zip(first.input_sizes, second.input_sizes, strict=True)
    for variable, (size, other) in enumerate(sizes):
        if size != other:
            raise InputError(
                f"{need}, and variable {variable} has size {size} in the first "
                f"and {other} in the second"
            )


def load_pair(
    named: Mapping[str, Any], other: object, other_weights: object
) -> tuple[Network | TensorNetwork, Network | TensorNetwork]:
    """The two networks of a command or a manifest. `named` has the keywords of `load_network`.

    With weights of its own, the other network takes the first one's options too. Otherwise it is a
    file with its weights, and takes only `y`, unless it has a single output.
    """
    first = load_network(**named)
    if other_weights is not None:
        source = named.get("source") if other is None else other
        return first, load_network(**{**named, "source": source, "weights": other_weights})
    if other is None:
        raise InputError("name the other network, or give --other-weights")
    second = load_network(other)
    if isinstance(second, Network) and second.shape.output_size > 1:
        second = load_network(second, y=named.get("y", 0))
    return first, second
