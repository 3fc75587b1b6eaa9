"""Reading `parameters.features`. There must be one feature for each entry of each input."""

from fractions import Fraction

from cacsym.check import limits
from cacsym.check.read.expressions import read_expression
from cacsym.check.read.fields import Field
from cacsym.check.values.circuits import Node
from cacsym.check.values.features import Features, Functions, Gaussians
from cacsym.check.values.targets import Expression
from cacsym.check.values.tensors import Subject, TensorNetwork


def read_features(certificate: Field, subject: Subject) -> Features:
    field, evidence = certificate["parameters"]["features"], certificate["evidence"]
    if "functions" in field:
        return _functions(field.only("functions")["functions"], evidence["points"], subject)
    if "points" in evidence:
        evidence.reject('unexpected field "points"')
    field.only("means", "deviations")
    tables = field["means"].items(subject.inputs), field["deviations"].items(subject.inputs)
    pairs = (
        tuple(zip(map(Field.rational, m.items(size)), map(_positive, d.items(size)), strict=True))
        for m, d, size in zip(*tables, _sizes_in_order(subject), strict=True)
    )
    return Gaussians(tuple(pairs), field)


def _functions(listed: Field, points: Field, subject: Subject) -> Functions:
    if isinstance(subject, TensorNetwork):
        size, *others = set(_sizes_in_order(subject))
    else:
        size, *others = {node.width for node in subject.nodes if node.kind == "input"}
    if others:
        listed.reject("the inputs must all have one size")
    entries = listed.items(size)
    listed.limit(size, limits.MAX_FEATURES, "features")
    expressions = tuple(map(_function, entries))
    return Functions(expressions, tuple(map(Field.rational, points.items(size))), points)


def _function(field: Field) -> Expression:
    expression = read_expression(field)
    if expression.dimension > 1:
        field.expected("a function of x alone")
    return expression


def _positive(field: Field) -> Fraction:
    if (value := field.rational()) <= 0:
        field.expected("a positive number")
    return value


def _sizes_in_order(subject: Subject) -> list[int]:
    """The size of each variable."""
    if isinstance(subject, TensorNetwork):
        return [subject.sizes[index] for index in subject.variables]
    ends: list[Node] = []  # for each node, the first pool or input below its convolutions
    for node in subject.nodes:
        ends.append(ends[node.children[0]] if node.kind == "conv" else node)
    from_the_left, pending = [], ends[-1:]
    while pending:
        node = pending.pop()
        if node.kind == "input":
            from_the_left.append(node.width)
        pending += (ends[child] for child in reversed(node.children))
    variables = subject.variables or range(subject.inputs)
    return [size for _, size in sorted(zip(variables, from_the_left, strict=True))]
