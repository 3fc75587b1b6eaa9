"""Reading the evidence for a bound on a tensor network."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import prod

from cacsym.check import limits, prices
from cacsym.check.arithmetic.matrices import Matrix, seeded_rows
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.read.evidence import read_modulus
from cacsym.check.read.fields import Field
from cacsym.check.read.purity import purity_budget, read_purity
from cacsym.check.read.tensors import shapes_of_arrays
from cacsym.check.values.circuits import Partition
from cacsym.check.values.purity import Purity
from cacsym.check.values.tensor_evidence import (
    Flow,
    Minor,
    NoEvidence,
    Path,
    TensorCut,
    TensorLower,
    Terms,
)
from cacsym.check.values.tensors import Tensor, TensorNetwork, count_given


def read_lower(lower: Field, network: TensorNetwork, partition: Partition) -> TensorLower:
    match lower["rule"].choice("flow", "contraction", "purity", "none"):
        case "flow":
            paths = lower.only("rule", "paths")["paths"].items()
            return Flow(lower, tuple(_path(path, network) for path in paths))
        case "contraction":
            return _minor(lower, network)
        case "purity":
            return read_purity(lower, network, partition)
    return NoEvidence(lower.only("rule"))


def read_cut(upper: Field, network: TensorNetwork) -> TensorCut:
    listed = upper.only("rule", "row_tensors")["row_tensors"]
    return TensorCut(read_subset(listed, len(network.tensors)))


def read_terms(upper: Field, network: TensorNetwork) -> Terms:
    upper.only("rule", "indices")["rule"].choice("terms")
    return Terms(upper["indices"], read_subset(upper["indices"], len(network.sizes)))


def budget_for(network: TensorNetwork, lower: TensorLower) -> Budget:
    if isinstance(lower, Purity):
        return purity_budget(lower)
    return Budget(lower.place, prices.allowance(count_given(network), len(network.tensors)))


def _path(field: Field, network: TensorNetwork) -> Path:
    field.only("dimension", "first", "steps", "last")
    first, last = (field[end].integer(0, network.inputs - 1) for end in ("first", "last"))
    pairs = (step.items(2) for step in field["steps"].items())
    tensors, indices = len(network.tensors), len(network.sizes)
    steps = tuple((t.integer(0, tensors - 1), i.integer(0, indices - 1)) for t, i in pairs)
    return Path(field, field["dimension"].integer(2), first, steps, last)


def _minor(lower: Field, network: TensorNetwork) -> Minor:
    given = network.weights
    seeded = ["seed", "sizes"] if given is None else ["seed"] * ("probes" in lower)
    lower.only("rule", "modulus", "order", "fixed", "probes", *seeded)
    sizes = list(_smaller_sizes(lower["sizes"], network) if "sizes" in lower else network.sizes)
    variables, tensors = list(network.variables), list(network.tensors)
    arrays = [] if given is None else list(given.matrices)
    shapes = shapes_of_arrays(lower / "sizes", sizes, tensors) if given is None else []

    fixed = {}
    for variable, value in _by_variable(lower, "fixed", network):
        index = variables[variable]
        if index in fixed:
            lower["fixed"].reject(f"index {index} is fixed twice")
        fixed[index] = value.integer(0, sizes[index] - 1)
    for variable, count in _by_variable(lower, "probes", network):
        index, variables[variable] = variables[variable], len(sizes)
        sizes.append(count.integer(1, sizes[index]))
        tensors.append(Tensor(len(arrays) + len(shapes), (variables[variable], index)))
        shapes.append((sizes[-1], sizes[index]))
    if seeded:
        arrays += _seeded_arrays(lower["seed"], len(arrays), shapes)
    return Minor(
        lower,
        tuple(sizes),
        tuple(variables),
        tuple(tensors),
        tuple(arrays),
        fixed,
        read_order(lower["order"], len(tensors)),
        read_modulus(lower["modulus"]) if "modulus" in lower else None,
        whole=not any(field in lower for field in ("sizes", "fixed", "probes")),
    )


def _smaller_sizes(field: Field, network: TensorNetwork) -> tuple[int, ...]:
    listed = zip(field.items(len(network.sizes)), network.sizes, strict=True)
    sizes = tuple(entry.integer(1, size) for entry, size in listed)
    if sizes == network.sizes:
        field.reject("no size is smaller, so this field must be absent")
    return sizes


def _by_variable(lower: Field, key: str, network: TensorNetwork) -> list[tuple[int, Field]]:
    """An optional list of pairs, each a variable and a number."""
    if key not in lower:
        return []
    pairs = (pair.items(2) for pair in lower[key].items())
    found = [(variable.integer(0, network.inputs - 1), number) for variable, number in pairs]
    if not found:
        lower[key].expected("at least one pair")
    _require_increasing(lower[key], [variable for variable, _ in found])
    return found


def _seeded_arrays(field: Field, first: int, shapes: Sequence[Sequence[int]]) -> list[Matrix]:
    """Array k has the entries of the seed plus k."""
    arrays = []
    for seed, shape in enumerate(shapes, field.integer(0) + first):
        entries = 1
        for size in shape:
            entries *= size
            field.limit(entries, limits.MAX_WITNESS_ENTRIES, "entries in a seeded array")
        rows, columns = prod(shape[:-1]), prod(shape[-1:])
        make_rows = partial(seeded_rows, seed, rows, columns)
        arrays.append(Matrix((rows, columns), make_rows, range(rows), prices.copying(entries)))
    return arrays


def read_order(field: Field, tensors: int) -> tuple[tuple[int, int], ...]:
    """Every tensor, and every product but the last, is used exactly once."""
    order, used = [], set()
    for product, pair in enumerate(field.items(tensors - 1), tensors):
        left, right = (operand.integer(0, product - 1) for operand in pair.items(2))
        if left == right or left in used or right in used:
            pair.reject("a tensor is used twice")
        used |= {left, right}
        order.append((left, right))
    return tuple(order)


def read_subset(field: Field, count: int) -> frozenset[int]:
    numbers = [entry.integer(0, count - 1) for entry in field.items()]
    _require_increasing(field, numbers)
    return frozenset(numbers)


def _require_increasing(field: Field, numbers: Sequence[int]) -> None:
    if any(a >= b for a, b in pairwise(numbers)):
        field.expected("increasing numbers")
