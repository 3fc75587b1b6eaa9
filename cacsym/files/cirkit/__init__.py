"""Compiled cirkit circuits, read without importing cirkit.

`layers` unfolds the circuit, `networks` makes the equal network, and `outputs` compares the two.
"""

from typing import Any

from cacsym.errors import InputError
from cacsym.network.circuit import Network
from cacsym.network.tensor_network import TensorNetwork

_CHECKPOINT_KEY = "_address_book._in_fold_idx"


def from_cirkit(source: Any, y: int) -> Network | TensorNetwork | None:
    """The network of a compiled circuit's output y. None if the object is not cirkit's."""
    if isinstance(source, dict) and any(_CHECKPOINT_KEY in str(key) for key in source):
        raise _checkpoint_error("network", "state_dict")
    theirs = [cls.__name__ for cls in type(source).__mro__ if cls.__module__.startswith("cirkit.")]
    if not theirs:
        return None
    if "TorchCircuit" not in theirs:
        raise InputError(
            f"network: expected a compiled circuit, found cirkit's {theirs[0]}; pass what "
            "cirkit.pipeline.compile returns, or the file that RegionGraph.dump writes"
        )
    from cacsym.files.cirkit.layers import unfold
    from cacsym.files.cirkit.networks import as_network
    from cacsym.files.cirkit.outputs import compare

    root, variables = unfold(source)
    if y >= root.size:
        raise InputError(f"y must be from 0 to {root.size - 1}, found {y}: cirkit's num_classes")
    network, blocks = as_network(root, variables, y)
    compare(source, blocks, variables, y)
    return network


def refuse_checkpoint(data: bytes, name: str) -> None:
    """Raise if a binary file is a circuit's `state_dict`, from torch.save or safetensors."""
    if b"\0" in data[:64] and _CHECKPOINT_KEY.encode() in data:
        loader = (
            "torch.load" if data.startswith((b"PK", b"\x80")) else "safetensors.torch.load_file"
        )
        raise _checkpoint_error(name, f"{loader}({name!r})")


def _checkpoint_error(name: str, state: str) -> InputError:
    return InputError(
        f"{name}: this is a cirkit checkpoint, which names neither its layers nor its softmax. "
        "Compile the circuit as you did for training, and save a network file:\n"
        "    circuit = cirkit.pipeline.compile(symbolic_circuit)\n"
        f"    circuit.load_state_dict({state})\n"
        "    cacsym.save_network(circuit, 'network.safetensors')"
    )
