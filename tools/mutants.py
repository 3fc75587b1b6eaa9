"""The mutants of a module: every small change of one kind or another, one at a time."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.FloorDiv, ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = [("min", "max"), ("any", "all"), ("sum", "max"), ("low", "high"), ("rows", "columns")]
_OPPOSITES = {a: b for pair in reversed(_PAIRS) for a, b in (pair, pair[::-1])}
_WRAPPERS = ("abs", "reversed", "sorted", "set")


@dataclass(frozen=True)
class Mutant:
    name: str  #: it has no line number, so it outlives edits elsewhere in the module
    module: str
    line: int
    lines: range | None  #: a test must run one of these to notice; None if run on import
    readers: list[int]  #: if it is part of a constant, the lines that name the constant
    tree: ast.Module
    old: ast.AST
    new: ast.AST

    def compile(self, filename: str) -> CodeType:
        """This spoils the tree, which all the module's mutants share: call it after a fork."""
        old, new = self.old, ast.copy_location(self.new, self.old)

        class Replace(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                return new if node is old else self.generic_visit(node)

        Replace().visit(self.tree)
        return compile(ast.fix_missing_locations(self.tree), filename, "exec", dont_inherit=True)


def mutants(module: str, source: str) -> Iterator[Mutant]:
    """
    >>> [mutant.name for mutant in mutants("m", "y = -x")]
    ['m: y = -x: -x -> x']
    """
    tree, text = ast.parse(source), source.splitlines()
    seen: Counter[str] = Counter()
    for old, is_condition, lines in _sites(tree, None, False):
        readers = [] if lines else _readers(tree, old.lineno)
        changes = [*_changes(old), *(map(ast.Constant, (True, False)) if is_condition else ())]
        for new in changes:
            name = f"{module}: {text[old.lineno - 1].strip()}: {_short(old)} -> {_short(new)}"
            seen[name] += 1
            name += f" ({seen[name]})" * (seen[name] > 1)
            yield Mutant(name, module, old.lineno, lines, readers, tree, old, new)


def _readers(tree: ast.Module, line: int) -> list[int]:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {n.id for n in names if n.lineno == line and isinstance(n.ctx, ast.Store)}
    return [name.lineno for name in names if name.id in assigned]


def _short(node: ast.AST) -> str:
    text = ast.unparse(node)
    return text if len(text) <= 70 else f"{text[:40]} ... {text[-25:]}"


def _sites(
    parent: ast.AST, lines: range | None, in_function: bool
) -> Iterator[tuple[ast.expr | ast.stmt, bool, range | None]]:
    """Every expression and statement that is run: no docstring, and no annotation."""
    for field, value in ast.iter_fields(parent):
        inside = in_function or (isinstance(parent, ast.FunctionDef) and field == "body")
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or field in ("annotation", "returns"):
                continue
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue
            here = _own_lines(node) if inside and isinstance(node, ast.stmt) else lines
            if isinstance(node, ast.expr | ast.stmt):
                yield node, field in ("test", "ifs"), here
            yield from _sites(node, here, inside)


def _own_lines(statement: ast.stmt) -> range:
    """Without those of the block that it opens."""
    body = getattr(statement, "body", None)
    last = body[0].lineno - 1 if body else statement.end_lineno
    return range(statement.lineno, max(statement.lineno, last or 0) + 1)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(value)):
            yield ast.Constant(f"XX{value}XX")
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in _OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Call(ast.Name(name), [argument, *_]) if name in _WRAPPERS:
            yield argument
        case ast.Call(ast.Attribute(receiver, "only")):
            yield receiver
        case ast.Name(name) if name in ("min", "max", "any", "all", "sum"):
            yield _with(node, id=_OPPOSITES[name])
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield _with(node, attr=_OPPOSITES[name])
    match node:
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield _with(node, values=rest) if rest[1:] else rest[0]
        case ast.Expr() | ast.AugAssign() | ast.Raise() | ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
