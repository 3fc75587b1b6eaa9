"""Einsum strings, read as `numpy.einsum` reads them. The output indices are the variables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cacsym.errors import InputError
from cacsym.files.arrays import Array
from cacsym.files.numbers import to_integer
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.tensors.assembly import (
    Written,
    generic_network,
    shared_by_shape,
    sizes_of,
    with_arrays,
)
from cacsym.files.tensors.weights import read_arrays, read_tensor_weights, unstack, wrong_count
from cacsym.network.tensor_network import TensorNetwork

#: After the 52 ASCII letters, opt_einsum and quimb use every character from U+00C0 on.
_INDEX = "[A-Za-zÀ-\U0010ffff]"
_DOTS = "..."


def is_einsum(text: str) -> bool:
    """Whether a network's name is an einsum string, and neither a path nor an rs list.

    >>> [is_einsum(text) for text in ("ai,ib", "a1->a", "2,3,2", "a,b.json", "net")]
    [True, True, False, False, False]
    """
    text = text.replace(_DOTS, "")
    if "->" in text:
        return not re.search(r"[./\\]", text)
    return "," in text and bool(re.fullmatch(f"[, ]*{_INDEX}(?:{_INDEX}|[, ])*", text))


def read_einsum(
    text: str,
    width: int | None,
    input_size: int | None,
    sizes: object,
    shared: bool,
    weights: object,
) -> TensorNetwork:
    """The network of an einsum string, with the options of `load_network`."""
    place = Place(f"einsum {describe(text)}")
    left, arrow, right = text.replace(" ", "").partition("->")
    terms = [_indices(term, place, f"tensor {n}") for n, term in enumerate(left.split(","))]
    counts = Counter(index for term in terms for index in term)
    if arrow:
        output = _indices(right, place, "the output")
    else:
        output = sorted(index for index, count in counts.items() if count == 1 or index == _DOTS)
    variables = set(output)
    defaults = {index: input_size or width if index in variables else width for index in counts}
    stated = {index: size for index, size in defaults.items() if size and index != _DOTS}
    stated |= read_sizes(sizes)
    unsized = [index for index in counts if index not in stated]
    if not unsized:
        network = generic_network(list(map(Written, terms)), _fill(output, []), stated, place)
        network = shared_by_shape(network) if shared else network
        return network if weights is None else read_tensor_weights(weights, network)
    if weights is None:
        if _DOTS in unsized:
            raise InputError(f"{place}: only --weights can say how many indices ... stands for")
        raise InputError(
            f"{place}: index {unsized[0]!r} has no size; give --width K for the summed indices, "
            f"--input-size M for the variables, --sizes {unsized[0]}=N, or --weights FILE"
        )
    terms, output, arrays = _broadcast(terms, output, _arrays(terms, weights, shared), place)
    tensors = list(map(Written, terms))
    network = generic_network(tensors, output, sizes_of(tensors, arrays, stated, place), place)
    network = with_arrays(network, arrays)
    return shared_by_shape(network) if shared else network


def read_sizes(sizes: Any) -> dict[str, int]:
    """Sizes by the name of their index, from a mapping or from text.

    >>> read_sizes("a=3, i=2")
    {'a': 3, 'i': 2}
    """
    if sizes is None or isinstance(sizes, Mapping):
        pairs = (sizes or {}).items()
        return {str(index): to_integer(n, f"--sizes: {index}", least=1) for index, n in pairs}
    found: dict[str, int] = {}
    for entry in str(sizes).split(","):
        match = re.fullmatch(" *([^ =]+) *= *([0-9]{1,80}) *", entry)
        if match is None:
            raise unexpected("--sizes", "indices with their sizes, such as a=3,i=2", entry)
        if match[1] in found:
            raise InputError(f"--sizes: index {match[1]!r} is listed twice")
        found[match[1]] = int(match[2])
    return read_sizes(found)


def _indices(term: str, place: Place, what: str) -> list[str]:
    indices = re.findall(r"\.\.\.|.", term, re.DOTALL)
    for index in indices:
        if index != _DOTS and not re.fullmatch(_INDEX, index):
            raise unexpected(place, f"a letter for each index of {what}", index)
    if indices.count(_DOTS) > 1:
        raise InputError(f"{place}: {what} has ... twice")
    return indices


def _arrays(terms: Sequence[Sequence[str]], weights: object, shared: bool) -> list[Array]:
    """An array for each tensor. If they share, one for each number of axes will do."""
    orders = list(dict.fromkeys(axes := list(map(len, terms))))
    given, place = read_arrays(weights, [axes, orders] if shared else [axes])
    if isinstance(given, Array):
        if len(given.shape) == 1 and any(len(term) > 1 for term in terms) and len(terms) > 1:
            raise InputError(
                f"{place}: a flat list of weights has no shapes; give --width, --input-size or "
                "--sizes, or save the arrays with numpy.savez(path, *arrays)"
            )
        given = unstack(given, len(terms[0])) if len(terms) > 1 else [given]
    if len(given) == len(terms):
        return given
    if shared and len(given) == len(orders):
        return [given[orders.index(len(term))] for term in terms]
    raise wrong_count(place, len(terms), given)


def _fill(indices: Sequence[str], dots: Sequence[str]) -> list[str]:
    return [each for index in indices for each in (dots if index == _DOTS else [index])]


def _broadcast(
    terms: list[list[str]], output: list[str], arrays: list[Array], place: Place
) -> tuple[list[list[str]], list[str], list[Array]]:
    """Name the axes under `...` from the last, and drop each axis of size 1 that NumPy repeats."""
    spans = [
        max(0, len(array.shape) - len(term) + 1) if _DOTS in term else 0
        for term, array in zip(terms, arrays, strict=True)
    ]
    dots = [f"{_DOTS}{number}" for number in range(max(spans))]
    if dots and _DOTS not in output:
        raise InputError(f"{place}: the tensors have axes under ..., so the output needs ... too")
    terms = [_fill(term, dots[len(dots) - span :]) for term, span in zip(terms, spans, strict=True)]
    axes = [list(zip(t, array.shape, strict=False)) for t, array in zip(terms, arrays, strict=True)]
    longer = {index for each in axes for index, size in each if size > 1}
    for number, each in enumerate(axes):
        if len(terms[number]) == len(arrays[number].shape):
            repeated = longer - {index for index, size in each if size != 1}
            terms[number] = [index for index, _ in each if index not in repeated]
            shape = tuple(size for index, size in each if index not in repeated)
            arrays[number] = replace(arrays[number], shape=shape)
    return terms, _fill(output, dots), arrays
