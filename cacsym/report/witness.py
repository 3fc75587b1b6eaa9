"""The weights at which the checker worked, and the matricization there if it is small."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

from cacsym.certificate import CircuitDocument, ExactDocument
from cacsym.certificate.evidence import Blocks, Evaluation, Lower, Positivity, Purity
from cacsym.certificate.tables import WitnessMatrix
from cacsym.engine.steps import Step, places, upwards
from cacsym.network import Conv, Convnet, Pool, matricize, tensors_from_net
from cacsym.network.matrices import Matrix, RationalMatrix
from cacsym.network.partition import ROW
from cacsym.report import blocks, given, purity, tensors
from cacsym.report.document import Block, Drawn, Figure, Illustration, Section, Table, Verbatim
from cacsym.report.kinds import WITNESS
from cacsym.report.pictures.circuit import fits, leaves
from cacsym.words import count

MAX_MATRICES = 8  #: that are listed or drawn
MAX_MATRIX_SIDE = 16  #: of a weight matrix that is drawn, and of any whose entries are written
MAX_SIDE = 81  #: of a matricization that is drawn
MAX_PRODUCTS = 300_000  #: spent on computing it; long weights count for more

_NAMED = {
    "id_matrix": "ones on the diagonal",
    "all1_matrix": "ones everywhere",
    "copy_first_matrix": "ones in the first column",
}


def weights_section(circuit: ExactDocument) -> Section:
    if circuit.parameters.tensor_network or circuit.is_written_out:
        return tensors.weights_section(circuit)
    lower = circuit.evidence.lower
    method = _method(lower)
    if circuit.evidence.weights is None:
        opening = f"{WITNESS} {method}"
        return Section("The witness", [opening, *_witness(circuit), *_matricization(circuit)])
    opening = f"{given.held(circuit)} {method}"
    found = blocks.explanation(circuit, lower) if isinstance(lower, Blocks) else ()
    return Section("The given weights", [opening.rstrip(), *found, *_matricization(circuit)])


def _method(lower: Lower) -> str:
    match lower:
        case Positivity():
            return (
                "The checker tested signs and ranks which show that a minor's terms cannot cancel."
            )
        case Purity():
            return purity.method(lower)
        case Evaluation(modulus=prime):
            ring = f"modulo the prime {prime}" if prime else "over the integers"
            return (
                "The checker bounded the rank at these weights from below, "
                f"computing exactly {ring}."
            )
    return ""


def _witness(circuit: ExactDocument) -> Iterator[Block]:
    lower = circuit.evidence.lower
    listed = (isinstance(lower, Evaluation) and lower.matrices) or ()
    counts = places(circuit.lower).items()
    rows = [
        [
            str(i),
            "x".join(map(str, entry.shape)),
            _described(entry),
            count(sum(n for step, n in counts if step.matrix == i)),
        ]
        for i, entry in enumerate(listed[:MAX_MATRICES])
    ]
    if rows:
        yield Table(["Matrix", "Shape", "Entries", "Convolutions"], rows)
    if len(listed) > MAX_MATRICES:
        yield f"These are the first {MAX_MATRICES} of the witness's {count(len(listed))} matrices."
    elif listed and all(m.seed is None and max(m.shape) <= MAX_MATRIX_SIDE for m in listed):
        names = [f"matrix {i}" for i in range(len(listed))]
        yield Drawn(lambda: [_figure(circuit.matrices, names, "The witness's matrices.", False)])


def _described(entry: WitnessMatrix) -> str:
    if entry.name:
        return f"`{entry.name}`: {_NAMED[entry.name]}"
    return "listed integers" if entry.seed is None else f"pseudo-random, from seed {entry.seed}"


def _is_legible(matrix: Matrix) -> bool:
    """Whether it is small, with entries that are short integers."""
    small = max(len(matrix), len(matrix[0])) <= MAX_MATRIX_SIDE
    return small and all(x.denominator == 1 and -10 < x < 100 for row in matrix for x in row)


def _figure(
    matrices: Sequence[Matrix], names: list[str], caption: str, illustration: bool
) -> Figure:
    from cacsym.report.pictures.plots import draw_matrix

    legible = list(map(_is_legible, matrices))
    if not all(legible):
        caption += " Blue is positive and orange negative; a stronger colour is further from 0."
    return Figure(
        list(map(draw_matrix, matrices, names, legible)), caption, illustration, main=None
    )


def _matricization(circuit: CircuitDocument) -> Iterator[Block]:
    if not _is_small(circuit):
        yield "The matricization is left out, as it or the network is too large."
        return
    matrix = small_matricization(circuit)
    caption = (
        f"The {len(matrix)}x{len(matrix[0])} matricization of output {circuit.parameters.output} "
        "at these weights, computed exactly from the definitions."
    )
    instead: list[Block] = []
    if _is_legible(matrix):
        width = max(len(str(x)) for row in matrix for x in row)
        lines = [" ".join(str(x).rjust(width) for x in row) for row in matrix]
        instead = [Illustration(caption), Verbatim(lines)]
    yield Drawn(lambda: [_figure([matrix], ["matricization"], caption, True)], instead)


def _is_small(circuit: CircuitDocument) -> bool:
    if not fits(circuit.lower):
        return False
    inputs = list(leaves(circuit.lower))
    sides = [prod(s.width for s in inputs if (s.side == ROW) == rows) for rows in (True, False)]
    sizes: dict[Step, int] = upwards(circuit.lower, lambda s, below: prod(below or [s.width]))
    products = sum(
        entries * step.width * (step.of[0].width if len(step.of) == 1 else 1)
        for step, entries in sizes.items()
    )
    if max(sides) > MAX_SIDE or products > MAX_PRODUCTS:
        return False
    bits = sum(matrix.largest.bit_length() for matrix in circuit.network.weights or ())
    return products * (1 + bits // 3000) ** 2 <= MAX_PRODUCTS


def small_matricization(circuit: CircuitDocument) -> Matrix:
    """The matricization as the AFP defines it, with the inputs from left to right as modes."""
    matrices = list(map(RationalMatrix.of, circuit.network.weights or map(list, circuit.matrices)))

    def insert(step: Step, below: list[Convnet]) -> Convnet:
        if isinstance(step.matrix, int):
            return Conv(matrices[step.matrix].integer_rows(), below[0])
        return Pool(*below) if below else step.node

    tensor = tensors_from_net(upwards(circuit.lower, insert)[circuit.lower])[
        circuit.parameters.output
    ]
    modes = {mode for mode, step in enumerate(leaves(circuit.lower)) if step.side == ROW}
    denominator = prod(
        matrices[step.matrix].denominator ** n
        for step, n in places(circuit.lower).items()
        if isinstance(step.matrix, int)
    )
    return [[Fraction(x, denominator) for x in row] for row in matricize(modes, tensor)]
