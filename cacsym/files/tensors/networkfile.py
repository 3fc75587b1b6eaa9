"""Tensor network files: `tensors`, `sizes` and `variables` in JSON."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import is_list
from cacsym.files.networkfile import entry_text
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, listed, unexpected
from cacsym.files.tensors.assembly import Written, assemble
from cacsym.files.tensors.exponentials import read_values
from cacsym.network.exponentials import FORMS, ExponentialMatrix
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros


def read_tensor_network(document: Mapping[str, Any], name: str) -> TensorNetwork:
    """The network in a parsed file. Sizes that the values show may be left out."""
    place = Place(name)
    _require_keys(document, ("tensors", "sizes", "variables"), place)
    entries, stated = document["tensors"], document.get("sizes", {})
    if not is_list(entries) or not entries:
        raise unexpected(place / "tensors", "a list of tensors", entries)
    if not isinstance(stated, Mapping):
        raise unexpected(place / "sizes", 'an object such as {"v0": 2}', stated)
    tensors = [_tensor(fields, place / "tensors" / n) for n, fields in enumerate(entries)]
    sizes = {str(i): to_integer(n, place / "sizes" / str(i), least=1) for i, n in stated.items()}
    network = assemble(
        tensors, _names(document.get("variables"), place / "variables"), sizes, place
    )
    uses = Counter([*network.variables, *(i for tensor in network.tensors for i in tensor.indices)])
    for index, count in uses.items():
        if count == 1 and network.sizes[index] > 1 and network.index_name(index) not in sizes:
            raise InputError(
                f"{name}: index {network.index_name(index)!r} is no variable, and only in "
                f"{network.describe(network.holders[index][0])}; mend its name, or list it in "
                '"sizes" if it is to be summed over'
            )
    return network


def _tensor(fields: Any, place: Place) -> Written:
    if not isinstance(fields, Mapping):
        raise unexpected(place, 'an object such as {"indices": ["v0", "h"]}', fields)
    _require_keys(fields, ("indices", "name", "values", *FORMS), place)
    name = fields.get("name")
    if not isinstance(name, str | None):
        raise unexpected(place / "name", "text", name)
    indices = _names(fields.get("indices"), place / "indices")
    return Written(indices, read_values(fields, place), name or None)


def _require_keys(fields: Mapping[str, Any], known: Sequence[str], place: Place) -> None:
    for key in fields:
        if key not in known:
            raise unexpected(place, f"only the keys {listed(known)}", key)


def _names(value: Any, place: Place) -> list[str]:
    if not is_list(value):
        raise unexpected(place, "a list of the names of indices", value)
    for number, name in enumerate(value):
        if type(name) is not int and not isinstance(name, str):
            raise unexpected(place / number, "the name of an index", name)
    return list(map(str, value))


def distinct_names(network: TensorNetwork) -> tuple[list[str], list[str]]:
    """Names to write for the indices and the arrays. An array of one tensor may have none."""
    if len(set(network.variables)) < network.inputs:
        raise InputError("two variables read one index, which only a circuit's file can say")
    indices = list(map(network.index_name, range(len(network.sizes))))
    arrays = list(map(network.array_name, range(len(network.shapes))))
    if not _distinct(indices):
        indices = [f"i{number}" for number in range(len(indices))]
    if not _distinct(arrays if network.shared else list(filter(None, arrays))):
        arrays = [f"A{number}" for number in range(len(arrays))]
    return indices, arrays


def _distinct(names: Collection[str]) -> bool:
    return len(set(filter(None, names))) == len(names)


def tensor_network_text(network: TensorNetwork) -> str:
    """A tensor network file, with a line for each tensor. Entries are integers or "p/q".

    >>> print(tensor_network_text(TensorNetwork.named([("A", "ai")], {"a": 2, "i": 3}, "a")))
    {"tensors": [
      {"indices": ["a", "i"], "name": "A"}],
     "sizes": {"a": 2, "i": 3},
     "variables": ["a"]}
    <BLANKLINE>
    """
    require_room_for_zeros(network, "a tensor network's JSON file", "save it as .safetensors")
    indices, arrays = distinct_names(network)

    @cache
    def values(array: int) -> str:
        if network.weights is None:
            return ""
        matrix = network.weights[array]
        if isinstance(matrix, ExponentialMatrix):
            text = ", ".join(entry_text(x, matrix.over) for x in matrix.numerators)
            return f', "{matrix.form}": ' + (f"[{text}]" if matrix.form == "logistic" else text)
        parts = [entry_text(x, matrix.denominator) for row in matrix.integer_rows() for x in row]
        for size in reversed(network.shapes[array]):
            parts = [f"[{', '.join(parts[i : i + size])}]" for i in range(0, len(parts), size)]
        return f', "values": {parts[0]}'

    lines = []
    for array, axes in network.tensors:
        name = f', "name": {json.dumps(arrays[array])}' if arrays[array] else ""
        lines.append(
            f'{{"indices": {json.dumps([indices[i] for i in axes])}{name}{values(array)}}}'
        )
    tensors = ",\n  ".join(lines)
    sizes = json.dumps(dict(zip(indices, network.sizes, strict=True)))
    variables = json.dumps([indices[index] for index in network.variables])
    return f'{{"tensors": [\n  {tensors}],\n "sizes": {sizes},\n "variables": {variables}}}\n'
