"""Kind `precision`: the width bound on a grid of weights."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.read.circuits import read_circuit, read_depth
from cacsym.check.read.evidence import budget_for, read_lower
from cacsym.check.read.fields import Field
from cacsym.check.read.partitions import read_partition
from cacsym.check.rules.grid_width import Grid, GridWidth, grid_width
from cacsym.check.rules.network_is_valid import network_is_valid
from cacsym.check.rules.rank_at_weights import rank_at_weights
from cacsym.check.rules.rank_le_width import rank_le_width
from cacsym.check.values.circuits import Circuit, Depth, Partition
from cacsym.check.values.evidence import LowerEvidence
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import needs


class Precision(NamedTuple):
    circuit: Circuit
    depth: Depth
    grid: Grid
    partition: Partition
    lower: LowerEvidence


def read(certificate: Field) -> tuple[Precision, Budget]:
    circuit = read_circuit(certificate, "against_depth", "bits", "loss")
    parameters = certificate["parameters"]
    if circuit.weights is not None:
        parameters["weights_sha256"].reject("a claim about a grid has no given weights")
    grid = Grid(parameters["bits"].integer(1), parameters["loss"].rational())
    parameters["bits"].limit(grid.bits, limits.MAX_GRID_BITS, "bits")
    if not 0 < grid.loss < 1:
        parameters["loss"].expected("a rational strictly between 0 and 1")
    depth = read_depth(parameters["against_depth"])
    partition = read_partition(certificate["claim"]["rows"], circuit)
    lower = read_lower(certificate["evidence"].only("lower"), circuit, partition)
    return Precision(circuit, depth, grid, partition, lower), budget_for(circuit, lower)


def derive(precision: Precision) -> GridWidth:
    circuit, depth, grid, partition, lower = precision
    low_rank = rank_le_width(circuit, partition, depth)
    point = rank_at_weights(circuit, lower, network_is_valid(circuit))
    return grid_width(circuit, depth, grid, point.rank, low_rank)


def word(precision: Precision, result: GridWidth) -> Wording:
    circuit, depth, (bits, loss), partition, _ = precision
    points = circuit.nodes[-1].convolutions / loss  # the excepted fraction, times 2^bits
    about = "" if result.vacuous else f" (below {_round_up(points / 2**bits)})"
    sentences = [
        f"On any grid of 2^{bits} values for each weight, for all but at most a fraction "
        f"{result.exceptions}{about} of its points, {needs(depth, result.width.bound, circuit)}."
    ]
    if result.vacuous:
        enough = int(points).bit_length()
        sentences.append(f"This is vacuous: the fraction is below 1 only from {enough} bits on.")
    claim = {
        "for": "grid",
        "width_at_least": result.width.bound,
        "except_fraction": result.exceptions,
        "vacuous": result.vacuous,
        "rows": partition.spelling,
    }
    return Wording(sentences, [result.width], claim)


def _round_up(fraction: Fraction) -> str:
    """A short decimal that is strictly above a fraction between 0 and 1."""
    places = next((n for n in range(1, 99) if fraction * 10**n >= 1), 99)
    return f"{int(fraction * 10**places) + 1}e-{places}"


STAGES = Stages(read, derive, word)
