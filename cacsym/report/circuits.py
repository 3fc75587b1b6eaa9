"""A certificate about a circuit, read back into the library's objects, and its network."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from cacsym.bounds.cut import minimum_cut
from cacsym.bounds.steps import COLUMN, ROW, Step
from cacsym.certificate import Json
from cacsym.network import Conv, Convnet, Input, Pool, count_weights, deep_model
from cacsym.network.convnet import distinct_nodes
from cacsym.report.document import Block, Drawn, Figure, Section, Table, count, counted
from cacsym.report.layers import bands
from cacsym.report.pictures.circuit import draw_circuit, fits

#: The most steps for which a cut is searched, only to be drawn.
MAX_CUT_STEPS = 20_000
_LONGEST_ROWS = 120


class Circuit:
    """The parts of a verified `capacity`, `rank` or `precision` certificate."""

    def __init__(self, data: Json) -> None:
        self.parameters: Json = data["parameters"]
        self.claim: Json = data["claim"]
        self.evidence: Json = data["evidence"]
        self.rows: str = self.parameters.get("rows") or self.claim["rows"]
        self._nodes = _nodes(self.parameters)
        self.shape = self._nodes[-1]
        self.shared: bool = self.parameters["shared_weights"]
        self.y: int = self.parameters["y"]
        self.variables: list[int] | None = self.parameters.get("variables")

    @cached_property
    def lower(self) -> Step:
        """The network with each input's side, and the number of each convolution's matrix."""
        return self._steps(self.evidence["lower"]["steps"])

    @cached_property
    def cut(self) -> Step | None:
        """The network with each convolution's side too, if the certificate has a cut."""
        table = self.evidence.get("upper", {}).get("steps")
        return self._steps(table) if table else None

    def _steps(self, table: Sequence[Json]) -> Step:
        sides = {"row": ROW, "column": COLUMN, None: None}
        steps: list[Step] = []
        for row in table:
            of = tuple(steps[i] for i in row.get("of", ()))
            steps.append(
                Step(self._nodes[row["node"]], of, sides[row.get("side")], row.get("matrix"))
            )
        return steps[-1]


def _nodes(parameters: Json) -> list[Convnet]:
    if "rs" in parameters:
        return distinct_nodes(deep_model(parameters["rs"], int(parameters["inputs"])))
    nodes: list[Convnet] = []
    for row in parameters["network"]:
        if "input" in row:
            nodes.append(Input(row["input"]))
        elif "conv" in row:
            nodes.append(Conv(tuple(row["conv"]), nodes[row["of"]]))
        else:
            nodes.append(Pool(*(nodes[i] for i in row["pool"])))
    return nodes


def network_section(circuit: Circuit) -> Section:
    blocks: list[Block] = [
        f"It has {counted(circuit.shape.inputs, 'input')} and "
        f"{counted(count_weights(circuit.shared, circuit.shape), 'weight')}, "
        f"{'shared within each layer' if circuit.shared else 'not shared'}. A convolution "
        "multiplies a vector by a matrix, and a pool multiplies vectors entry by entry. "
        f"The rows of the matricization are indexed by {_rows_in_words(circuit.rows)}, and its "
        "columns by the others.",
        Drawn(lambda: _picture(circuit), _layer_table(circuit)),
    ]
    if circuit.cut:
        blocks.append(
            "The certificate's cut puts each convolution on the row side or the column side. A "
            "vector that touches both sides is cut. The widths of the cut vectors multiply to "
            f"{circuit.claim['rank_at_most']}, which bounds the rank from above at all weights."
        )
    return Section("The network", blocks)


def _rows_in_words(rows: str) -> str:
    if rows in ("even", "first-half"):
        return "the even variables" if rows == "even" else "the first half of the variables"
    if rows.startswith("blocks:"):
        return f"alternate blocks of {counted(int(rows[7:]), 'variable')}, from the first on"
    shown = rows if len(rows) <= _LONGEST_ROWS else rows[:_LONGEST_ROWS].rpartition(",")[0]
    hidden = rows.count(",") - shown.count(",")
    more = f" and {count(hidden)} more" if hidden else ""
    return f"the variable{'s' * (',' in rows)} {shown.replace(',', ', ')}{more}"


def _layer_table(circuit: Circuit) -> Iterator[Block]:
    head = ["Layer", "Convolutions", "Shape", "Cut vectors read"][: 4 if circuit.cut else 3]
    rows = [
        [band.name, count(band.convolutions), band.shape, count(band.cuts)][: len(head)]
        for band in reversed(bands(circuit.cut or circuit.lower))
    ]
    if rows:
        yield Table(head, rows)


def _picture(circuit: Circuit) -> Iterator[Figure]:
    steps, sentences = circuit.cut or circuit.lower, ["The network and its partition."]
    if not fits(steps):
        sentences = ["The network and its partition, by layer."]
    searched = not circuit.cut and len(circuit.evidence["lower"]["steps"]) <= MAX_CUT_STEPS
    if searched:
        cost, steps = minimum_cut(steps)
        sentences.append(
            f"The cut is not part of the certificate: it is a cheapest one, of cost {cost}, and "
            "shows what limits the rank for this partition."
        )
    elif circuit.cut:
        sentences.append("The cut is the certificate's.")
    picture = draw_circuit(steps, circuit.y, circuit.variables)
    yield Figure([picture], " ".join(sentences), searched)
