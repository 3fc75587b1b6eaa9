"""The JSON form of a feed-forward network; docs/feedforward.md specifies it."""

import json
import os
from itertools import chain
from typing import Any

from cacsym.atomic import write_atomically
from cacsym.certificate import Certificate
from cacsym.errors import InputError, LimitError
from cacsym.feedforward.network import FeedForward, Layer, bit_meter, within_bits
from cacsym.files.jsonfile import read_json
from cacsym.files.places import describe, unexpected
from cacsym.meter import Meter

#: The part of each kind of certificate that holds its network.
_HOLDERS = {"approximation": "evidence", "pieces": "parameters"}


def load_feedforward(source: str | os.PathLike[str] | Certificate) -> FeedForward:
    """Read a network file, or take the network out of an `approximation` or `pieces` certificate.

    Taking the network does not verify the certificate.
    """
    if isinstance(source, Certificate):
        return _network(source.data)
    if not isinstance(source, str | os.PathLike):
        raise unexpected("network", "a path or a Certificate", source)
    data = read_json(source)
    try:
        return _network(data)
    except (InputError, LimitError) as error:
        raise type(error)(f"{os.fspath(source)}: {error}") from None


def save_feedforward(network: FeedForward, path: str | os.PathLike[str]) -> None:
    """Write a network file atomically, one layer a line."""
    layers = ",\n".join(f"  {json.dumps(layer)}" for layer in network.to_json()["layers"])
    write_atomically(path, f'{{"layers": [\n{layers}\n]}}\n')


def _network(data: object) -> FeedForward:
    if isinstance(data, dict) and data.get("format") == "cacsym-certificate":
        data = _held_network(data)
    if not isinstance(data, dict) or not isinstance(data.get("layers"), list):
        raise InputError('expected a feed-forward network: an object with a list "layers"')
    _require_fields(data, "the network", "layers")
    meter = bit_meter()
    return FeedForward(_layer(each, f"layers[{i}]", meter) for i, each in enumerate(data["layers"]))


def _held_network(certificate: dict[str, Any]) -> object:
    kind = certificate.get("kind")
    if not isinstance(kind, str) or kind not in _HOLDERS:
        raise InputError(
            f"expected a certificate of kind approximation or pieces, found {describe(kind)}"
        )
    holder = certificate.get(_HOLDERS[kind])
    return holder.get("network") if isinstance(holder, dict) else None


def _layer(data: object, place: str, meter: Meter) -> Layer:
    if not isinstance(data, dict):
        raise InputError(f"{place}: expected an object with weights, biases and activation")
    _require_fields(data, place, "weights", "biases", "activation")
    try:
        layer = Layer(**data)
    except (InputError, LimitError) as error:
        raise type(error)(f"{place}.{error}") from None
    within_bits(chain(layer.biases, *layer.weights), place, meter)
    return layer


def _require_fields(data: dict[str, Any], place: str, *names: str) -> None:
    for key in data:
        if key not in names:
            raise InputError(f"{place}: expected only {', '.join(names)}, found {key!r:.40}")
    for name in names:
        if name not in data:
            raise InputError(f'{place}: the field "{name}" is missing')
