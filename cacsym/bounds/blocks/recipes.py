"""Recipes: how the checker is to make each part, and their flat form in a certificate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cacsym.certificate.evidence import PartRow
from cacsym.certificate.tables import SIDES
from cacsym.engine.exact_prices import Price
from cacsym.engine.plan import Order
from cacsym.network.partition import ROW
from cacsym.network.tensor_network import TensorNetwork
from cacsym.powers import Powers


@dataclass(frozen=True, eq=False)
class Recipe:
    """Multiply the operands, keep some lines, and perhaps close the result."""

    of: Sequence[Recipe | int]  #: tensors and variables by their numbers in a certificate
    entries: int  #: of the result
    price: Price = Price()  # noqa: RUF009
    flip: bool = False  #: the operands' rows become columns, and their columns rows
    split: int | None = None
    orders: Sequence[Order] = ()
    lines: tuple[int | None, int | None] = (None, None)
    seed: int | None = None
    close: int | None = None
    factor: int = 1  #: what closing it proves

    def keeping(
        self, lines: tuple[int | None, int | None], seed: int, entries: int, price: Price
    ) -> Recipe:
        is_last = self.seed is None and self.close is None
        last = self if is_last else Recipe([self], entries)
        return replace(last, lines=lines, seed=seed, entries=entries, price=last.price.then(price))

    def closing(self, side: int, factor: int, entries: int, price: Price) -> Recipe:
        last = self if self.close is None else Recipe([self], entries)
        price = last.price.then(price)
        return replace(last, close=side, factor=factor, entries=entries, price=price)


class PartTable(NamedTuple):
    """The recipe of a whole network, as a certificate lists it."""

    parts: list[PartRow]
    rank: Powers
    flipped: set[int]  #: the variables that end on the other side than they started on
    price: Price


def write(whole: Recipe, network: TensorNetwork) -> PartTable:
    """Each part follows its operands. Flips are carried down to the variables."""
    from flint import fmpz

    first = len(network.tensors) + network.inputs
    parts: list[PartRow] = []
    numbers: dict[Recipe, int] = {}
    flipped, factors, total, held = set[int](), list[tuple[int, int]](), Price(), 0
    stack = [(whole, False, False)]
    while stack:
        recipe, turned, is_ready = stack.pop()
        below, inside = [x for x in recipe.of if isinstance(x, Recipe)], turned != recipe.flip
        if not is_ready:
            stack += [(recipe, turned, True), *((x, inside, False) for x in reversed(below))]
            continue
        total = total.then(Price(recipe.price.work, held + recipe.price.room))
        held += recipe.entries - sum(x.entries for x in below)
        factors += ((int(prime), power) for prime, power in fmpz(recipe.factor).factor())
        operands = [numbers[x] if isinstance(x, Recipe) else x for x in recipe.of]
        if inside:
            flipped.update(x - len(network.tensors) for x in recipe.of if isinstance(x, int))
        row = _row(recipe, operands, turned)
        if row == PartRow(operands) and len(operands) == 1 and operands[0] >= len(network.tensors):
            numbers[recipe] = operands[0]  # a variable, or a part that is only flipped
        else:
            numbers[recipe] = first + len(parts)
            parts.append(row)
    return PartTable(parts, Powers(factors), {v for v in flipped if v >= 0}, total)


def _row(recipe: Recipe, operands: list[int], turned: bool) -> PartRow:
    rows, columns = recipe.lines[::-1] if turned else recipe.lines
    is_split = recipe.split is not None
    return PartRow(
        operands,
        order=recipe.orders[0] if len(operands) > 1 and not is_split else None,
        split=recipe.split,
        orders=recipe.orders if is_split else None,
        rows=rows,
        columns=columns,
        seed=recipe.seed,
        close=None if recipe.close is None else SIDES[(recipe.close != ROW) != turned],
        factor=None if recipe.close is None else recipe.factor,
    )
