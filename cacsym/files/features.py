"""The field `features` of a network file: the means and deviations of Gaussian inputs."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import is_list
from cacsym.files.numbers import to_rational
from cacsym.files.places import Place, unexpected
from cacsym.network.circuit import Network
from cacsym.network.features import Gaussians, Table
from cacsym.network.tensor_network import TensorNetwork


def features_to_json(features: Gaussians) -> dict[str, list[list[str]]]:
    return {name: [list(map(str, row)) for row in table] for name, table in vars(features).items()}


def features_from_json(data: Any) -> Gaussians:
    place = Place("features")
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


def with_features(
    network: Network | TensorNetwork, data: Any, name: str
) -> Network | TensorNetwork:
    """The network with the features that the file of this name has."""
    try:
        return replace(network, features=features_from_json(data))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def text_with_features(text: str, features: Gaussians | None) -> str:
    """A network file's text, with the field put first if there are any."""
    if features is None:
        return text
    tables = (
        f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, table)) + "]"
        for name, table in features_to_json(features).items()
    )
    return '{"features": {' + ", ".join(tables) + "},\n " + text.removeprefix("{")
