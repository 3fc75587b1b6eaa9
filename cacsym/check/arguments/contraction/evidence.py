"""The evidence for a contraction: a point of the weight space, a minor, and an order."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.points.rule import read_modulus
from cacsym.check.core.fields import Field
from cacsym.check.engine.matrices import StoredMatrix, seeded_matrix
from cacsym.check.engine.plans import Order, read_order
from cacsym.check.engine.tensors import Axis, Sizes
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import PlacedArray, TensorNetwork, shapes_of_arrays


class Minor(NamedTuple):
    """A network at one point of its weight space, and an order in which to contract it.

    It is the claim's network, but for this: a witness may have smaller `sizes`, a probe is one more
    tensor between a variable and its index, and a variable's index may be `fixed`.
    """

    sizes: tuple[int, ...]
    variables: tuple[int, ...]
    tensors: tuple[PlacedArray, ...]
    arrays: tuple[StoredMatrix, ...]
    fixed: Sizes  #: the one value that an index takes
    order: Order
    modulus: int | None  #: a prime
    whole: bool  #: whether it is the claim's network without any of those changes


def read_minor(lower: Field, about: Matricization[TensorNetwork]) -> Minor:
    network, given = about.network, about.network.weights
    seeded = ["seed", "sizes"] if given is None else ["seed"] * ("probes" in lower)
    lower.only("rule", "modulus", "order", "fixed", "probes", *seeded)
    sizes = list(smaller_sizes(lower["sizes"], network) if "sizes" in lower else network.sizes)
    variables, tensors = list(network.variables), list(network.tensors)
    modulus = read_modulus(lower["modulus"]) if "modulus" in lower else None
    arrays = [] if given is None else list(given.modulo(modulus).matrices)
    shapes = shapes_of_arrays(lower / "sizes", sizes, tensors) if given is None else []

    fixed: dict[Axis, int] = {}
    for variable, value in lower.numbered_entries("fixed", network.inputs):
        index = variables[variable]
        if index in fixed:
            lower["fixed"].reject(f"index {index} is fixed twice")
        fixed[index] = value.integer(0, sizes[index] - 1)
    for variable, count in lower.numbered_entries("probes", network.inputs):
        index, variables[variable] = variables[variable], len(sizes)
        sizes.append(count.integer(1, sizes[index]))
        tensors.append(PlacedArray(len(arrays) + len(shapes), (variables[variable], index)))
        shapes.append((sizes[-1], sizes[index]))
    if seeded:
        arrays += _seeded_arrays(lower["seed"], len(arrays), shapes)
    return Minor(
        tuple(sizes),
        tuple(variables),
        tuple(tensors),
        tuple(arrays),
        fixed,
        read_order(lower["order"], len(tensors)),
        modulus,
        whole=not any(field in lower for field in ("sizes", "fixed", "probes")),
    )


def read_probed(
    field: Field, network: TensorNetwork, shape: Sequence[int], groups: Sequence[int]
) -> Minor:
    """The network with one new variable for each group of its own, of the size in `shape`.

    Each value of a new variable stands for a product of seeded vectors, one for each in the group.
    """
    order = read_order(field["order"], len(network.tensors) + network.inputs)  # before the work
    given = () if network.weights is None else network.weights.matrices
    shapes = shapes_of_arrays(field / "sizes", network.sizes, network.tensors)
    tensors, first = list(network.tensors), len(network.sizes)
    for group, index in zip(groups, network.variables, strict=True):
        tensors.append(PlacedArray(len(shapes), (first + group, index)))
        shapes.append((shape[group], network.sizes[index]))
    return Minor(
        (*network.sizes, *shape),
        tuple(range(first, first + len(shape))),
        tuple(tensors),
        (*given, *_seeded_arrays(field["seed"], len(given), shapes[len(given) :])),
        {},
        order,
        read_modulus(field["modulus"]),
        whole=False,
    )


def smaller_sizes(field: Field, network: TensorNetwork) -> tuple[int, ...]:
    listed = zip(field.items(len(network.sizes)), network.sizes, strict=True)
    sizes = tuple(entry.integer(1, size) for entry, size in listed)
    if sizes == network.sizes:
        field.reject("no size is smaller, so this field must be absent")
    return sizes


def _seeded_arrays(field: Field, first: int, shapes: Sequence[Sequence[int]]) -> list[StoredMatrix]:
    """Arrays of these shapes, numbered from `first`. Array k is seeded with the seed plus k."""
    arrays = []
    for seed, shape in enumerate(shapes, field.integer(0) + first):
        entries = 1
        for size in shape:
            entries *= size
            field.limit(entries, limits.MAX_WITNESS_ENTRIES, "entries in a seeded array")
        arrays.append(seeded_matrix(seed, prod(shape[:-1]), prod(shape[-1:])))
    return arrays
