"""Kind `pieces`: the linear pieces of a ReLU network on [0,1], and the width that they force."""

from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.fields import Field
from cacsym.check.read.layers import read_layers
from cacsym.check.rules.one_kink_per_unit import one_kink_per_unit
from cacsym.check.rules.piece_count import Pieces, piece_count
from cacsym.check.values.facts import AtLeast
from cacsym.check.wording import Wording


class Output(NamedTuple):
    """One output of a network with one input."""

    layers: tuple[Layer, ...]
    y: int


def read(certificate: Field) -> tuple[Output, Budget]:
    parameters = certificate["parameters"].only("y", "network")
    certificate["evidence"].equals({})
    layers = read_layers(parameters["network"], 1, "relu", "linear")
    y = parameters["y"].integer(0, len(layers[-1].units) - 1)
    return Output(layers, y), Budget(parameters["network"], limits.MAX_PIECES_STEPS, "steps")


def derive(output: Output) -> tuple[Pieces, AtLeast]:
    pieces = piece_count(output.layers, output.y)
    return pieces, one_kink_per_unit(pieces, output.y)


def word(output: Output, result: tuple[Pieces, AtLeast]) -> Wording:
    (pieces, _), width = result
    sentence = (
        f"Output {output.y} of this network has exactly {pieces} linear piece{'s' * (pieces > 1)} "
        f"on [0,1], so one hidden ReLU layer with a linear top needs width at least {width.bound} "
        "to equal it there."
    )
    claim = {"for": "given-weights", "pieces": Product.of(pieces), "width_at_least": width.bound}
    return Wording([sentence], [width], claim)


STAGES = Stages(read, derive, word)
