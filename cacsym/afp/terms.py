"""The syntax of the fragment of HOL that the evaluator runs, reduced to five forms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Transformer_NonRecursive, UnexpectedInput

from cacsym.afp.tokens import Tokens
from cacsym.errors import InputError, LimitError

MAX_TOKENS = 1000
MAX_CHARACTERS = 100  #: in one token


class Apply(NamedTuple):
    function: Term
    arguments: tuple[Term, ...]


class Function(NamedTuple):
    """Clauses of patterns and a body; the first that matches counts. Patterns are terms."""

    clauses: tuple[tuple[tuple[Term, ...], Term], ...]


class If(NamedTuple):
    condition: Term
    then: Term
    otherwise: Term


#: A `str` is a name, and an `int` a numeral.
Term: TypeAlias = "str | int | Apply | Function | If"

# The levels follow the priorities of Isabelle/HOL and Jordan_Normal_Form.
_GRAMMAR = r"""
?term: implication
     | "λ" atom+ "." term                    -> function
     | "if" term "then" term "else" term     -> conditional
     | "let" binding (";" binding)* "in" term -> let
     | "case" term "of" branch ("|" branch)* -> case
     | quantifier atom within prefix "." term -> bounded
binding: atom "=" term
branch: implication "⇒" term
!quantifier: "∀" | "∃"
!within: "∈" | "<"

?implication: disjunction | disjunction "⟶" implication -> implies
?disjunction: conjunction | conjunction "∨" disjunction -> either
?conjunction: negation | negation "∧" conjunction       -> both
?negation: relation | "¬" negation                      -> negate
?relation: composition | composition relation_ composition -> infix
?composition: listing | composition compose_ listing    -> infix
?listing: sum | sum listing_ listing                    -> infix
?sum: product | sum sum_ product                        -> infix
?product: prefix | product product_ prefix              -> infix
?prefix: power | "-" prefix                             -> minus
?power: index | index power_ prefix                     -> infix
?index: application | index index_ application          -> infix
?application: atom | atom atom+                         -> apply

!relation_: "=" | "≠" | "<" | "≤" | ">" | "≥" | "∈" | "∉" | "⟷"
!compose_: "∘"
!listing_: "#" | "@"
!sum_: "+" | "-"
!product_: "*" | "/" | "div" | "mod" | "*⇩v"
!power_: "^"
!index_: "!" | "$" | "$$"

?atom: NAME                                -> name
     | NUMERAL                             -> numeral
     | "(" term ("," term)* ")"            -> pairs
     | "(" term "::" type ")"              -> typed
     | "(" (relation_ | listing_ | sum_ | product_ | index_) ")" -> section
     | "[" (term ("," term)*)? "]"         -> items
     | "[" term "..<" term "]"             -> upt
     | "{" (term ("," term)*)? "}"         -> finite
     | "{" "..<" term "}"                  -> below
     | "{" term "." term "}"               -> collect
!type: (NAME | "⇒" | "×" | "*" | "(" type ")")+

NAME: /(?!λ)(?:[^\W\d]|')[\w'⇩.]*/
NUMERAL: /[0-9]+(?!\S)/
%ignore " "
"""


def _call(operator: str, *arguments: Term) -> Apply:
    """A primitive, under a qualified name so that no theory can shadow it."""
    return Apply(f"HOL.{operator}", arguments)


def _lambda(pattern: Term, body: Term) -> Function:
    return Function((((pattern,), body),))


def _let(*parts: Any) -> Any:
    *bindings, body = parts
    for pattern, value in reversed(bindings):
        body = _case(value, (pattern, body))
    return body


def _case(subject: Term, *branches: tuple[Term, Term]) -> Term:
    return Apply(Function(tuple(((pattern,), body) for pattern, body in branches)), (subject,))


def _bounded(quantifier: str, variable: Term, within: str, bound: Term, body: Term) -> Term:
    return _call(quantifier, bound if within == "∈" else _below(bound), _lambda(variable, body))


def _below(high: Term) -> Term:
    return _call("set", _call("upt", 0, high))


def _nested(operator: str, *terms: Term) -> Term:
    """The operator between all the terms, bracketed from the right."""
    return reduce(lambda rest, first: _call(operator, first, rest), reversed(terms))


def _collect(binder: Term, body: Term) -> Term:
    match binder:
        case Apply("HOL.∈", (variable, within)):
            return _call("Set_filter", _lambda(variable, body), within)
    return _call("Collect", _lambda(binder, body))


#: What each rule of the grammar makes of its parts. A rule that is not here only spells words.
_MEANINGS: dict[str, Callable[..., object]] = {
    "numeral": int,
    "apply": lambda function, *arguments: Apply(function, arguments),
    "infix": lambda left, operator, right: _call(operator, left, right),
    "section": lambda operator: f"HOL.{operator}",
    "minus": lambda operand: _call("uminus", operand),
    "function": lambda *terms: Function(((terms[:-1], terms[-1]),)),
    "conditional": If,
    "implies": lambda left, right: If(left, right, "HOL.True"),
    "either": lambda left, right: If(left, "HOL.True", right),
    "both": lambda left, right: If(left, right, "HOL.False"),
    "negate": lambda operand: If(operand, "HOL.False", "HOL.True"),
    "let": _let,
    "binding": lambda pattern, value: (pattern, value),
    "case": _case,
    "branch": lambda pattern, body: (pattern, body),
    "bounded": _bounded,
    "pairs": lambda *terms: _nested("Pair", *terms),
    "typed": lambda term, its_type: _call("real", term) if its_type == "real" else term,
    "items": lambda *terms: _nested("#", *terms, "HOL.Nil"),
    "upt": lambda low, high: _call("upt", low, high),
    "finite": lambda *terms: _call("set", _nested("#", *terms, "HOL.Nil")),
    "below": _below,
    "collect": _collect,
}


class _Reduce(Transformer_NonRecursive[Any, Any]):
    def __default__(self, rule: str, parts: list[Any], meta: object) -> object:
        return _MEANINGS[rule](*parts) if rule in _MEANINGS else " ".join(parts)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="term", parser="lalr", lexer="basic", maybe_placeholders=False)


@lru_cache(maxsize=1024)
def parse_term(tokens: Tokens) -> Term:
    """The term that these tokens spell.

    >>> parse_term(("f", "x", "+", "1"))
    Apply(function='HOL.+', arguments=(Apply(function='f', arguments=('x',)), 1))
    """
    if len(tokens) > MAX_TOKENS or any(len(token) > MAX_CHARACTERS for token in tokens):
        raise LimitError(
            f"a term is past the limit of {MAX_TOKENS:,} tokens of {MAX_CHARACTERS} characters each"
        )
    text = " ".join(tokens)
    try:
        term: Term = _Reduce().transform(_parser().parse(text))
    except UnexpectedInput as error:
        rest = text[error.pos_in_stream or 0 :][:30]
        raise InputError(f"the evaluator cannot read the term at {rest!r}") from None
    return term


def parse_equation(tokens: Tokens) -> tuple[Term, tuple[Term, ...], Term]:
    """The head, the patterns and the right side of `head patterns = term`."""
    middle = next((i for i, token in enumerate(tokens) if token in ("=", "≡", "⟷")), None)
    if middle is None:
        raise InputError("expected an equation")
    left, right = parse_term(tokens[:middle]), parse_term(tokens[middle + 1 :])
    return (*left, right) if isinstance(left, Apply) else (left, (), right)
