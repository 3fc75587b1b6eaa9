"""The evaluator's values, and the operations that all of them have.

A natural number is an `int`, a real an `fmpq`, and a list a `tuple`. Nothing infers types, so a
numeral counts as natural until it meets a real.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq

from cacsym.errors import LimitError
from cacsym.meter import Meter

MAX_STEPS = 5_000_000
MAX_BITS = 100_000

Value: TypeAlias = Any
#: Nested lists of strings: the form in which values are compared, shown and recorded.
Plain: TypeAlias = "str | list[Plain]"


class NoValue(Exception):
    """The equations give no value here, as for `hd []` or an index out of range."""


@dataclass(eq=False, slots=True)
class Data:
    """A constructor with its arguments. Pairs, vectors, matrices and typedefs are data too."""

    constructor: str
    arguments: tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Closure:
    """A function that runs once it has `arity` arguments."""

    arity: int
    run: Callable[..., Value]
    given: tuple[Value, ...] = ()


@dataclass(eq=False, slots=True)
class Set:
    contains: Callable[[Value], bool]
    elements: tuple[Value, ...] | None = None  #: where they can be listed, perhaps with repeats


class Machine:
    """Calls, compares and spells values, within the limit on steps.

    A step is one call, one new entry of a list, or one word of a large number.
    """

    def __init__(self) -> None:
        self.meter = Meter(MAX_STEPS, f"past the evaluator's limit of {MAX_STEPS:,} steps")
        self.pay = self.meter.pay

    def pay_for_number(self, bits: int) -> None:
        if bits > MAX_BITS:
            raise LimitError(f"past the evaluator's limit of {MAX_BITS:,} bits in a number")
        self.pay(1 + bits // 64)

    def call(self, function: Value, *arguments: Value) -> Value:
        """Apply a curried function to any number of arguments."""
        while arguments:
            self.pay(1)
            if type(function) is Data:
                self.pay(len(function.arguments))
                return Data(function.constructor, function.arguments + arguments)
            arity, given = function.arity, function.given + arguments
            if len(given) < arity:
                return Closure(arity, function.run, given)
            function, arguments = function.run(*given[:arity]), given[arity:]
        return function

    def equal(self, left: Value, right: Value) -> bool:
        self.pay(1)
        if isinstance(left, Data):
            same = left.constructor == right.constructor
            return same and self.equal(left.arguments, right.arguments)
        if isinstance(left, tuple):
            return len(left) == len(right) and all(map(self.equal, left, right))
        if isinstance(left, Closure | Set):
            raise NoValue("functions and sets cannot be compared")
        self.pay_for_number(bits(left))
        return bool(left == right)

    def plain(self, value: Value) -> Plain:
        """A value as nested lists. Only a datatype's constructors keep their names.

        >>> Machine().plain(Data("Leaf", (vector([fmpq(1, 2), 3]),)))
        ['Leaf', ['1/2', '3']]
        """
        self.pay(1)
        match value:
            case Data("HOL.vec" | "HOL.mat" | "HOL.typedef", (inner, *_)):
                return self.plain(inner)
            case Data("Pair", items) | tuple(items) | list(items):
                return [self.plain(item) for item in items]
            case Data(constructor, items):
                return [constructor, *map(self.plain, items)]
            case bool():
                return str(value)
        self.pay_for_number(bits(value))
        return str(fmpq(value))


def bits(number: Value) -> int:
    """The size of a number. Anything else is a type error."""
    size: int = number.bit_length() if isinstance(number, int) else number.height_bits()
    return size


def vector(entries: Iterable[Value]) -> Data:
    return Data("HOL.vec", (tuple(entries),))


def matrix(rows: Iterable[Iterable[Value]], columns: int) -> Data:
    return Data("HOL.mat", (tuple(map(tuple, rows)), columns))
