"""The partial derivatives of an expression, as expressions.

Each formula has no value wherever its operation may fail to be differentiable: those of abs, min,
max and step divide by the number that is 0 at the kink or the jump. So if f and these expressions
have values on the whole domain, they are f's derivatives there.
"""

from fractions import Fraction

from cacsym.check.feedforward.expressions import Program

_0, _1, _2 = Fraction(0), Fraction(1), Fraction(2)
_BINARY = ("+", "-", "*", "/", "^", "min", "max")


def partial_derivative(program: Program, variable: str) -> Program:
    stack: list[tuple[Program, Program | None]] = []  # None: the variable does not occur in it
    for step in program:
        if isinstance(step, Fraction) or step in ("x", "y", "z", "pi", "e"):
            stack.append(((step,), (_1,) if step == variable else None))
            continue
        operands = [stack.pop() for _ in range(2 if step in _BINARY else 1)][::-1]
        rates = _rates(step, *(u for u, _ in operands))
        terms = [(*rate, *du, "*") for rate, (_, du) in zip(rates, operands, strict=True) if du]
        total = (*terms[0], *terms[1], "+") if terms[1:] else terms[0] if terms else None
        stack.append(((*(token for u, _ in operands for token in u), step), total))
    return stack[0][1] or (_0,)


def _rates(operation: str, u: Program, v: Program = ()) -> tuple[Program, ...]:
    """The derivative of an operation by each of its operands, in postfix order."""
    sign = (*u, *v, "-", *u, *v, "-", "abs", "/")  # of u - v
    larger, smaller = (_1, *sign, "+", _2, "/"), (_1, *sign, "-", _2, "/")
    by_base = (_1,) if v == (_1,) else (*v, *u, *v, _1, "-", "^", "*")
    rates: dict[str, tuple[Program, ...]] = {
        "neg": ((-_1,),),
        "+": ((_1,), (_1,)),
        "-": ((_1,), (-_1,)),
        "*": (v, u),
        "/": ((_1, *v, "/"), (*u, *v, _2, "^", "/", "neg")),
        "^": (by_base, (*u, *v, "^", *u, "log", "*")),
        "max": (larger, smaller),
        "min": (smaller, larger),
        "abs": ((*u, *u, "abs", "/"),),
        "step": ((_0, *u, "/"),),
        "sqrt": ((_1, _2, *u, "sqrt", "*", "/"),),
        "exp": ((*u, "exp"),),
        "log": ((_1, *u, "/"),),
        "sin": ((*u, "cos"),),
        "cos": ((*u, "sin", "neg"),),
        "tanh": ((_1, *u, "tanh", _2, "^", "-"),),
    }
    return rates[operation]
