"""The network that a claim is about, rebuilt from the certificate's parameters."""

from dataclasses import dataclass
from typing import NamedTuple

from cacsym.check.matrices import Matrix, read_weights
from cacsym.check.reading import Field

MAX_INPUTS = 2**128
MAX_WIDTH = 2**14
MAX_TABLE = 2**20


class Node(NamedTuple):
    """An input (no children), a convolution (one) or a pool (two), with its output's size."""

    width: int
    of: tuple[int, ...]
    inputs: int
    convolutions: int


@dataclass(frozen=True)
class Problem:
    nodes: list[Node]  #: children before parents; the root is last
    rs: list[int] | None
    variables: list[int] | None
    shared: bool
    y: int
    weights: list[Matrix] | None
    digest: str | None

    @property
    def inputs(self) -> int:
        return self.nodes[-1].inputs

    @property
    def scope(self) -> str:
        return "almost-all-weights" if self.weights is None else "given-weights"

    @property
    def quantifier(self) -> str:
        if self.digest is None:
            return "For almost all weights"
        return f"For the given weights (SHA-256 {self.digest[:32]})"

    @property
    def subject(self) -> str:
        name = f" rs = {','.join(map(str, self.rs))}" if self.rs else ""
        if self.rs and len(self.rs) > 8 and len(set(self.rs[1:])) == 1:
            name = f" of depth {len(self.rs) - 2} and width {self.rs[1]}"
        sharing = "shared" if self.shared else "unshared"
        return f"output {self.y} of the network{name} ({self.inputs} inputs, {sharing} weights)"


def read_problem(certificate: Field, *more: str) -> Problem:
    """`more` names the parameters that the certificate's kind adds."""
    parameters = certificate["parameters"]
    shape = ("rs", "inputs") if "rs" in parameters else ("network", "variables")
    parameters.only(*shape, "shared_weights", "y", "weights_sha256", *more)
    rs = variables = weights = digest = None
    if "rs" in parameters:
        rs = [_width(entry) for entry in parameters["rs"].items()]
        nodes = _model(rs, parameters)
    else:
        nodes = _table(parameters["network"])
    if "variables" in parameters:
        listed = parameters["variables"].items(nodes[-1].inputs)
        variables = [variable.integer(0, nodes[-1].inputs - 1) for variable in listed]
        if len(set(variables)) < len(variables):
            parameters["variables"].reject("a variable occurs twice")
    shared = parameters["shared_weights"].boolean()
    if shared and not _is_layered(nodes):
        parameters["shared_weights"].reject("only a layered network can share weights")
    y = parameters["y"].integer(0, nodes[-1].width - 1)
    if "weights_sha256" in parameters:
        weights, digest = read_weights(certificate["evidence"]["weights"])
        parameters["weights_sha256"].equals(digest)
    elif "weights" in certificate["evidence"]:
        parameters.reject('the evidence has weights, but the field "weights_sha256" is missing')
    return Problem(nodes, rs, variables, shared, y, weights, digest)


def _width(field: Field) -> int:
    width = field.integer(1)
    field.limit(width, MAX_WIDTH, "channels")
    return width


def _append(nodes: list[Node], width: int, *of: int) -> None:
    inputs = sum(nodes[i].inputs for i in of) or 1
    convolutions = sum(nodes[i].convolutions for i in of) + (len(of) == 1)
    nodes.append(Node(width, of, inputs, convolutions))


def _model(rs: list[int], parameters: Field) -> list[Node]:
    """Convolutions and binary pools in turn; the last pool doubles until it has every input."""
    if len(rs) < 3:
        parameters["rs"].expected("at least three entries")
    inputs = parameters["inputs"].natural(2)
    parameters["inputs"].limit(inputs, MAX_INPUTS, "inputs")
    if inputs & (inputs - 1) or inputs.bit_length() - 1 < len(rs) - 2:
        parameters["inputs"].expected(f"a power of two, at least 2^{len(rs) - 2}")
    nodes: list[Node] = []
    _append(nodes, rs[-1])
    for width in reversed(rs[1:-1]):
        _append(nodes, width, len(nodes) - 1)
        _append(nodes, width, len(nodes) - 1, len(nodes) - 1)
    while nodes[-1].inputs < inputs:
        _append(nodes, rs[1], len(nodes) - 1, len(nodes) - 1)
    _append(nodes, rs[0], len(nodes) - 1)
    return nodes


def _table(table: Field) -> list[Node]:
    nodes: list[Node] = []
    for i, entry in enumerate(table.items()):
        table.limit(i + 1, MAX_TABLE, "rows in a table")
        if "input" in entry:
            _append(nodes, _width(entry.only("input")["input"]))
        elif "conv" in entry:
            rows, columns = entry.only("conv", "of")["conv"].items(2)
            child = entry["of"].integer(0, i - 1)
            columns.equals(nodes[child].width)
            _append(nodes, _width(rows), child)
        else:
            left, right = (f.integer(0, i - 1) for f in entry.only("pool")["pool"].items(2))
            if nodes[left].width != nodes[right].width:
                entry.reject("the pool's children differ in size")
            _append(nodes, nodes[left].width, left, right)
        entry.limit(nodes[-1].inputs, MAX_INPUTS, "inputs")
    if len(set(nodes)) < len(nodes):
        table.reject("two nodes are equal")
    occurrences(table, [node.of for node in nodes])
    return nodes


def occurrences(table: Field, children: list[tuple[int, ...]]) -> list[int]:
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


def _is_layered(nodes: list[Node]) -> bool:
    """Whether each pool, together with those nested in it, repeats one subnetwork."""
    repeated: list[int] = []
    for i, node in enumerate(nodes):
        if len({repeated[child] for child in node.of}) > 1:
            return False
        repeated.append(repeated[node.of[0]] if len(node.of) == 2 else i)
    return True
