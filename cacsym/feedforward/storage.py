"""Loading a feed-forward network, and its JSON form, which docs/feedforward.md specifies."""

import json
import os
from collections.abc import Sequence
from itertools import chain
from typing import Any

from cacsym.atomic import FilePath, write_atomically
from cacsym.certificate import Certificate
from cacsym.errors import InputError, LimitError
from cacsym.extensions import format_for
from cacsym.feedforward.network import FeedForward, Layer, bit_meter, within_bits
from cacsym.files.disk import decode, is_onnx, read_bytes
from cacsym.files.jsonfile import parse_json
from cacsym.files.places import describe, unexpected
from cacsym.files.unread import refuse_unread
from cacsym.meter import Meter


def load_feedforward(source: object, *, input_shape: Sequence[int] | None = None) -> FeedForward:
    """Read a network file, an ONNX file or a `torch.nn.Sequential`, with exactly its weights.

    A Sequential that takes images needs their `input_shape`, such as (1, 8, 8). Convolutions and
    pools become dense layers. The source may also be an `approximation` or `pieces` certificate,
    which this does not verify.
    """
    if any(kind.__module__ == "torch.nn.modules.module" for kind in type(source).__mro__):
        from cacsym.feedforward.from_torch import read_sequential

        return read_sequential(source, input_shape)
    if input_shape is not None:
        raise InputError("input_shape is for a torch.nn.Sequential; any other source has its own")
    if isinstance(source, FeedForward):
        return source
    if isinstance(source, Certificate):
        return _network(source.data)
    if not isinstance(source, str | os.PathLike):
        raise unexpected("network", "a path, a Certificate or a torch.nn.Sequential", source)
    name, content = os.fspath(source), read_bytes(source)
    try:
        data = content if is_onnx(source) else parse_json(decode(content, name), name)
    except InputError:
        refuse_unread(name, "export a feed-forward network as ONNX, or list its layers in a file")
        raise
    try:
        if isinstance(data, bytes):
            from cacsym.feedforward.from_onnx import read_onnx

            return read_onnx(data)
        return _network(data)
    except (InputError, LimitError) as error:
        raise type(error)(f"{name}: {error}") from None


def save_feedforward(network: FeedForward, path: FilePath) -> None:
    """Write a network file atomically, one layer a line."""
    format_for(path, ["json"])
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
    if kind not in ("approximation", "pieces"):
        raise InputError(
            f"expected a certificate of kind approximation or pieces, found {describe(kind)}"
        )
    holders = (certificate.get(part) for part in ("parameters", "evidence"))
    return next((h["network"] for h in holders if isinstance(h, dict) and "network" in h), None)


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
