"""An expression's partial derivatives, by the formulas in docs/rules.md.

SymPy would simplify them, and lose the divisions by zero that mark a kink or a jump.
"""

from typing import NamedTuple

from cacsym.feedforward.expression import VARIABLES, Expression, Operation

_SIGN = "u v subtract u v subtract abs divide"
_LARGER, _SMALLER = (f"1 {_SIGN} {operation} 2 divide" for operation in ("add", "subtract"))

#: For each operation, its derivative by each operand, in postfix order.
_RATES = {
    "negate": ["1 negate"],
    "add": ["1", "1"],
    "subtract": ["1", "1 negate"],
    "multiply": ["v", "u"],
    "divide": ["1 v divide", "u v 2 power divide negate"],
    "power": ["v u v 1 subtract power multiply", "u v power u log multiply"],
    "max": [_LARGER, _SMALLER],
    "min": [_SMALLER, _LARGER],
    "abs": ["u u abs divide"],
    "step": ["0 u divide"],
    "sqrt": ["1 2 u sqrt multiply divide"],
    "exp": ["u exp"],
    "log": ["1 u divide"],
    "sin": ["u cos"],
    "cos": ["u sin negate"],
    "tanh": ["1 u tanh 2 power subtract"],
}


class _Pair(NamedTuple):
    value: list[Operation]
    derivative: list[Operation]  #: empty if the variable does not occur


def partial_derivatives(expression: Expression) -> list[Expression]:
    """One for each variable. A new operation bears the text of the term that it comes from."""
    return [_partial(expression, variable) for variable in VARIABLES[: expression.dimension]]


def _partial(expression: Expression, variable: str) -> Expression:
    def differentiate(operation: Operation, operands: list[_Pair]) -> _Pair:
        def spell(formula: str) -> list[Operation]:
            names = dict(zip("uv", (operand.value for operand in operands), strict=False))
            return [op for word in formula.split() for op in names.get(word) or [step(word)]]

        def step(word: str) -> Operation:
            if word.isdigit():
                return Operation("number", 0, word)
            return Operation(word, len(_RATES[word]), operation.text)

        if not operands:
            return _Pair([operation], spell("1") if operation.name == variable else [])
        derivative: list[Operation] = []
        for rate, operand in zip(_rates(operation, operands), operands, strict=True):
            if operand.derivative:
                term = [*spell(rate), *operand.derivative, step("multiply")]
                derivative += [*term, step("add")] if derivative else term
        return _Pair([*(op for operand in operands for op in operand.value), operation], derivative)

    operations = expression.fold(differentiate).derivative or [Operation("number", 0, "0")]
    return expression._replace(operations=operations)


def _rates(operation: Operation, operands: list[_Pair]) -> list[str]:
    match operation.name, operands[-1].value:
        case "power", [exponent] if exponent.name == "number" and exponent.number == 1:
            return ["1", ""]
    return _RATES[operation.name]
