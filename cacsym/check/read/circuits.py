"""Reading the circuit that a claim is about. Its shapes are checked as it is built."""

from collections.abc import Sequence

from cacsym.check import limits
from cacsym.check.read.fields import Field
from cacsym.check.read.weights import read_weights
from cacsym.check.values.circuits import Circuit, Depth, Node, Weights


def read_circuit(certificate: Field, *more: str) -> Circuit:
    """`more` names the parameters that the certificate's kind adds."""
    parameters = certificate["parameters"]
    shape = ("rs", "inputs") if "rs" in parameters else ("network", "variables")
    parameters.only(*shape, "shared_weights", "y", "weights_sha256", *more)
    rs = tuple(map(_width, parameters["rs"].items())) if "rs" in parameters else None
    nodes = _table(parameters["network"]) if rs is None else _model(rs, parameters)
    variables = _variables(parameters, nodes[-1].inputs)
    shared = parameters["shared_weights"].boolean()
    if shared and not _is_layered(nodes):
        parameters["shared_weights"].reject("only a layered network can share weights")
    y = parameters["y"].integer(0, nodes[-1].width - 1)
    return Circuit(tuple(nodes), rs, variables, shared, y, read_given(certificate))


def read_depth(field: Field) -> Depth:
    return Depth(field.integer(1, limits.MAX_INPUTS.bit_length()), field)


def occurrences(table: Field, children: Sequence[tuple[int, ...]]) -> list[int]:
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
    occurrences(table, [node.children for node in nodes])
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


def read_given(certificate: Field) -> Weights | None:
    """The given weights, if the parameters have their digest."""
    parameters, evidence = certificate["parameters"], certificate["evidence"]
    if "weights_sha256" not in parameters:
        if "weights" in evidence:
            parameters.reject('the evidence has weights, but the field "weights_sha256" is missing')
        return None
    weights = read_weights(
        evidence["weights"], always_in_full=certificate["version"].data in (1, 2)
    )
    parameters["weights_sha256"].equals(weights.digest)
    return weights
