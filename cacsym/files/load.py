"""`load_network` and `save_network`: from whatever names a network to a `Network`, and back."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeGuard

from cacsym.atomic import FilePath, write_atomically
from cacsym.errors import InputError
from cacsym.extensions import format_for
from cacsym.files.arrays import is_list
from cacsym.files.binary import is_numpy, is_safetensors, read_binary, read_safetensors
from cacsym.files.cirkit import from_cirkit, refuse_checkpoint
from cacsym.files.compact import compact_bytes, read_compact
from cacsym.files.disk import decode, is_onnx, read_bytes
from cacsym.files.document import document_text, read_document
from cacsym.files.jsonfile import parse_json
from cacsym.files.memory import collector_paused
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.psdd import is_psdd, read_psdd
from cacsym.files.regions import read_region_graph
from cacsym.files.rs import parse_inputs, parse_rs
from cacsym.files.tensors.assembly import shared_by_shape
from cacsym.files.tensors.boltzmann import boltzmann_machine
from cacsym.files.tensors.dense import is_dense, read_dense
from cacsym.files.tensors.einsum import is_einsum, read_einsum
from cacsym.files.tensors.libraries import from_library
from cacsym.files.tensors.weights import read_tensor_weights
from cacsym.files.tree import Builder, written_nodes
from cacsym.files.unread import refuse_unread
from cacsym.files.weights import read_weights, share
from cacsym.network.circuit import Network, as_network
from cacsym.network.convnet import Conv, Convnet, Input, distinct_nodes
from cacsym.network.models import check_rs, deep_model
from cacsym.network.tensor_network import TensorNetwork

_RS_LIKE = re.compile(r"[\[(].*|[-+0-9.,;\s]*|[^./\\,]*,[^./\\]*", re.DOTALL)
_CUT_EINSUM = re.compile("[A-Za-z,]+-")
_OTHER_FILES = {
    "lemmas": "a certificate; verify and explain take those",
    "W0": "a file of weights; give it with --weights",
}
#: What each option goes with.
_USES = {
    "inputs": "an rs list, or --width with no NETWORK",
    "width": "a region graph, an einsum string, or --inputs with no NETWORK",
    "input_size": "a region graph, an einsum string, or --inputs with no NETWORK",
    "sizes": "an einsum string",
    "layer": "a region graph",
}
_BOLTZMANN = "boltzmann:"


class _Options(NamedTuple):
    """The options that give a network its sizes and layers."""

    inputs: int | None
    width: int | None
    input_size: int | None
    sizes: object
    layer: str | None

    def refuse(self, what: str, *but: str) -> None:
        for name, value in self._asdict().items():
            if value is not None and name not in but:
                option = "--" + name.replace("_", "-")
                raise InputError(f"{option} does not apply to {what}; it goes with {_USES[name]}")


class _UnsizedRegionGraph(InputError):
    """It needs a width to become a network."""


class FeedForwardError(InputError):
    """The file holds a network with activations, which `cacsym.feedforward` reads."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}: expected a network file or a region graph, found a feed-forward "
            "network; evaluate, pieces and approximate --network take those"
        )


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
    sizes: Mapping[str, int] | str | None = None,
    layer: str | None = None,
    generic: bool = False,
) -> Network | TensorNetwork:
    """The network that the command line's NETWORK and its options describe.

    `source` is `rs` as a list or as text; the path or the parsed JSON of a network file or a
    region graph; a convnet; or a `Network`, which keeps its own `shared` and `y` unless others
    are asked for. With no source, `inputs` and `width` give the full-depth network.
    `weights` is a path, a flat sequence or array in the AFP's order, or a mapping of named arrays.
    `generic` leaves all weights aside, so that a claim is about almost all weights of that shape.

    It may also be a `.psdd` file, or a compiled cirkit circuit, which is held against its own
    outputs. The result is a `TensorNetwork` for an einsum string, a tensor network file, Tucker
    layers, quad graphs, `boltzmann:` with layer sizes, the objects of TensorLy, quimb and
    scikit-learn, and one dense array of two or more axes, in Python or in a `.npy` file.

    >>> load_network("2,3,2,2", shared=True, weights=range(16))
    <Network: rs = 2,3,2,2, 4 inputs, given shared weights, output 0>
    >>> load_network(inputs="2^3", width=5, input_size=2).rs
    (1, 5, 5, 5, 2)
    >>> load_network("ai,ibj,jc->abc", width=2, sizes="b=3").shapes
    ((2, 2), (2, 3, 2), (2, 2))
    """
    shared, generic = _flag(shared, "shared"), _flag(generic, "generic")
    y = to_integer(y, "y", least=0)
    count = None if inputs is None else parse_inputs(inputs)
    if width is not None:
        width = to_integer(width, "--width", least=1)
    if input_size is not None:
        input_size = to_integer(input_size, "--input-size", least=1)
    options = _Options(count, width, input_size, sizes, layer)
    network: Network | TensorNetwork
    if _is_einsum(source):
        options.refuse("an einsum string", "width", "input_size", "sizes")
        network = read_einsum(source, width, input_size, sizes, shared, weights)
        network, weights = replace(network, lettered=True), None
    elif isinstance(source, Network):
        options.refuse("a Network")
        network = source if y in (0, source.y) else replace(source, y=y)
    elif (trained := from_cirkit(source, y)) is not None:
        options.refuse("a compiled circuit")
        network, y = trained, 0  # it has chosen its output
    else:
        network = _tensor_network(source, options) or _unshared(source, y, options)
    if generic:
        network, weights = replace(network, weights=None), None
    if network.weights is not None and weights is not None:
        raise InputError("the network already holds its weights; leave out --weights")
    if isinstance(network, TensorNetwork):
        if y:
            raise InputError(f"y must be 0, found {y}: a tensor network has one output")
        network = shared_by_shape(network) if shared else network
        return network if weights is None else read_tensor_weights(weights, network)
    if shared and not network.shared:
        matrices, network = network.weights, replace(network, shared=True, weights=None)
        if matrices is not None:
            return replace(network, weights=share(matrices, network))
    return network if weights is None else replace(network, weights=read_weights(weights, network))


def as_any_network(network: Any, generic: bool = False) -> Network | TensorNetwork:
    """What the provers take: a network of either form, a list `rs`, or a dense array."""
    if not (isinstance(network, TensorNetwork) or is_dense(network)):
        network = as_network(network)
    return load_network(network, generic=generic)


def load_shape(source: object) -> Network | TensorNetwork:
    """For a job that needs no sizes: a region graph or an einsum string gets any."""
    if _is_einsum(source):
        return load_network(source, width=2)
    try:
        return load_network(source)
    except _UnsizedRegionGraph:
        return load_network(source, width=2)


def save_network(network: object, path: FilePath) -> None:
    """Write a network file, with the weights inline if there are any.

    `network` is anything that `load_network` takes without options. A circuit's file does not
    record `shared` or `y`, which are options of `load_network`. A path that ends in
    `.safetensors` gets the compact binary form, one that names another format is refused, and
    any other gets JSON.
    """
    is_compact = format_for(path, ["json", "safetensors"]) == "safetensors"
    loaded = load_network(network)
    write_atomically(path, compact_bytes(loaded) if is_compact else document_text(loaded))


def is_spelled_out(text: str) -> bool:
    """Whether the text is itself a tensor network, and no file's path."""
    return is_einsum(text) or text.startswith(_BOLTZMANN)


def is_quad_graph(source: object) -> bool:
    """Whether this is the file of a region graph in which some region has several partitions.

    The file must be one that `load_network` has read. A pipe cannot be read again, and is not one.
    """
    if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):
        return False
    data, name = read_bytes(source), os.fspath(source)
    document = {} if is_safetensors(data) else parse_json(decode(data, name), name)
    regions = [str(partition["output"]) for partition in document.get("graph", ())]
    return len(set(regions)) < len(regions)


def _is_einsum(source: object) -> TypeGuard[str]:
    """Whether it is an einsum string. A file of that name comes first."""
    return isinstance(source, str) and is_einsum(source) and not os.path.exists(source)


def _flag(value: object, name: str) -> bool:
    if str(value) not in ("True", "False") or isinstance(value, str):  # NumPy has its own bool
        raise unexpected(name, "true or false", value)
    return bool(value)


def _tensor_network(source: object, options: _Options) -> TensorNetwork | None:
    """The network, if the source is one, a Boltzmann machine, an array or a library's object."""
    network = source if isinstance(source, TensorNetwork) else from_library(source)
    if network is None and is_dense(source):
        network = read_dense(source, Place("array"))
    if isinstance(source, str) and source.startswith(_BOLTZMANN) and not os.path.exists(source):
        layers = source.removeprefix(_BOLTZMANN).split(",")
        if not all(re.fullmatch(" *[0-9]{1,40} *", size) for size in layers):
            raise unexpected("network", "layer sizes such as boltzmann:256,100", source)
        network = boltzmann_machine(list(map(int, layers)))
    if network is not None:
        options.refuse("a network that has its sizes")
    return network


def _unshared(source: Any, y: int, options: _Options) -> Network | TensorNetwork:
    """From sizes, a convnet, an rs list, a file or parsed JSON, before `shared` and `weights`."""
    inputs, width, input_size, _, _ = options
    if source is None:
        options.refuse("the full-depth network", "inputs", "width", "input_size")
        return Network(_full_depth(inputs, width, input_size), y=y)
    if isinstance(source, Convnet):
        options.refuse("a convnet")
        return _from_convnet(source, y)
    if isinstance(source, str) and not os.path.exists(source):
        if _CUT_EINSUM.fullmatch(source):
            raise InputError(
                f"network: {describe(source)} looks like an einsum string that the shell cut at >; "
                "put it in quotes"
            )
        if _RS_LIKE.fullmatch(source):
            source = parse_rs(source)
    elif getattr(source, "ndim", None) == 1 and hasattr(source, "tolist"):
        source = source.tolist()
    if is_list(source):
        options.refuse("an rs list", "inputs")
        check_rs(source, inputs)
        return Network(deep_model([to_integer(r, "rs", least=1) for r in source], inputs), y=y)
    if isinstance(source, str | os.PathLike):
        return _from_file(source, y, options)
    if isinstance(source, Mapping):
        return _from_json(source, "network", y, options)
    expected = "an rs list, an einsum string, a path, parsed JSON, a convnet or a Network"
    raise unexpected("network", expected, source)


def _from_file(path: FilePath, y: int, options: _Options) -> Network | TensorNetwork:
    if is_onnx(path):
        raise FeedForwardError(os.fspath(path))
    name, data = os.fspath(path), read_bytes(path)
    refuse_checkpoint(data, name)
    if is_safetensors(data):
        options.refuse("a network file")
        return read_compact(read_safetensors(data, Place(name)), name, y)
    if is_numpy(data, name):
        options.refuse("an array")
        return read_dense(read_binary(data, name), Place(name))
    try:
        is_json = not is_psdd(text := decode(data, name), name)
        document = parse_json(text, name) if is_json else None
    except InputError:
        refuse_unread(name)
        raise
    if is_json:
        return _from_json(document, name, y, options)
    refuse_unread(name)  # an SDD and a vtree begin as a PSDD does
    options.refuse("a PSDD")
    return read_psdd(text, name, y)


def _from_json(document: Any, name: str, y: int, options: _Options) -> Network | TensorNetwork:
    _, width, input_size, _, layer = options
    keys = document if isinstance(document, Mapping) else {}
    if "regions" in keys:
        options.refuse("a region graph", "width", "input_size", "layer")
        if width is None:
            raise _UnsizedRegionGraph(f"{name}: a region graph has no sizes; give --width K")
        return read_region_graph(keys, name, width, input_size or width, y, layer)
    if "layers" in keys or keys.get("kind") in ("approximation", "pieces"):
        raise FeedForwardError(name)
    for key, what in _OTHER_FILES.items():
        if key in keys:
            raise InputError(f"{name}: expected a network file or a region graph, found {what}")
    options.refuse("a network file")
    return read_document(document, name, y)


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


def _full_depth(inputs: int | None, width: int | None, input_size: int | None) -> Convnet:
    if inputs is None or width is None:
        raise InputError(
            "name a network: an rs list such as 2,3,2,2, a file, or both --inputs N and --width K"
        )
    depth = check_rs([1, 1, 1], inputs).bit_length() - 1
    return deep_model([1, *[width] * depth, input_size or width])
