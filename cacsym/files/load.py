"""`load_network` and `save_network`: from whatever names a network to a `Network`, and back."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cacsym.atomic import write_atomically
from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import is_list
from cacsym.files.disk import FilePath
from cacsym.files.jsonfile import read_json
from cacsym.files.memory import collector_paused
from cacsym.files.networkfile import network_text, read_network
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.regions import read_region_graph
from cacsym.files.tree import Builder, written_nodes
from cacsym.files.weights import read_weights, share
from cacsym.network.circuit import Network, as_network
from cacsym.network.convnet import Conv, Convnet, Input, distinct_nodes
from cacsym.network.models import MAX_DEPTH, check_rs, deep_model

_RS_LIKE = re.compile(r"[\[(].*|[-+0-9.,;\s]*|[^./\\,]*,[^./\\]*", re.DOTALL)
_RS_ORDER = "rs runs from output to input: Y, r_{d-1}, ..., r_0, M"
_COUNT = re.compile(r"([0-9]+|[0-9]{1,3}(?:[,_][0-9]{3})+)(?:\s*(?:\^|\*\*)\s*([0-9]+))?")
_LONGEST_SIZE = 77  # digits, which keeps a size below 2^256
_OTHER_FILES = {
    "lemmas": "a certificate; verify and explain take those",
    "W0": "a file of weights; give it with --weights",
}
_OPTIONS = {
    "--inputs": "an rs list, or --width with no NETWORK",
    "--width": "a region graph, or --inputs with no NETWORK",
    "--input-size": "a region graph, or --inputs with no NETWORK",
}


class FeedForwardError(InputError):
    """The file holds a network with activations, which `cacsym.feedforward` reads."""


@collector_paused()
def load_network(
    source: object = None,
    *,
    shared: bool = False,
    y: int = 0,
    inputs: int | str | None = None,
    width: int | None = None,
    input_size: int | None = None,
    weights: object = None,
) -> Network:
    """The network that the command line's NETWORK and its options describe.

    `source` is `rs` as a list or as text; the path or the parsed JSON of a network file or a
    region graph; a convnet; or a `Network`, which keeps its own `shared` and `y` unless others
    are asked for. With no source, `inputs` and `width` give the full-depth network.
    `weights` is a path, a flat sequence or array in the AFP's order, or a mapping of named arrays.

    >>> load_network("2,3,2,2", shared=True, weights=range(16))
    <Network: rs = 2,3,2,2, 4 inputs, given shared weights, output 0>
    >>> load_network(inputs="2^3", width=5, input_size=2).rs
    (1, 5, 5, 5, 2)
    """
    if str(shared) not in ("True", "False") or isinstance(shared, str):  # NumPy has its own bool
        raise unexpected("shared", "true or false", shared)
    shared, y = bool(shared), to_integer(y, "y", least=0)
    count = None if inputs is None else _count(inputs)
    if width is not None:
        width = to_integer(width, "--width", least=1)
    if input_size is not None:
        input_size = to_integer(input_size, "--input-size", least=1)
    if isinstance(source, Network):
        _refuse_options("a Network", count, width, input_size)
        network = source if y in (0, source.y) else replace(source, y=y)
    else:
        network = _unshared(source, y, count, width, input_size)
    if network.weights is not None and weights is not None:
        raise InputError("the network already holds its weights; leave out --weights")
    if shared and not network.shared:
        matrices, network = network.weights, replace(network, shared=True, weights=None)
        if matrices is not None:
            return replace(network, weights=share(matrices, network))
    return network if weights is None else replace(network, weights=read_weights(weights, network))


def save_network(network: Network | Sequence[int], path: FilePath) -> None:
    """Write a network file, with the weights inline if there are any.

    The file does not record `shared` or `y`, which are options of `load_network`.
    """
    write_atomically(path, network_text(as_network(network)))


def _unshared(
    source: Any, y: int, inputs: int | None, width: int | None, input_size: int | None
) -> Network:
    if source is None:
        return Network(_full_depth(inputs, width, input_size), y=y)
    if isinstance(source, Convnet):
        _refuse_options("a convnet", inputs, width, input_size)
        return _from_convnet(source, y)
    if isinstance(source, str) and _RS_LIKE.fullmatch(source) and not os.path.exists(source):
        source = _parse_rs(source)
    elif getattr(source, "ndim", None) == 1 and hasattr(source, "tolist"):
        source = source.tolist()
    if is_list(source):
        _refuse_options("an rs list", None, width, input_size)
        check_rs(source, inputs)
        return Network(deep_model([to_integer(r, "rs", least=1) for r in source], inputs), y=y)
    if isinstance(source, str | os.PathLike):
        name, document = os.fspath(source), read_json(source)
    elif isinstance(source, Mapping):
        name, document = "network", source
    else:
        expected = "an rs list, a path, parsed JSON, a convnet or a Network"
        raise unexpected("network", expected, source)
    keys = document if isinstance(document, Mapping) else {}
    if "regions" in keys:
        _refuse_options("a region graph", inputs, None, None)
        if width is None:
            raise InputError(f"{name}: a region graph has no sizes; give --width K")
        return read_region_graph(keys, name, width, input_size or width, y)
    if "layers" in keys or keys.get("kind") in ("approximation", "pieces"):
        raise FeedForwardError(
            f"{name}: expected a network file or a region graph, found a feed-forward network; "
            "the commands evaluate and pieces take those"
        )
    for key, what in _OTHER_FILES.items():
        if key in keys:
            raise InputError(f"{name}: expected a network file or a region graph, found {what}")
    _refuse_options("a network file", inputs, width, input_size)
    return read_network(document, name, y)


def _from_convnet(net: Convnet, y: int) -> Network:
    if not any(isinstance(n, Conv) and n.matrix is not None for n in distinct_nodes(net)):
        return Network(net, y=y)
    builder = Builder(Place("network"))
    for number, (node, children) in enumerate(written_nodes(net)):
        place = Place(f"network, node {number} in pre-order")
        if isinstance(node, Input):
            builder.input(node.size, None, place)
        elif isinstance(node, Conv):
            builder.conv(node.shape if node.matrix is None else node.matrix, place)
        else:
            builder.pool(children, place)
    return builder.network(y)


def _refuse_options(what: str, *values: int | None) -> None:
    for (option, use), value in zip(_OPTIONS.items(), values, strict=True):
        if value is not None:
            raise InputError(f"{option} does not apply to {what}; it goes with {use}")


def _full_depth(inputs: int | None, width: int | None, input_size: int | None) -> Convnet:
    if inputs is None or width is None:
        raise InputError(
            "name a network: an rs list such as 2,3,2,2, a file, or both --inputs N and --width K"
        )
    depth = check_rs([1, 1, 1], inputs).bit_length() - 1
    return deep_model([1, *[width] * depth, input_size or width])


def _parse_rs(text: str) -> list[int]:
    inner = text.strip()
    if inner[:1] + inner[-1:] in ("[]", "()"):
        inner = inner[1:-1].strip()
    entries = re.split(r"\s*,\s*|\s+", inner) if inner else []
    for index, entry in enumerate(entries):
        if not re.fullmatch(r"[-+]?[0-9]+", entry):
            raise InputError(
                f"rs[{index}] must be a positive integer, found {describe(entry)}; {_RS_ORDER}"
            )
        if len(entry) > _LONGEST_SIZE:
            raise LimitError(f"rs[{index}]: sizes must be below 2^256, found {describe(entry)}")
    return [int(entry) for entry in entries]


def _count(inputs: object) -> int:
    """65536, "65,536", "2^16" or "2**16"."""
    if not isinstance(inputs, str):
        return to_integer(inputs, "--inputs", least=2)
    match = _COUNT.fullmatch(inputs.strip())
    if match is None:
        raise unexpected("--inputs", "a power of two, such as 65536 or 2^16", inputs)
    if len(match[0]) <= _LONGEST_SIZE:
        base, exponent = int(re.sub("[,_]", "", match[1])), int(match[2] or 1)
        if (base.bit_length() - 1) * exponent <= MAX_DEPTH:
            return to_integer(base**exponent, "--inputs", least=2)
    raise LimitError(f"--inputs: the limit is 2^{MAX_DEPTH}, found {describe(inputs)}; use fewer")
