"""What every claim that compares two networks asks of them."""

from cacsym.errors import InputError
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
