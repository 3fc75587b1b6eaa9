"""All that the evaluator supplies itself: constants of HOL and of Jordan_Normal_Form.

Each takes the `Machine`, m, first. Whatever can outgrow its arguments pays before it is built.
"""

import operator
from collections.abc import Callable
from functools import reduce
from itertools import chain, islice

from flint import fmpq, fmpq_mat

from cacsym.afp.values import Data, Machine, NoValue, Set, Value, bits, matrix, vector

Primitive = Callable[..., Value]


def _arithmetic(operation: Callable[[Value, Value], Value]) -> Primitive:
    def run(m: Machine, a: Value, b: Value) -> Value:
        m.pay_for_number(bits(a) + bits(b))
        return operation(a, b)

    return run


def _subtract(a: Value, b: Value) -> Value:
    return max(a - b, 0) if isinstance(a, int) and isinstance(b, int) else a - b


def _power(m: Machine, base: Value, exponent: int) -> Value:
    m.pay_for_number(bits(base) * operator.index(exponent))
    return base**exponent


_add, _multiply = _arithmetic(operator.add), _arithmetic(operator.mul)


def _range(m: Machine, low: int, high: int) -> range:
    m.pay(max(high - low, 0))
    return range(low, high)


def _concat(m: Machine, lists: tuple[tuple[Value, ...], ...]) -> Value:
    m.pay(len(lists) + sum(map(len, lists)))
    return tuple(chain(*lists))


def _elements(within: Set) -> tuple[Value, ...]:
    if within.elements is None:
        raise NoValue("the evaluator cannot list a set given only by a predicate")
    return within.elements


def _finite(m: Machine, elements: tuple[Value, ...]) -> Set:
    return Set(lambda x: any(m.equal(x, element) for element in elements), elements)


def _filter(m: Machine, keep: Value, items: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(item for item in items if m.call(keep, item))


def _contains(m: Machine, within: Set, item: Value) -> bool:
    m.pay(1)
    return within.contains(item)


def _nths(m: Machine, items: Value, places: Set) -> Value:
    return tuple(item for i, item in enumerate(items) if _contains(m, places, i))


def _card(m: Machine, within: Set) -> int:
    items = _elements(within)
    return sum(not any(m.equal(x, y) for y in islice(items, i)) for i, x in enumerate(items))


def _zip(m: Machine, xs: tuple[Value, ...], ys: tuple[Value, ...]) -> Value:
    m.pay(min(len(xs), len(ys)))
    return tuple(Data("Pair", pair) for pair in zip(xs, ys, strict=False))


def _real(m: Machine, number: Value) -> fmpq:
    m.pay_for_number(bits(number))
    return fmpq(number)


def _uminus(m: Machine, operand: Value) -> Value:
    if isinstance(operand, Set):
        return Set(lambda item: not _contains(m, operand, item))
    return -_real(m, operand)


HOL: dict[str, Primitive] = {
    "True": lambda m: True,
    "False": lambda m: False,
    "=": lambda m, a, b: m.equal(a, b),
    "⟷": lambda m, a, b: m.equal(a, b),
    "≠": lambda m, a, b: not m.equal(a, b),
    "∘": lambda m, f, g, x: m.call(f, m.call(g, x)),
    "id": lambda m, x: x,
    "Pair": lambda m, a, b: Data("Pair", (a, b)),
    "fst": lambda m, pair: pair.arguments[0],
    "snd": lambda m, pair: pair.arguments[1],
    # Numbers. Division by zero is total, as in HOL.
    "Suc": lambda m, n: _add(m, n, 1),
    "real": _real,
    "+": _add,
    "-": _arithmetic(_subtract),
    "*": _multiply,
    "/": _arithmetic(lambda a, b: fmpq(a) / b if b else fmpq(0)),
    "div": _arithmetic(lambda a, b: a // b if b else 0),
    "mod": _arithmetic(lambda a, b: a % b if b else a),
    "^": _power,
    "uminus": _uminus,
    "<": _arithmetic(operator.lt),
    "≤": _arithmetic(operator.le),
    ">": _arithmetic(operator.gt),
    "≥": _arithmetic(operator.ge),
    "min": _arithmetic(min),
    "max": _arithmetic(max),
    "even": lambda m, n: n & 1 == 0,
    "odd": lambda m, n: n & 1 == 1,
    # Lists.
    "Nil": lambda m: (),
    "#": lambda m, x, xs: (x, *xs),
    "@": lambda m, xs, ys: (*xs, *ys),
    "!": lambda m, xs, i: xs[i],
    "length": lambda m, xs: len(xs),
    "hd": lambda m, xs: xs[0],
    "tl": lambda m, xs: xs[1:],
    "last": lambda m, xs: xs[-1],
    "butlast": lambda m, xs: xs[:-1],
    "take": lambda m, n, xs: xs[:n],
    "drop": lambda m, n, xs: xs[n:],
    "rev": lambda m, xs: xs[::-1],
    "upt": lambda m, low, high: tuple(_range(m, low, high)),
    "replicate": lambda m, n, x: tuple(x for _ in _range(m, 0, n)),
    "concat": _concat,
    "map": lambda m, f, xs: tuple([m.call(f, x) for x in xs]),
    "filter": _filter,
    "foldr": lambda m, f, xs, last: reduce(lambda rest, x: m.call(f, x, rest), xs[::-1], last),
    "zip": _zip,
    "nths": _nths,
    "sum_list": lambda m, xs: reduce(lambda a, b: _add(m, a, b), xs, 0),
    "prod_list": lambda m, xs: reduce(lambda a, b: _multiply(m, a, b), xs, 1),
    # Sets.
    "set": _finite,
    "Collect": lambda m, holds: Set(lambda x: bool(m.call(holds, x))),
    "Set_filter": lambda m, keep, within: _finite(m, _filter(m, keep, _elements(within))),
    "∈": lambda m, x, within: within.contains(x),
    "∉": lambda m, x, within: not within.contains(x),
    "∀": lambda m, within, holds: all(m.call(holds, x) for x in _elements(within)),
    "∃": lambda m, within, holds: any(m.call(holds, x) for x in _elements(within)),
    "card": _card,
}


def _entries(v: Data) -> tuple[Value, ...]:
    """The entries of a vector, or the rows of a matrix."""
    entries: tuple[Value, ...] = v.arguments[0]
    return entries


def _mat(m: Machine, rows: int, columns: int, entry: Value) -> Data:
    def row(i: int) -> list[Value]:
        return [m.call(entry, Data("Pair", (i, j))) for j in range(columns)]

    return matrix(map(row, _range(m, 0, rows)), columns)


def _mult_mat_vec(m: Machine, A: Data, v: Data) -> Data:
    """Each row's scalar product with v runs over v's length."""
    if len(_entries(v)) > A.arguments[1]:
        raise IndexError
    m.pay(len(_entries(v)))
    size, products = sum(map(bits, _entries(v))), []
    for row in _entries(A):
        m.pay(len(row))
        m.pay_for_number(size + sum(map(bits, row)))
        products.append(sum(map(operator.mul, row, _entries(v))))
    return vector(products)


def _component_mult(m: Machine, v: Data, w: Data, times: Value) -> Data:
    return vector(m.call(times, a, b) for a, b in zip(_entries(v), _entries(w), strict=False))


def _submatrix(m: Machine, A: Data, rows: Set, columns: Set) -> Data:
    kept = _nths(m, _range(m, 0, A.arguments[1]), columns)
    m.pay(len(kept) * len(_entries(A)))
    return matrix(([row[j] for j in kept] for row in _nths(m, _entries(A), rows)), len(kept))


def _weave(m: Machine, places: Set, inside: Value, outside: Value) -> Value:
    unread = {True: list(inside[::-1]), False: list(outside[::-1])}
    return tuple(unread[_contains(m, places, i)].pop() for i in range(len(inside) + len(outside)))


def _det(m: Machine, A: Data) -> Value:
    rows, size = A.arguments
    if len(rows) != size:
        return 0
    m.pay(size**3)
    entries = [fmpq(entry) for row in rows for entry in row]
    m.pay_for_number(size * max(map(bits, entries), default=0))
    m.pay(size * sum(map(bits, entries)) // 64)
    return fmpq_mat(size, size, entries).det()


JORDAN_NORMAL_FORM: dict[str, Primitive] = {
    "vec": lambda m, n, f: vector([m.call(f, i) for i in range(n)]),
    "dim_vec": lambda m, v: len(_entries(v)),
    "$": lambda m, v, i: _entries(v)[i],
    "map_vec": lambda m, f, v: vector([m.call(f, x) for x in _entries(v)]),
    "component_mult": _component_mult,
    "mat": _mat,
    "dim_row": lambda m, A: len(_entries(A)),
    "dim_col": lambda m, A: A.arguments[1],
    "$$": lambda m, A, at: _entries(A)[at.arguments[0]][at.arguments[1]],
    "*⇩v": _mult_mat_vec,
    "submatrix": _submatrix,
    "weave": _weave,
    "det": _det,
}

PRIMITIVES = HOL | JORDAN_NORMAL_FORM
