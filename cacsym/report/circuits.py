"""What the reports on circuits have in common: some words, and the section on the network."""

from collections.abc import Iterator

from cacsym.bounds.circuits.cut import minimum_cut
from cacsym.certificate import CircuitDocument, Rank
from cacsym.engine.steps import places
from cacsym.network import count_weights
from cacsym.network.partition import Partition
from cacsym.report import given, tensors
from cacsym.report.document import Block, Drawn, Figure, Section, Table
from cacsym.report.layer_names import circuit_layers
from cacsym.report.layers import bands
from cacsym.report.pictures.circuit import draw_circuit, fits
from cacsym.words import count, counted

#: The most steps for which a cut is searched, only to be drawn.
MAX_CUT_STEPS = 20_000
_LISTED_ROWS = 32
_RS = (
    "The list rs has the number of outputs, then the width of each hidden layer from the top down, "
    "then the size of each input."
)

#: For each scope of a claim: a phrase, and what that means.
SCOPES = {
    "almost-all-weights": (
        "for almost all weights",
        "Almost all means all real weights outside a set of measure zero. One particular network, "
        "such as a trained one, may lie in that set. So may a whole model that ties the entries of "
        "an array together or holds some at zero, as a quad graph, a belief network or a PSDD "
        "does: an upper bound holds for it, but a lower bound may not.",
    ),
    "given-weights": (
        "for the given weights",
        "The claim is about the very numbers that the certificate holds, read as exact rationals.",
    ),
}
_MATRICIZATION = (
    "An output is given by a tensor of coefficients, with one index for each input. A "
    "matricization lays that tensor out as a matrix: one group of inputs indexes the rows, and the "
    "others index the columns."
)
_UNFOLDING = (
    "The network contracts to one tensor, with an index for each variable. A matricization, or "
    "unfolding, lays that tensor out as a matrix: one group of variables indexes the rows, and the "
    "others index the columns. Its rank is the least bond dimension that can join the two groups."
)


def matricization(circuit: CircuitDocument) -> str:
    """What a matricization is, in the words of the model at hand."""
    return _UNFOLDING if circuit.parameters.tensor_network else _MATRICIZATION


def edge_size(circuit: CircuitDocument) -> str:
    """What the model at hand calls the size of an edge."""
    return "bond dimension" if circuit.parameters.tensor_network else "width"


def subject(circuit: CircuitDocument) -> str:
    about = circuit.parameters
    return "the tensor network" if about.tensor_network else f"output {about.y}"


def network_section(circuit: CircuitDocument) -> Section:
    if table := circuit.parameters.tensor_network:
        rows = _rows_in_words(circuit.partition, len(table.variables))
        section = tensors.network_section(circuit, rows)
        return Section(section.title, [*section.blocks, *given.paragraphs(circuit)])
    shared, inputs = bool(circuit.parameters.shared_weights), circuit.shape.inputs
    blocks: list[Block] = [
        f"It has {counted(inputs, 'input')} and "
        f"{counted(count_weights(shared, circuit.shape), 'weight')}, "
        f"{'shared within each layer' if shared else 'not shared'}. A convolution multiplies a "
        "vector by a matrix, and a pool multiplies vectors entry by entry. Each input reads one "
        "variable, and these are numbered from 0. The rows of the matricization are indexed by "
        f"{_rows_in_words(circuit.partition, inputs)}, and its columns by the others.",
        Drawn(lambda: [_picture(circuit)], _layer_table(circuit)),
    ]
    if circuit.parameters.rs:
        blocks.insert(1, _RS)
    elif name := circuit_layers(circuit.shape):
        blocks.insert(1, f"It has what cirkit calls `{name}` layers.")
    if isinstance(circuit, Rank) and circuit.cut:
        blocks.append(
            "The certificate's cut puts each convolution on the row side or the column side. A "
            "vector that touches both sides is cut. The widths of the cut vectors multiply to "
            f"{circuit.claim.rank_at_most}, which bounds the rank from above at all weights."
        )
    return Section("The network", [*blocks, *given.paragraphs(circuit)])


def _rows_in_words(partition: Partition, inputs: int) -> str:
    if partition.block == 1:
        return "the even variables"
    if partition.block:
        return f"alternate blocks of {count(partition.block)} variables, from the first block on"
    if partition == Partition("first-half"):
        return f"the first {counted(inputs // 2, 'variable')}"
    rows = partition.variables(inputs)
    more = f" and {count(len(rows) - _LISTED_ROWS)} more" if len(rows) > _LISTED_ROWS else ""
    return f"the variable{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_LISTED_ROWS]))}{more}"


def _layer_table(circuit: CircuitDocument) -> Iterator[Block]:
    head = ["Layer", "Convolutions", "Shape", "Cut vectors read"][: 4 if circuit.cut else 3]
    rows = [
        [band.name, count(band.convolutions), band.shape, count(band.cuts)][: len(head)]
        for band in reversed(bands(circuit.cut or circuit.lower))
    ]
    if rows:
        yield Table(head, rows)


def _picture(circuit: CircuitDocument) -> Figure:
    steps = circuit.cut or circuit.lower
    caption = f"The network and its partition{'' if fits(steps) else ', by layer'}."
    searched = not circuit.cut and len(places(steps)) <= MAX_CUT_STEPS
    if searched:
        cost, steps = minimum_cut(steps)
        caption += (
            " The cut is not part of the certificate. It is a cheapest one for this partition, "
            f"and shows that the matricization has rank at most {cost}."
        )
    elif circuit.cut:
        caption += " The cut is the certificate's."
    picture = draw_circuit(steps, circuit.parameters.output, circuit.parameters.variables)
    return Figure([picture], caption, illustration=searched)
