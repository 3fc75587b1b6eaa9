"""The weights at which the checker worked, and the matricization there if it is small."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

from cacsym.bounds.steps import ROW, Step, places, upwards
from cacsym.certificate import Json
from cacsym.check.matrices import read_witness
from cacsym.check.reading import Field
from cacsym.network import Conv, Convnet, Pool, matricize, tensors_from_net
from cacsym.network.matrices import Matrix
from cacsym.report.circuits import Circuit
from cacsym.report.document import (
    Block,
    Drawn,
    Figure,
    Illustration,
    Section,
    Table,
    Verbatim,
    count,
    counted,
)
from cacsym.report.pictures.circuit import fits, leaves
from cacsym.report.pictures.matrix import draw_matrix, is_legible

MAX_MATRICES = 8  #: that are listed or drawn
MAX_MATRIX_SIDE = 16  #: of a weight matrix that is drawn
MAX_SIDE = 81  #: of a matricization that is drawn
MAX_PRODUCTS = 300_000  #: spent on computing it; long weights count for more

_NAMED = {
    "id_matrix": "ones on the diagonal",
    "all1_matrix": "ones everywhere",
    "copy_first_matrix": "ones in the first column",
}


def weights_section(circuit: Circuit) -> Section:
    given = "weights" in circuit.evidence
    blocks = [*(_given(circuit) if given else _witness(circuit)), *_matricization(circuit)]
    return Section("The given weights" if given else "The witness", blocks)


def _given(circuit: Circuit) -> Iterator[Block]:
    yield (
        f"The certificate holds {counted(len(circuit.evidence['weights']), 'matrix', 'matrices')}, "
        f"with the SHA-256 digest `{circuit.parameters['weights_sha256']}`. {_method(circuit)}"
    )


def _witness(circuit: Circuit) -> Iterator[Block]:
    listed = circuit.evidence["lower"]["matrices"]
    yield (
        "One choice of weights with a high rank is enough: a minor that is not 0 there is a "
        f"nonzero polynomial in the weights, and so is rarely 0. {_method(circuit)}"
    )
    uses = [0] * len(listed)
    for step, n in places(circuit.lower).items():
        if isinstance(step.matrix, int):
            uses[step.matrix] += n
    rows = [
        [str(i), "x".join(map(str, entry["shape"])), _described(entry), count(uses[i])]
        for i, entry in enumerate(listed[:MAX_MATRICES])
    ]
    if rows:
        yield Table(["Matrix", "Shape", "Entries", "Places"], rows)
    if len(listed) > MAX_MATRICES:
        yield f"The certificate has {count(len(listed) - MAX_MATRICES)} more."
    elif listed and all("seed" not in m and max(m["shape"]) <= MAX_MATRIX_SIDE for m in listed):
        yield Drawn(lambda: [_matrices_figure(listed)])


def _described(entry: Json) -> str:
    if "name" in entry:
        return f"`{entry['name']}`: {_NAMED[entry['name']]}"
    return f"pseudo-random, from seed {entry['seed']}" if "seed" in entry else "listed integers"


def _method(circuit: Circuit) -> str:
    lower = circuit.evidence["lower"]
    if lower["rule"] == "positivity":
        return "The checker tested their signs and ranks: positive terms cannot cancel."
    ring = f"modulo the prime {lower['modulus']}" if "modulus" in lower else "over the integers"
    return f"The checker evaluated the network at these weights, {ring}."


def _matrices_figure(listed: Sequence[Json]) -> Figure:
    matrices = enumerate(_witness_matrices(listed))
    pictures = [draw_matrix(matrix, f"matrix {i}") for i, matrix in matrices]
    return Figure(pictures, "The witness's matrices.")


def _witness_matrices(listed: Sequence[Json]) -> Iterator[Matrix]:
    """Read by the checker's own reader, so that these are the matrices that it used."""
    for matrix in read_witness(Field(listed)):
        (rows, columns), distinct = matrix.shape, [dict(row) for row in matrix.distinct()]
        picked = [distinct[i] for i in matrix.pick] + [{}] * (rows - len(matrix.pick))
        yield [[row.get(j, 0) for j in range(columns)] for row in picked]


def _numerators(weights: Sequence[Json]) -> Iterator[Matrix]:
    return ([list(map(int, row.split())) for row in matrix["rows"]] for matrix in weights)


def _matricization(circuit: Circuit) -> Iterator[Block]:
    if not _is_small(circuit):
        yield "The matricization is too large to show."
        return
    matrix = small_matricization(circuit)
    what = (
        f"The {len(matrix)}x{len(matrix[0])} matricization at these weights, computed exactly "
        "from the definitions."
    )
    instead: list[Block] = []
    if is_legible(matrix):
        width = max(len(str(x)) for row in matrix for x in row)
        lines = [" ".join(str(x).rjust(width) for x in row) for row in matrix]
        instead = [Illustration(what), Verbatim(lines)]
    else:
        what += " Stronger colours are larger entries, blue positive and orange negative."
    yield Drawn(lambda: [Figure([draw_matrix(matrix, "matricization")], what, True)], instead)


def _is_small(circuit: Circuit) -> bool:
    if not fits(circuit.lower):
        return False
    inputs = list(leaves(circuit.lower))
    sides = [prod(s.width for s in inputs if (s.side == ROW) == rows) for rows in (True, False)]
    if max(sides) > MAX_SIDE:
        return False

    def size(step: Step, below: list[int]) -> int:
        return prod(below) if below else step.width

    products = sum(
        entries * step.width * (step.of[0].width if len(step.of) == 1 else 1)
        for step, entries in upwards(circuit.lower, size).items()
    )
    weights = circuit.evidence.get("weights", ())
    digits = sum(
        max(len(x) for row in (matrix["denominator"], *matrix["rows"]) for x in row.split())
        for matrix in weights
    )
    return products * (1 + digits // 1000) ** 2 <= MAX_PRODUCTS


def small_matricization(circuit: Circuit) -> Matrix:
    """Literally as the AFP defines it, with the inputs from left to right as modes."""
    weights = circuit.evidence.get("weights")
    matrices = list(
        _witness_matrices(circuit.evidence["lower"]["matrices"])
        if weights is None
        else _numerators(weights)
    )

    def insert(step: Step, below: list[Convnet]) -> Convnet:
        if isinstance(step.matrix, int):
            return Conv(matrices[step.matrix], below[0])
        return Pool(*below) if below else step.node

    tensor = tensors_from_net(upwards(circuit.lower, insert)[circuit.lower])[circuit.y]
    modes = {mode for mode, step in enumerate(leaves(circuit.lower)) if step.side == ROW}
    denominator = prod(
        int(weights[step.matrix]["denominator"]) ** n
        for step, n in places(circuit.lower).items()
        if weights and step.matrix is not None
    )
    return [[Fraction(x, denominator) for x in row] for row in matricize(modes, tensor)]
