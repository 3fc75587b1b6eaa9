"""Region graphs, as cirkit's `RegionGraph.dump` writes them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import is_list
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.tree import Builder
from cacsym.network.circuit import Network
from cacsym.network.tensor_network import TensorNetwork

LAYERS = ("cp-t", "cp", "tucker")
_NOT_A_TREE = "so this region graph is neither a tree nor a quad graph"

#: For each inner region, the parts of each of its partitions.
_Partitions = dict[str, list[list[str]]]


def read_region_graph(
    document: Mapping[str, Any],
    name: str,
    width: int,
    input_size: int,
    y: int,
    layer: str | None,
) -> Network | TensorNetwork:
    """The network of a region graph, with K = `width`, M = `input_size` and no weights.

    A leaf becomes `Conv(K×M) Input`, an inner region `Conv(K×K) Pool`; the root has one row.

    A leaf with several variables, such as a pixel's colours, pools one of those for each.

    That is cirkit's `cp-t` layer. Its `cp` layer puts each K×K matrix before the pool, which comes
    to one more of them above each leaf. A `tucker` layer is one tensor for each inner region, with
    an index for the region and for each of its parts. The cost is linear in the size of the file.

    A region of a quad graph has several partitions, which end in the same quadrants. It becomes
    one full tensor over those, as in a compiled circuit, so all layers are then `tucker` layers.
    """
    if layer not in (None, *LAYERS):
        raise unexpected("--layer", "cp-t, cp or tucker", layer)
    place = Place(name)
    for key, kind, what in ("regions", Mapping, "an object"), ("graph", list | tuple, "a list"):
        if not isinstance(document.get(key), kind):
            raise unexpected(place / key, what, document.get(key))
    scopes = {
        str(region): _scope(fields, place / "regions" / str(region))
        for region, fields in document["regions"].items()
    }
    roots = document.get("roots")
    if not isinstance(roots, list | tuple) or len(roots) != 1:
        raise unexpected(place / "roots", "a list of one region, the root of a tree", roots)
    partitions = _partitions(document["graph"], scopes, place / "graph")
    if any(len(each) > 1 for each in partitions.values()):
        if layer not in (None, "tucker"):
            raise InputError(
                f"{name}: no network with free weights equals a sum of {layer} layers over several "
                "partitions. Leave out --layer for a full tensor in each region, or compile the "
                "circuit in cirkit, and write it with cacsym.save_network"
            )
        layer = "tucker"
    children = _as_tree(partitions, scopes, place)
    order = _preorder(_region(roots[0], scopes, place / "roots" / 0), children, scopes, place)
    builder = Builder(place)
    for region in order:
        here, rows = place / "regions" / region, 1 if region == order[0] else width
        scope = scopes[region]
        if region in children:
            builder.conv((rows, width), here)
            if len(children[region]) > 1:
                builder.pool(len(children[region]), here)
            continue
        if not scope:
            expected = "a variable, since no partition splits this region"
            raise unexpected(here / "scope", expected, scope)
        if (len(scope) > 1) if region == order[0] else (layer == "cp"):
            builder.conv((rows, width), here)
            rows = width
        if len(scope) > 1:
            builder.pool(len(scope), here)
        for variable in scope:
            builder.conv((rows, input_size), here)
            builder.input(input_size, variable, here)
    network = builder.network(y)
    _check_scopes(order, children, scopes, place / "regions")
    if layer != "tucker":
        return network
    tensors = []
    for region in order:
        is_product = region not in children and len(scopes[region]) > 1
        own = [f"r{region}"] if region != order[0] or is_product else []
        if region in children:
            tensors.append(own + [f"r{part}" for part in children[region]])
        else:
            tensors += [[*own, f"v{variable}"] for variable in scopes[region]]
    variables = [f"v{variable}" for variable in range(network.inputs)]
    sizes = {f"r{region}": width for region in order} | dict.fromkeys(variables, input_size)
    return TensorNetwork.named([(None, indices) for indices in tensors], sizes, variables)


def _scope(fields: object, place: Place) -> list[int]:
    if not isinstance(fields, Mapping):
        raise unexpected(place, 'an object such as {"scope": [0]}', fields)
    scope = fields.get("scope", [])
    if not is_list(scope):
        raise unexpected(place / "scope", "a list of variables", scope)
    if set(map(type, scope)) <= {int}:
        return list(scope)
    return [to_integer(v, place / "scope" / i, least=0) for i, v in enumerate(scope)]


def _region(value: object, scopes: Mapping[str, object], place: Place) -> str:
    if not isinstance(value, int | str) or str(value) not in scopes:
        raise unexpected(place, 'one of the keys of "regions"', value)
    return str(value)


def _partitions(graph: Any, scopes: Mapping[str, object], place: Place) -> _Partitions:
    partitions: _Partitions = {}
    for index, partition in enumerate(graph):
        here = place / index
        if not isinstance(partition, Mapping) or not {"output", "inputs"} <= partition.keys():
            raise unexpected(here, 'an object with "output" and "inputs"', partition)
        region, parts = _region(partition["output"], scopes, here / "output"), partition["inputs"]
        if not is_list(parts) or not parts:
            raise unexpected(here / "inputs", "a list of regions", parts)
        inputs = [_region(part, scopes, here / "inputs" / i) for i, part in enumerate(parts)]
        partitions.setdefault(region, []).append(inputs)
    return partitions


def _as_tree(
    partitions: _Partitions, scopes: dict[str, list[int]], place: Place
) -> dict[str, list[str]]:
    """Each region's parts. Where it has several partitions, those are the regions that all end in.

    The regions on the way there, such as a quad graph's halves, are taken out of `scopes`.
    """
    uses = Counter(part for each in partitions.values() for parts in each for part in parts)
    children = {region: each[0] for region, each in partitions.items() if len(each) == 1}

    def ends(parts: list[str]) -> list[str]:
        found, stack = [], parts[::-1]
        while stack:
            if uses[part := stack.pop()] == 1 and part in children:
                stack += reversed(children.pop(part))
                del scopes[part]
            else:
                found.append(part)
        return found

    mixed = {region: list(map(ends, each)) for region, each in partitions.items() if len(each) > 1}
    for region, (first, *others) in mixed.items():
        if any(sorted(other) != sorted(first) for other in others):
            raise InputError(
                f"{place}: the partitions of region {describe(region)} do not end in the same "
                f"regions, as in a Poon-Domingos graph, {_NOT_A_TREE}"
            )
        children[region] = first
    return children


def _preorder(
    root: str, children: Mapping[str, list[str]], scopes: Mapping[str, object], place: Place
) -> list[str]:
    """The regions from the root down. Raises unless they form one tree.

    Importing NetworkX for this would take most of the time of a small `certify`.
    """
    reached: dict[str, None] = {}
    stack = [root]
    while stack:
        region = stack.pop()
        if region in reached:
            raise InputError(f"{place}: region {describe(region)} is used twice, {_NOT_A_TREE}")
        reached[region] = None
        stack += reversed(children.get(region, ()))
    for region in scopes:
        if region not in reached:
            raise InputError(
                f"{place}: region {describe(region)} is not below the root, {_NOT_A_TREE}"
            )
    return list(reached)


def _check_scopes(
    order: list[str],
    children: Mapping[str, list[str]],
    scopes: Mapping[str, list[int]],
    place: Place,
) -> None:
    """Raise unless each inner region's scope, if it has one, is that of the leaves below it."""
    leaves: list[int] = []  # right to left
    start: dict[str, int] = {}
    for region in reversed(order):
        scope = scopes[region]
        if region not in children:
            start[region] = len(leaves)
            leaves += scope
            continue
        start[region] = start[children[region][-1]]
        if scope and sorted(scope) != sorted(below := leaves[start[region] :]):
            odd = min(set(scope) ^ set(below), default=None)
            fault = "one is repeated" if odd is None else f"they differ in {describe(odd)}"
            raise InputError(
                f"{place / region / 'scope'}: expected the {len(below):,} variables of the "
                f"region's leaves, found {len(scope):,}; {fault}"
            )
