"""Circuits, and reading one. Its shapes are checked as it is built."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from cacsym.check import limits
from cacsym.check.core.facts import Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.table import CIRCUIT
from cacsym.check.network.weights import Weights, read_given


class Node(NamedTuple):
    """A row of the network's table. `inputs` and `convolutions` count those at or below it."""

    kind: Literal["input", "conv", "pool"]
    width: int
    children: tuple[int, ...]
    inputs: int
    convolutions: int


@dataclass(frozen=True)
class Circuit:
    """A network whose shapes fit together, one of its outputs, and any given weights."""

    form: ClassVar[str] = CIRCUIT

    nodes: tuple[Node, ...]  #: children before parents; the root is last
    occurrences: Sequence[int]  #: how often each node stands in the tree
    rs: tuple[int, ...] | None  #: if it is one of the paper's models
    variables: tuple[int, ...] | None  #: of the inputs from the left, unless they are in order
    shared: bool
    y: int
    weights: Weights | None

    @property
    def inputs(self) -> int:
        return self.nodes[-1].inputs

    @property
    def valid(self) -> Fact:
        """Reading makes no circuit whose shapes do not fit together."""
        return Fact("network_is_valid", N=self.inputs, y=self.y)

    def variable_sizes(self) -> list[int]:
        """The size of each variable. This takes a step for each, so there must be few."""
        ends: list[Node] = []  # for each node, the first pool or input below its convolutions
        for node in self.nodes:
            ends.append(ends[node.children[0]] if node.kind == "conv" else node)
        from_the_left, pending = [], ends[-1:]
        while pending:
            node = pending.pop()
            if node.kind == "input":
                from_the_left.append(node.width)
            pending += (ends[child] for child in reversed(node.children))
        variables = self.variables or range(self.inputs)
        return [size for _, size in sorted(zip(variables, from_the_left, strict=True))]

    def distinct_sizes(self) -> set[int]:
        return {node.width for node in self.nodes if node.kind == "input"}

    def __str__(self) -> str:
        rs = self.rs
        name = f" rs = {','.join(map(str, rs))}" if rs else ""
        if rs and len(rs) > 8 and len(set(rs[1:])) == 1:
            name = f" of depth {len(rs) - 2} and width {rs[1]}"
        traits = f"{counted(self.inputs, 'input')}, {sharing(self.shared)} weights"
        return f"output {self.y} of the network{name} ({traits})"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number > 1)}"


def sharing(shared: bool) -> str:
    return "shared" if shared else "unshared"


def read_circuit(certificate: Field, *more: str) -> Circuit:
    """`more` names the parameters that the certificate's kind adds."""
    parameters = certificate["parameters"]
    shape = ("rs", "inputs") if "rs" in parameters else ("network", "variables")
    parameters.only(*shape, "shared_weights", "y", "weights_sha256", *more)
    rs = tuple(map(_width, parameters["rs"].items())) if "rs" in parameters else None
    nodes = _table(parameters["network"]) if rs is None else _model(rs, parameters)
    counts = count_occurrences(parameters[shape[0]], [node.children for node in nodes])
    variables = _variables(parameters, nodes[-1].inputs)
    shared = parameters["shared_weights"].boolean()
    if shared and not _is_layered(nodes):
        parameters["shared_weights"].reject("only a layered network can share weights")
    y = parameters["y"].integer(0, nodes[-1].width - 1)
    return Circuit(tuple(nodes), counts, rs, variables, shared, y, read_given(certificate))


def count_occurrences(table: Field, children: Sequence[tuple[int, ...]]) -> list[int]:
    """How often each row of a table stands in the tree below the last. None may be idle."""
    if not children:
        table.expected("at least one row")
    counts = [0] * (len(children) - 1) + [1]
    for i in reversed(range(len(children))):
        if counts[i] == 0:
            table.reject(f"row {i} is not used")
        for child in children[i]:
            counts[child] += counts[i]
    return counts


def _width(field: Field) -> int:
    width = field.integer(1)
    field.limit(width, limits.MAX_WIDTH, "channels")
    return width


def _input(width: int) -> Node:
    return Node("input", width, (), 1, 0)


def _conv(nodes: list[Node], width: int, child: int) -> Node:
    return Node("conv", width, (child,), nodes[child].inputs, nodes[child].convolutions + 1)


def _pool(nodes: list[Node], left: int, right: int) -> Node:
    a, b = nodes[left], nodes[right]
    return Node(
        "pool", a.width, (left, right), a.inputs + b.inputs, a.convolutions + b.convolutions
    )


def _model(rs: tuple[int, ...], parameters: Field) -> list[Node]:
    """Convolutions and binary pools in turn; the last pool doubles until it has every input."""
    if len(rs) < 3:
        parameters["rs"].expected("at least three entries")
    inputs = parameters["inputs"].natural(2)
    parameters["inputs"].limit(inputs, limits.MAX_INPUTS, "inputs")
    if inputs.bit_count() != 1 or inputs.bit_length() - 1 < len(rs) - 2:
        parameters["inputs"].expected(f"a power of two, at least 2^{len(rs) - 2}")
    nodes = [_input(rs[-1])]
    for width in reversed(rs[1:-1]):
        nodes.append(_conv(nodes, width, len(nodes) - 1))
        nodes.append(_pool(nodes, len(nodes) - 1, len(nodes) - 1))
    while nodes[-1].inputs < inputs:
        nodes.append(_pool(nodes, len(nodes) - 1, len(nodes) - 1))
    return [*nodes, _conv(nodes, rs[0], len(nodes) - 1)]


def _table(table: Field) -> list[Node]:
    nodes: list[Node] = []
    for i, entry in enumerate(table.items()):
        table.limit(i + 1, limits.MAX_TABLE, "rows in a table")
        if "input" in entry:
            nodes.append(_input(_width(entry.only("input")["input"])))
        elif "conv" in entry:
            rows, columns = entry.only("conv", "of")["conv"].items(2)
            child = entry["of"].integer(0, i - 1)
            columns.equals(nodes[child].width)
            nodes.append(_conv(nodes, _width(rows), child))
        else:
            left, right = (f.integer(0, i - 1) for f in entry.only("pool")["pool"].items(2))
            if nodes[left].width != nodes[right].width:
                entry.reject("the pool's children differ in size")
            nodes.append(_pool(nodes, left, right))
        entry.limit(nodes[-1].inputs, limits.MAX_INPUTS, "inputs")
    if len(set(nodes)) < len(nodes):
        table.reject("two nodes are equal")
    return nodes


def _variables(parameters: Field, inputs: int) -> tuple[int, ...] | None:
    if "variables" not in parameters:
        return None
    variables = tuple(v.integer(0, inputs - 1) for v in parameters["variables"].items(inputs))
    if len(set(variables)) < len(variables):
        parameters["variables"].reject("a variable occurs twice")
    return variables


def _is_layered(nodes: list[Node]) -> bool:
    """Whether each pool, together with those nested in it, repeats one subnetwork."""
    repeated: list[int] = []
    for i, node in enumerate(nodes):
        if len({repeated[child] for child in node.children}) > 1:
            return False
        repeated.append(repeated[node.children[0]] if node.kind == "pool" else i)
    return True
