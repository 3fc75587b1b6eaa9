"""The syntax of the fragment of HOL that the evaluator runs, reduced to five forms."""

from __future__ import annotations

from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Transformer_NonRecursive, UnexpectedInput, v_args

from cacsym.afp.tokens import Tokens
from cacsym.errors import InputError, LimitError

MAX_TOKENS = 1000
MAX_DIGITS = 100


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


@v_args(inline=True)
class _Reduce(Transformer_NonRecursive[Any, Any]):
    """One method for each named alternative of the grammar."""

    def __default__(self, rule: str, children: list[Any], meta: object) -> list[Any]:
        return children

    def name(self, token: str) -> Term:
        return str(token)

    def numeral(self, token: str) -> Term:
        return int(token)

    def apply(self, function: Term, *arguments: Term) -> Term:
        return Apply(function, arguments)

    def infix(self, left: Term, operator: list[str], right: Term) -> Term:
        return _call(operator[0], left, right)

    def section(self, operator: list[str]) -> Term:
        return f"HOL.{operator[0]}"

    def minus(self, operand: Term) -> Term:
        return _call("uminus", operand)

    def function(self, *terms: Term) -> Term:
        return Function(((terms[:-1], terms[-1]),))

    def conditional(self, condition: Term, then: Term, otherwise: Term) -> Term:
        return If(condition, then, otherwise)

    def implies(self, left: Term, right: Term) -> Term:
        return If(left, right, "HOL.True")

    def either(self, left: Term, right: Term) -> Term:
        return If(left, "HOL.True", right)

    def both(self, left: Term, right: Term) -> Term:
        return If(left, right, "HOL.False")

    def negate(self, operand: Term) -> Term:
        return If(operand, "HOL.False", "HOL.True")

    def let(self, *parts: Any) -> Term:
        body: Term = parts[-1]
        for pattern, value in reversed(parts[:-1]):
            body = Apply(_lambda(pattern, body), (value,))
        return body

    def case(self, subject: Term, *branches: list[Term]) -> Term:
        return Apply(Function(tuple(((pattern,), body) for pattern, body in branches)), (subject,))

    def bounded(self, sign: list[str], bound: Term, how: list[str], to: Term, body: Term) -> Term:
        return _call(sign[0], to if how == ["∈"] else self.below(to), _lambda(bound, body))

    def pairs(self, *terms: Term) -> Term:
        return reduce(lambda rest, first: _call("Pair", first, rest), reversed(terms))

    def typed(self, term: Term, words: list[str]) -> Term:
        return _call("real", term) if words == ["real"] else term

    def items(self, *terms: Term) -> Term:
        empty: Term = "HOL.Nil"
        return reduce(lambda rest, first: _call("#", first, rest), reversed(terms), empty)

    def upt(self, low: Term, high: Term) -> Term:
        return _call("upt", low, high)

    def finite(self, *terms: Term) -> Term:
        return _call("set", self.items(*terms))

    def below(self, high: Term) -> Term:
        return _call("set", self.upt(0, high))

    def collect(self, bound: Term, body: Term) -> Term:
        match bound:
            case Apply("HOL.∈", (variable, within)):
                return _call("Set_filter", _lambda(variable, body), within)
        return _call("Collect", _lambda(bound, body))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="term", parser="lalr", lexer="basic", maybe_placeholders=False)


@lru_cache(maxsize=1024)
def parse_term(tokens: Tokens) -> Term:
    """The term that these tokens spell.

    >>> parse_term(("f", "x", "+", "1"))
    Apply(function='HOL.+', arguments=(Apply(function='f', arguments=('x',)), 1))
    """
    if len(tokens) > MAX_TOKENS or any(len(token) > MAX_DIGITS for token in tokens):
        raise LimitError(
            f"a term is past the limit of {MAX_TOKENS:,} tokens of {MAX_DIGITS} characters each"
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
