"""The evidence for the rule `blocks`: how to multiply the network together, part by part."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from cacsym.check.arguments.points.rule import read_modulus
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.plans import Order, read_order
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.partitions import SIDES, Side
from cacsym.check.network.tensors import Subject, TensorNetwork, as_tensors


class Recipe(NamedTuple):
    """How to make one part: multiply its operands, keep some lines, and perhaps close it."""

    place: Place
    operands: Sequence[int]  #: the tensors are numbered first, then the variables, then the parts
    split: int | None  #: an index whose live values are taken one by one
    orders: Sequence[Order]  #: one for each of those values, or else only one
    probes: Mapping[Side, int]  #: how many seeded combinations of a side's lines are kept
    seed: int
    close: Side | None
    factor: int  #: what closing it is said to prove


class Blocks(NamedTuple):
    """Every tensor, every variable and every part but the last is an operand exactly once."""

    place: Place
    network: TensorNetwork  #: with given weights
    sides: Sequence[Side]  #: of the variables
    modulus: int  #: a prime
    fixed: Sequence[tuple[int, int]]  #: a variable, and its one value
    recipes: Sequence[Recipe]


def read_blocks(lower: Field, about: Matricization[Subject]) -> Blocks:
    if about.network.weights is None:
        lower["rule"].reject("blocks need given weights")
    network = as_tensors(about.network, lower.only("rule", "modulus", "fixed", "parts"))
    sizes = network.variable_sizes()
    pairs = lower.numbered_entries("fixed", network.inputs)
    fixed = [(variable, value.integer(0, sizes[variable] - 1)) for variable, value in pairs]

    unused, recipes = set(range(len(network.tensors) + network.inputs)), []
    for number, part in enumerate(lower["parts"].items(), len(unused)):
        recipes.append(_recipe(part, len(network.sizes)))
        for operand in recipes[-1].operands:
            if operand not in unused:
                part["of"].reject(f"operand {operand} is used twice, or is not yet made")
            unused.remove(operand)
        unused.add(number)
    if len(unused) > 1:
        lower["parts"].reject(f"operand {min(unused)} is not used")
    modulus = read_modulus(lower["modulus"])
    return Blocks(lower, network.modulo(modulus), about.sides(), modulus, fixed, recipes)


def _recipe(part: Field, indices: int) -> Recipe:
    operands = [operand.integer(0) for operand in part["of"].items()]
    if not operands:
        part["of"].expected("at least one operand")
    probes = {side: part[f"{side}s"].integer(1) for side in SIDES if f"{side}s" in part}
    fields = ["split", "orders"] if "split" in part else ["order"] * (len(operands) > 1)
    closing = ["close", "factor"] * ("close" in part)
    part.only("of", "rows", "columns", *fields, *["seed"] * bool(probes), *closing)
    if "split" in part:
        orders = [read_order(order, len(operands)) for order in part["orders"].items()]
    else:
        orders = [read_order(part["order"], len(operands)) if fields else ()]
    return Recipe(
        part,
        operands,
        part["split"].integer(0, indices - 1) if "split" in part else None,
        orders,
        probes,
        part["seed"].integer(0) if probes else 0,
        cast(Side, part["close"].choice(*SIDES)) if closing else None,
        part["factor"].integer(1) if closing else 1,
    )
