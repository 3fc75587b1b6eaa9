"""A network file's JSON as a whole: a circuit or a tensor network, and any Gaussian `features`."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import is_list
from cacsym.files.networkfile import network_text, read_network
from cacsym.files.numbers import to_rational
from cacsym.files.places import Place, unexpected
from cacsym.files.tensors.networkfile import read_tensor_network, tensor_network_text
from cacsym.network.circuit import Network
from cacsym.network.features import Gaussians, Table
from cacsym.network.tensor_network import TensorNetwork


def read_document(document: Any, name: str, y: int) -> Network | TensorNetwork:
    """The network in a parsed file. Errors begin with `name`."""
    if not isinstance(document, Mapping):
        return read_network(document, name, y)
    rest = {key: value for key, value in document.items() if key != "features"}
    network = read_tensor_network(rest, name) if "tensors" in rest else read_network(rest, name, y)
    if "features" not in document:
        return network
    try:
        return replace(network, features=_gaussians(document["features"], Place("features")))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _gaussians(data: Any, place: Place) -> Gaussians:
    if not isinstance(data, Mapping) or set(data) != {"means", "deviations"}:
        raise unexpected(place, 'an object with "means" and "deviations"', data)
    return Gaussians(*(_table(data[key], place / key) for key in ("means", "deviations")))


def _table(rows: Any, place: Place) -> Table:
    if not is_list(rows) or not all(map(is_list, rows)):
        raise unexpected(place, "a list of numbers for each variable", rows)
    return tuple(
        tuple(to_rational(entry, place / variable / i) for i, entry in enumerate(row))
        for variable, row in enumerate(rows)
    )


def document_text(network: Network | TensorNetwork) -> str:
    """The file's text. Any features come first, with a line for each variable."""
    text = network_text(network) if isinstance(network, Network) else tensor_network_text(network)
    if network.features is None:
        return text
    tables = (
        f'"{name}": [\n  ' + ",\n  ".join(json.dumps(list(map(str, row))) for row in table) + "]"
        for name, table in vars(network.features).items()
    )
    return '{"features": {' + ", ".join(tables) + "},\n " + text.removeprefix("{")
