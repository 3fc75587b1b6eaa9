"""`.psdd` files: probabilistic sentential decision diagrams, as LearnPSDD and Juice write them.

A PSDD is a circuit on a tree. The nodes over one set of variables make a vector. Their distinct
elements, each the product of a prime and a sub, are the channels of a pool, and the convolution
above it holds the nodes' weights. The tree follows from the nodes, so no `.vtree` file is needed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from functools import lru_cache
from math import fsum

from cacsym.errors import InputError, LimitError
from cacsym.files.places import Place, describe, unexpected
from cacsym.files.tree import Builder
from cacsym.network import circuit
from cacsym.network.circuit import Network
from cacsym.network.matrices import RationalMatrix, Shape

_FORMS = {
    "L": "L ID VTREE LITERAL",
    "T": "T ID VTREE VARIABLE, then the LOG-PROBABILITY of true, or those of false and of true",
    "D": "D ID VTREE COUNT, then COUNT times PRIME SUB LOG-PROBABILITY",
}
_LOGARITHM = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|-inf(?:inity)?")
_LEAST_LOGARITHM = -600  # float64 holds e^-600 with all its digits, and over one denominator with 1
_ROUNDED_ZERO = Decimal("1e-6")  # a learner's log(1) may come out just above 0
#: How far from 1 a node's probabilities may add up. Logarithms with three decimals stay within it.
_TOLERANCE = 1e-3
_FLOAT_ROUNDING = 4e-15
#: Unlike the platform's `exp`, Decimal's is correctly rounded, so every machine reads one circuit.
_DIGITS = Context(prec=40)

#: A node's weight on each channel: on the two states of a variable, or on elements.
_Row = dict[int, float]


@dataclass(eq=False)
class _Region:
    """The variables below one node of the tree: a single one, or those of two halves."""

    variable: int | None = None
    halves: tuple[_Region, ...] = ()
    #: The channel of each pair of a prime and a sub.
    elements: dict[tuple[_Node, _Node], int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Node:
    place: Place
    variable: int | None = None
    states: tuple[float, float] = (0, 0)  #: the variable's probabilities of false and of true
    elements: Sequence[tuple[_Node, _Node, float]] = ()

    @property
    def total(self) -> float:
        """The sum of its probabilities."""
        return fsum([*self.states, *(probability for _, _, probability in self.elements)])


def is_psdd(text: str, name: str) -> bool:
    """Whether the file's name says so, or its first line that is no comment."""
    header = re.match(r"\s*+(?:c\b[^\r\n]*+\s*+)*+psdd\b", text)
    return bool(header) or name.lower().endswith(".psdd")


def read_psdd(text: str, name: str, y: int) -> Network:
    """The circuit of the file's last node. Variable 1 becomes variable 0, and state 0 is false."""
    written, announced = _read_nodes(text, name)
    nodes = _reached(written)
    regions, rows = _arrange(nodes)
    root = nodes[-1]
    _require_whole_file(written, nodes, announced, name)
    _require_distributions(nodes)
    _require_whole_last_number(nodes, text)
    builder, weights = Builder(Place(name)), 0
    stack: list[list[_Node]] = [[root]]  # for each channel of a pool, the node that one half gives
    while stack:
        picked = stack.pop()
        region, place = regions[picked[0]], picked[0].place
        channels = len(region.elements) or 2
        for matrix, columns in _convolutions(picked, rows, channels):
            weights += len(matrix) + sum(map(len, matrix))
            if weights > circuit.MAX_WEIGHTS:
                raise LimitError(
                    f"{name}: as matrices this PSDD passes the limit of "
                    f"{circuit.MAX_WEIGHTS:,} weights; learn one with fewer splits"
                )
            builder.conv(_matrix(matrix, columns), place)
        if region.variable is None:
            builder.pool(2, place)
            stack += [[pair[half] for pair in region.elements] for half in (1, 0)]
        else:
            builder.input(2, region.variable, place)
    return builder.network(y)


def _convolutions(
    picked: list[_Node], rows: dict[_Node, _Row], channels: int
) -> Iterator[tuple[list[_Row], int]]:
    """The rows and the number of columns of each matrix, from the top, that gives these nodes.

    Where few nodes stand between many elements, one matrix makes them and another picks them.
    """
    distinct = {node: number for number, node in enumerate(dict.fromkeys(picked))}
    if len(distinct) * (len(picked) + channels) < len(picked) * channels:
        yield [{distinct[node]: 1.0} for node in picked], len(distinct)
        picked = list(distinct)
    yield [rows[node] for node in picked], channels


def _matrix(rows: list[_Row], columns: int) -> RationalMatrix:
    import numpy

    values = numpy.array([[x for row in rows for x in row.values()]], float)
    return RationalMatrix.from_nonzeros(
        Shape(len(rows), columns),
        [i for i, row in enumerate(rows) for _ in row],
        [j for row in rows for j in row],
        RationalMatrix.from_floats(values),
    )


def _reached(nodes: list[_Node]) -> list[_Node]:
    """The nodes that the last one uses. Learners also write literals that nothing reads."""
    used = {nodes[-1]}
    for node in reversed(nodes):
        if node in used:
            used.update(child for prime, sub, _ in node.elements for child in (prime, sub))
    return [node for node in nodes if node in used]


def _arrange(nodes: list[_Node]) -> tuple[dict[_Node, _Region], dict[_Node, _Row]]:
    """Each node's region, and its row there. All nodes must respect one tree."""
    regions: dict[_Node, _Region] = {}
    rows: dict[_Node, _Row] = {}
    leaves: dict[int, _Region] = {}
    parents: dict[_Region, _Region] = {}
    for node in nodes:
        if node.variable is not None:
            regions[node] = leaves.setdefault(node.variable, _Region(node.variable))
            rows[node] = dict(enumerate(node.states))
            continue
        row = rows[node] = {}
        for prime, sub, probability in node.elements:
            halves = regions[prime], regions[sub]
            if halves[0] is not halves[1] and not parents.keys() & halves:
                parents.update(dict.fromkeys(halves, _Region(halves=halves)))
            region = parents.get(halves[0])
            if not region or region.halves != halves or regions.setdefault(node, region) != region:
                raise InputError(
                    f"{node.place}: this node splits its variables otherwise than the nodes before "
                    "it; expected a PSDD that is normalized for one vtree"
                )
            if (channel := region.elements.setdefault((prime, sub), len(region.elements))) in row:
                raise InputError(f"{node.place}: this node has one element twice")
            row[channel] = probability
    return regions, rows


def _require_whole_file(
    written: list[_Node], reached: list[_Node], announced: int, name: str
) -> None:
    """Refuse a file that lacks its last lines, where some other node would pass for the root."""
    used = {child for node in written for prime, sub, _ in node.elements for child in (prime, sub)}
    for node in written[:-1]:
        if node.elements and node not in used:
            raise InputError(
                f"{node.place}: no node uses this one, and only the last may be the root; "
                "is the file cut short?"
            )
    read = {node.variable for node in reached if node.variable is not None}
    named = {node.variable for node in written if node.variable is not None}
    if missing := {*named, *range(len(read))} - read:
        raise InputError(
            f"{name}: the last node, which is the root, reads variable {max(read) + 1} but not "
            f"variable {min(missing) + 1}; is the file cut short?"
        )
    # Some learners announce the nodes, and Juice adds a product for each element.
    if announced > sum(1 + len(node.elements) for node in written):
        raise InputError(
            f"{name}: the header announces {announced:,} nodes, and the file has "
            f"{len(written):,}; is the file cut short?"
        )


def _require_distributions(nodes: list[_Node]) -> None:
    for node in nodes:
        if abs(node.total - 1) > _TOLERANCE:
            raise InputError(
                f"{node.place}: this node's probabilities add up to {node.total:.6g}; expected "
                "the natural logarithms of probabilities that add up to 1"
                + "; is the file cut short?"
                * (node is nodes[-1])
            )


def _require_whole_last_number(nodes: list[_Node], text: str) -> None:
    """Refuse a file that ends inside a number, by too little for `_TOLERANCE`.

    That number has fewer decimals than another on its line, and the root's total is further from 1
    than rounding has taken any other node's.
    """
    *others, root = nodes
    if text[-1].isspace() or not root.elements:
        return
    *earlier, last = (len(word.partition(".")[2]) for word in text.splitlines()[-1].split())
    rounding = max([_FLOAT_ROUNDING, *(abs(node.total - 1) for node in others)])
    if last < max(earlier, default=0) and abs(root.total - 1) > 4 * rounding:
        raise InputError(
            f"{root.place}: the file seems cut short inside its last number, since the root's "
            f"probabilities add up to {root.total:.15g}; if it is whole, end it with a line break"
        )


def _read_nodes(text: str, name: str) -> tuple[list[_Node], int]:
    """The nodes in the file's order, and the count in its header, or 0 if it has none."""
    nodes: dict[int, _Node] = {}
    announced = None
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        kind, *words = line.split() or ["c"]
        place = Place(f"{name}, line {number}")
        if kind in _FORMS:
            node = _read_node(kind, words, nodes, place)
            if nodes.setdefault(_integer(words[0], place), node) is not node:
                raise InputError(f"{place}: there is already a node {words[0]}")
        elif kind == "psdd" and announced is None:
            announced = _integer(words[0], place) if words else 0
        elif kind != "c":
            raise unexpected(place, "a line that begins with L, T, D or c", line)
    if not nodes:
        raise InputError(f"{name}: the PSDD has no nodes")
    return list(nodes.values()), announced or 0


def _read_node(kind: str, words: list[str], nodes: dict[int, _Node], place: Place) -> _Node:
    number = _integer(words[2], place) if len(words) > 2 else 0
    lengths = {"L": [3], "T": [4, 5], "D": [3 + 3 * number]}[kind]
    if len(words) not in lengths or number == 0 or (number < 0 and kind != "L"):
        raise unexpected(place, _FORMS[kind], " ".join([kind, *words]))
    if kind == "L":
        return _Node(place, abs(number) - 1, (0, 1) if number > 0 else (1, 0))
    if kind == "T":
        true = _probability(words[-1], place)
        false = _probability(words[3], place) if len(words) == 5 else _DIGITS.subtract(1, true)
        return _Node(place, number - 1, (max(0.0, float(false)), float(true)))

    def earlier(word: str) -> _Node:
        if (node := nodes.get(_integer(word, place))) is None:
            raise InputError(f"{place}: no earlier line has node {word}")
        return node

    elements = [
        (earlier(prime), earlier(sub), float(_probability(logarithm, place)))
        for prime, sub, logarithm in zip(words[3::3], words[4::3], words[5::3], strict=True)
    ]
    return _Node(place, elements=elements)


def _integer(word: str, place: Place) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", word):
        raise unexpected(place, "an integer", word)
    return int(word)


def _probability(word: str, place: Place) -> Decimal:
    if len(word) > 100 or not _LOGARITHM.fullmatch(word.lower()) or Decimal(word) > _ROUNDED_ZERO:
        raise unexpected(place, "the logarithm of a probability", word)
    if Decimal("-inf") < (logarithm := Decimal(word)) < _LEAST_LOGARITHM:
        raise LimitError(
            f"{place}: the limit for a logarithm is {_LEAST_LOGARITHM}, found {describe(word)}; "
            "write -inf for a probability of 0"
        )
    return _exp(logarithm)


_exp = lru_cache(maxsize=256)(_DIGITS.exp)
