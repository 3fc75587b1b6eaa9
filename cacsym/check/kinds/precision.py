"""Kind `precision`: the width bound on a grid of weights."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.grid.rule import Grid, GridWidth, grid_width
from cacsym.check.arguments.width.rule import Depth, rank_le_width, read_depth
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget
from cacsym.check.core.table import Role, Stages, Wording
from cacsym.check.kinds.phrases import needs
from cacsym.check.network.circuits import Circuit, read_circuit
from cacsym.check.network.matricizations import (
    Argument,
    Matricization,
    read_bounds,
    read_matricization,
)


class Precision(NamedTuple):
    about: Matricization[Circuit]
    depth: Depth
    grid: Grid
    lower: Argument


def _read(certificate: Field) -> tuple[Precision, Budget]:
    circuit = read_circuit(certificate, "against_depth", "bits", "loss")
    parameters = certificate["parameters"]
    if circuit.weights is not None:
        parameters["weights_sha256"].reject("a claim about a grid has no given weights")
    grid = Grid(parameters["bits"].integer(1), parameters["loss"].rational())
    parameters["bits"].limit(grid.bits, limits.MAX_GRID_BITS, "bits")
    if not 0 < grid.loss < 1:
        parameters["loss"].expected("a rational strictly between 0 and 1")
    depth = read_depth(parameters["against_depth"])
    about = read_matricization(circuit, certificate["claim"]["rows"])
    evidence = certificate["evidence"]
    [lower], allowance = read_bounds(evidence, about, lower=Role.RANK_AT_LEAST)
    return Precision(about, depth, grid, lower), Budget(evidence["lower"], allowance)


def _derive(precision: Precision) -> GridWidth:
    about, depth, grid, lower = precision
    low_rank = rank_le_width(about, depth)
    return grid_width(about.network, depth, grid, lower.derive(about), low_rank)


def _word(precision: Precision, result: GridWidth) -> Wording:
    about, depth, (bits, loss), _ = precision
    circuit = about.network
    points = circuit.nodes[-1].convolutions / loss  # the excepted fraction, times 2^bits
    below = "" if result.vacuous else f" (below {_round_up(points / 2**bits)})"
    sentences = [
        f"On any grid of 2^{bits} values for each weight, for all but at most a fraction "
        f"{result.exceptions}{below} of its points, {needs(depth, result.width.bound, circuit)}."
    ]
    if result.vacuous:
        enough = int(points).bit_length()
        sentences.append(f"This is vacuous: the fraction is below 1 only from {enough} bits on.")
    claim = {
        "for": "grid",
        "width_at_least": result.width.bound,
        "except_fraction": result.exceptions,
        "vacuous": result.vacuous,
        "rows": about.partition.spelling,
    }
    return Wording(sentences, [result.width], claim)


def _round_up(fraction: Fraction) -> str:
    """A short decimal that is strictly above a fraction between 0 and 1."""
    places = next((n for n in range(1, 99) if fraction * 10**n >= 1), 99)
    return f"{int(fraction * 10**places) + 1}e-{places}"


PRECISION = Stages(_read, _derive, _word)
