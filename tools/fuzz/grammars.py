"""Random well-formed networks, expressions and HOL terms, which get further than damaged ones."""

from random import Random
from typing import Any

from cacsym.afp.primitives import PRIMITIVES
from tools.fuzz.mutations import INTEGERS

_CONSTANTS = ("0", "1", "2", "0.5", "(1/3)", "pi", "e", "1000", "1e30", "1e308", "1e999", "1e-999")
_FUNCTIONS = ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "-")
_HOL_INFIX = "+ - * / div mod ^ # @ ! $ $$ = ≠ < ≤ ∈ ∉ ∘ ∧ ∨ ⟶ *⇩v".split()  # noqa: SIM905
_HOL_FORMS = (
    *("λx. ?", "λ(x, y). ?", "if ? then ? else ?", "let x = ? in ?", "let y = ? in ?", "- ?"),
    *("case ? of [] ⇒ ? | x # y ⇒ ?", "case ? of Suc x ⇒ ? | _ ⇒ ?", "case ? of Pool x y ⇒ ?"),
    *("case ? of ? ⇒ ?", "λ?. ?"),
    *("∀x<?. ?", "∃x∈?. ?", "?, ?", "[?, ?]", "[?..<?]", "{?, ?}", "{x. ?}", "? :: real", "? ?"),
    *("mat ? ? (λx. ?)", "vec ? (λx. ?)", "foldr (λy x. ?) [0..<?] ?", "Abs_tensor ?", "Conv ? ?"),
    *("id_matrix ? ?", "deep_model_l ?", "tensors_from_net ?", "count_weights ? ?"),
)
_HOL_ATOMS = (
    *("x", "x", "y", "[]", "[1, 2, 2]", "True", "(1 / 3)", "{..<3}", "(+)", "Suc", "(Input 2)"),
    *("(id_matrix 2 2)", "(vec 2 id)", "(tensor_from_vec [2] [1, 2])", "0", "1", "2", "3", "40"),
)


def network(rng: Random, size: int, depth: int, inline: bool) -> dict[str, Any]:
    """A network file's node with this many outputs."""
    if depth == 0 or rng.random() < 0.15:
        return {"input": size}
    if rng.random() < 0.45:
        return {"pool": [network(rng, size, depth - 1, inline) for _ in range(rng.randint(2, 3))]}
    columns, entries = rng.randint(1, 4), (0, 0, 1, -1, 2, "1/3", 0.25)
    conv = [rng.choices(entries, k=columns) for _ in range(size)] if inline else [size, columns]
    return {"conv": conv, "of": network(rng, columns, depth - 1, inline)}


def expression(rng: Random, depth: int) -> str:
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(_CONSTANTS if rng.random() < 0.45 else "xxxxxxyz")
    left, right = expression(rng, depth - 1), expression(rng, depth - 1)
    if rng.random() < 0.4:
        return f"{rng.choice(_FUNCTIONS)}({left})"
    operator = rng.choice(("+", "-", "*", "/", "^", "**", "min", "max"))
    return f"{operator}({left}, {right})" if operator.isalpha() else f"({left} {operator} {right})"


def term(rng: Random, depth: int) -> str:
    """A term over the evaluator's primitives and tests/afp/Toy.thy. Nothing keeps types apart."""
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(_HOL_ATOMS) if rng.random() < 0.9 else str(abs(rng.choice(INTEGERS)))
    name = rng.choice([name for name in PRIMITIVES if name.isidentifier()])
    call = name + " ?" * (PRIMITIVES[name].__code__.co_argcount - 1)
    first, *rest = rng.choice(
        (call, f"? {rng.choice(_HOL_INFIX)} ?", rng.choice(_HOL_FORMS))
    ).split("?")
    return f"({first}{''.join(term(rng, depth - 1) + part for part in rest)})"
