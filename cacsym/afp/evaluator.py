"""Running a theory's defining equations, call by value.

Each term is compiled once to a Python closure, over a fixed table of primitives.
No text of a theory is run as Python.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import repeat

from cacsym.afp.entry import Entry
from cacsym.afp.primitives import PRIMITIVES
from cacsym.afp.terms import Apply, Function, If, Term, parse_equation, parse_term
from cacsym.afp.theories import Declaration, Scope
from cacsym.afp.tokens import term_tokens
from cacsym.afp.values import Closure, Data, Machine, NoValue, Plain, Value, bits
from cacsym.errors import CacsymError, InputError, LimitError

MAX_DEPTH = 300
#: Python's recursion limit is too low for MAX_DEPTH calls, and raising it would reach the caller's
#: other threads. Each thread counts its own frames, so deeper calls continue in a new one.
_CALLS_A_THREAD = 25
_STEPS_A_THREAD = 100
_WORTH_REMEMBERING = 30  # steps
_SHORT_LIST = 16

Bindings = dict[str, Value]
Code = Callable[[Bindings], Value]
#: Says whether a value fits a pattern, and binds the pattern's variables.
Matcher = Callable[[Value, Bindings], bool]


class Evaluator:
    """The constants of an entry, with its locales' parameters fixed. One step limit covers all.

    >>> entry = Entry({"T": 'theory T imports Main begin definition "twice n = n + n" end'})
    >>> Evaluator(entry).evaluate("map twice [1, x]", Scope("T", "", 9), {"x": 21})
    ['2', '42']
    """

    def __init__(self, entry: Entry, parameters: Mapping[str, Value] | None = None) -> None:
        self._entry, self._parameters = entry, parameters or {}
        self._machine = Machine()
        self._constants: dict[Declaration, Value] = {}
        self._running: list[Declaration] = []

    def evaluate(self, text: str, scope: Scope, variables: Mapping[str, Value]) -> Plain:
        """The value of a term. An error names the definition in which it arose."""
        self._running.clear()
        try:
            code = self._compile(parse_term(term_tokens(text)), scope, frozenset(variables))
            return self._machine.plain(code(dict(variables)))
        except (NoValue, CacsymError) as error:
            raise type(error)(f"{error}{self._where()}") from None
        except RecursionError:
            raise LimitError(f"a term or value is nested too deeply{self._where()}") from None
        except IndexError:
            raise NoValue(f"an index is out of range{self._where()}") from None
        except (TypeError, AttributeError, ValueError, OverflowError):
            raise NoValue(f"a value has the wrong type{self._where()}") from None

    def _where(self) -> str:
        return "".join(f", in {found.name} ({found.place})" for found in self._running[-1:])

    def _compile(self, term: Term, scope: Scope, bound: frozenset[str]) -> Code:
        match term:
            case int():
                return lambda _: term
            case str():
                return (lambda env: env[term]) if term in bound else self._name(term, scope)
            case If():
                condition, then, otherwise = (self._compile(t, scope, bound) for t in term)
                return lambda env: then(env) if condition(env) else otherwise(env)
            case Apply():
                # Plain loops, since comprehensions would double the frames that a long sum takes.
                parts = []
                for part in (term.function, *term.arguments):
                    parts.append(self._compile(part, scope, bound))

                def apply(env: Bindings) -> Value:
                    values = []
                    for code in parts:
                        values.append(code(env))
                    return self._machine.call(*values)

                return apply
            case Function():
                return self._function(term, scope, bound)

    def _function(self, function: Function, scope: Scope, bound: frozenset[str]) -> Code:
        clauses = []
        for patterns, body in function.clauses:
            names: set[str] = set()
            matcher = _all_of([self._pattern(pattern, scope, names) for pattern in patterns])
            clauses.append((matcher, self._compile(body, scope, bound | names)))

        def run(env: Bindings, *arguments: Value) -> Value:
            for matcher, code in clauses:
                self._machine.pay(1)
                if matcher(arguments, inner := env.copy()):
                    return code(inner)
            raise NoValue("no equation matches")

        arity = len(function.clauses[0][0])
        return lambda env: Closure(arity, partial(run, env)) if arity else run(env)

    def _pattern(self, pattern: Term, scope: Scope, names: set[str]) -> Matcher:
        """The pattern's variables are added to `names`."""
        head, parts = pattern if isinstance(pattern, Apply) else (pattern, ())
        inner = _all_of([self._pattern(part, scope, names) for part in parts])
        name = head.rpartition(".")[2] if isinstance(head, str) else ""
        declared = self._entry.resolve(name, scope)
        if not parts and (isinstance(head, int) or name in ("True", "False", "Nil")):
            constant = {"True": True, "False": False, "Nil": ()}.get(name, head)
            return lambda value, _: value == constant
        if name == "#":
            pay = self._machine.pay
            return lambda xs, env: pay(len(xs)) or (len(xs) > 0 and inner((xs[0], xs[1:]), env))
        if name == "Suc":
            pay_for = self._machine.pay_for_number
            return lambda n, env: pay_for(bits(n)) or (n > 0 and inner((n - 1,), env))
        if name == "Pair" or (declared is not None and name in declared.constructors):
            return lambda data, env: data.constructor == name and inner(data.arguments, env)
        if parts or not name:
            raise InputError("the evaluator cannot match one of the patterns")
        names.add(name)

        def bind(value: Value, env: Bindings) -> bool:
            env[name] = value
            return True

        return bind

    def _name(self, name: str, scope: Scope) -> Code:
        base = name.rpartition(".")[2]
        declared = self._entry.resolve(name, scope)
        if scope.locale and name in self._parameters:
            value = self._parameters[name]
        elif declared is None or declared.instance_of:
            value = self._primitive(base)
        elif declared.kind == "definition":
            return lambda _: self._constant(declared)
        elif base in declared.constructors:
            value = Data(base, ())
        elif base == f"Abs_{declared.name}":
            value = Closure(1, lambda inner: Data("HOL.typedef", (inner, declared.name)))
        else:
            value = Closure(1, lambda data: data.arguments[0])
        return lambda _: value

    def _primitive(self, name: str) -> Value:
        if name not in PRIMITIVES:
            raise InputError(f"the evaluator does not know the constant {name}")
        machine, primitive = self._machine, PRIMITIVES[name]
        arity = primitive.__code__.co_argcount - 1

        def run(*arguments: Value) -> Value:
            if name in ("+", "*") and type(arguments[0]) is Data:
                return machine.call(self._overloaded(name, arguments[0]), *arguments)
            result = primitive(machine, *arguments)
            if type(result) is tuple:
                machine.pay(len(result) // 8)
            return result

        if name == "component_mult":  # it multiplies tensors too
            return Closure(2, lambda v, w: run(v, w, self._primitive("*")))
        return Closure(arity, run) if arity else run()

    def _overloaded(self, operator: str, operand: Data) -> Value:
        """What an `instantiation` makes of an operator on a typedef."""
        for declared in self._entry.instances.get(operand.arguments[-1], []):
            if any(tokens[1:2] == (operator,) for tokens in declared.equations):
                return self._constant(declared)
        raise NoValue(f"{operator} is not defined on this type")

    def _constant(self, declared: Declaration) -> Value:
        if declared not in self._constants:
            value = self._inside(declared, self._define, declared)
            if isinstance(value, Closure):
                value = Closure(value.arity, self._remembered(declared, value.run), value.given)
            self._constants[declared] = value
        return self._constants[declared]

    def _define(self, declared: Declaration) -> Value:
        if declared.command not in ("definition", "abbreviation", "fun", "function"):
            raise InputError(f"the evaluator cannot run the command {declared.command}")
        clauses = tuple(
            (patterns, body)
            for head, patterns, body in map(parse_equation, declared.equations)
            if head == declared.name or declared.instance_of
        )
        if len({len(patterns) for patterns, _ in clauses}) != 1:
            raise InputError("expected equations with equally many arguments")
        return self._function(Function(clauses), declared.scope, frozenset())({})

    def _remembered(self, declared: Declaration, run: Callable[..., Value]) -> Callable[..., Value]:
        """`run`, cached by its arguments' identity, so that 2^64 inputs take little work."""
        results: dict[object, tuple[Value, object]] = {}

        def remembered(*arguments: Value) -> Value:
            key, before = tuple(map(_identity, arguments)), self._machine.meter.spent
            if key in results:
                return results[key][0]
            result = self._inside(declared, run, *arguments)
            if type(result) is Data or self._machine.meter.spent - before > _WORTH_REMEMBERING:
                results[key] = result, arguments  # holding them keeps their ids their own
            return result

        return remembered

    def _inside(self, declared: Declaration, run: Callable[..., Value], *arguments: Value) -> Value:
        """Run a part of a definition, which an error will then name."""
        self._running.append(declared)
        if len(self._running) > MAX_DEPTH:
            raise LimitError(f"past the evaluator's limit of {MAX_DEPTH} nested calls")
        if len(self._running) % _CALLS_A_THREAD:
            result = run(*arguments)
        else:
            self._machine.pay(_STEPS_A_THREAD)
            with ThreadPoolExecutor(1) as thread:
                result = thread.submit(run, *arguments).result()
        self._running.pop()  # not after an error, whose message reads it
        return result


def _identity(value: Value) -> object:
    """A key that only equal values share. Short lists are rebuilt often, so their items count."""
    short = type(value) is tuple and len(value) <= _SHORT_LIST
    return tuple(map(id, value)) if short else id(value)


def _all_of(matchers: Sequence[Matcher]) -> Matcher:
    def matches(values: Value, env: Bindings) -> bool:
        if len(values) != len(matchers):
            raise NoValue("a pattern has the wrong number of arguments")
        return all(map(operator.call, matchers, values, repeat(env)))

    return matches
