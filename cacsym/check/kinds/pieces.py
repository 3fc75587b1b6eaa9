"""Kind `pieces`: the linear pieces of a ReLU network on a segment, and the width they force."""

from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.arithmetic.feedforward import Layer
from cacsym.check.arithmetic.meter import Budget
from cacsym.check.arithmetic.products import Product
from cacsym.check.kinds import Stages
from cacsym.check.read.fields import Field
from cacsym.check.read.layers import read_output, read_point
from cacsym.check.rules.bend_forces_kink import Bend, Bends, bend_forces_kink
from cacsym.check.rules.one_kink_per_unit import one_kink_per_unit
from cacsym.check.rules.piece_count import piece_count
from cacsym.check.values.facts import AtLeast
from cacsym.check.values.targets import Segment
from cacsym.check.wording import Wording
from cacsym.check.wording.feedforward import point


class Output(NamedTuple):
    layers: tuple[Layer, ...]  #: the top one has output y alone
    y: int
    segment: Segment | None  #: None is [0,1], for a network with one input
    bends: Bends | None  #: if the rival need only come close


def read(certificate: Field) -> tuple[Output, Budget]:
    parameters = certificate["parameters"].only("y", "network", "from", "to", "epsilon")
    segment = _segment(parameters) if "from" in parameters or "to" in parameters else None
    layers, y = read_output(parameters, len(segment.start) if segment else 1, "relu", "linear")
    bends = (
        _bends(parameters["epsilon"], certificate["evidence"]) if "epsilon" in parameters else None
    )
    if bends is None:
        certificate["evidence"].equals({})
    budget = Budget(parameters["network"], limits.MAX_PIECES_STEPS, "steps")
    return Output(layers, y, segment, bends), budget


def _segment(parameters: Field) -> Segment:
    start = read_point(parameters["from"])
    end = read_point(parameters["to"], len(start))
    if start == end:
        parameters["to"].reject("the segment's ends must differ")
    return Segment(start, end)


def _bends(epsilon: Field, evidence: Field) -> Bends:
    if epsilon.rational() <= 0:
        epsilon.expected("a positive number")
    listed = evidence.only("bends")["bends"]
    bends = tuple(Bend(*(t.rational() for t in bend.items(3))) for bend in listed.items())
    return Bends(epsilon.rational(), bends, listed)


def derive(output: Output) -> tuple[int, AtLeast]:
    layers, y, segment, bends = output
    pieces = piece_count(layers, y, segment)
    width = one_kink_per_unit(pieces, y) if bends is None else bend_forces_kink(pieces, y, bends)
    return pieces.number, width


def word(output: Output, result: tuple[int, AtLeast]) -> Wording:
    (_, y, segment, bends), (pieces, width) = output, result
    where = "[0,1]"
    if segment is not None:
        where = f"the segment from {point(segment.start, 'from')} to {point(segment.end, 'to')}"
    counted = f"Output {y} of this network has exactly {pieces} linear piece{'s' * (pieces > 1)}"
    needs = f"hidden ReLU layer with a linear top needs width at least {width.bound}"
    if bends is None:
        sentence = f"{counted} on {where}, so one {needs} to equal it there."
    else:
        close = f"to be within {bends.epsilon} of it at every point there"
        sentence = f"{counted} on {where}. One {needs} {close}."
    claim = {"for": "given-weights", "pieces": Product.of(pieces), "width_at_least": width.bound}
    return Wording([sentence], [width], claim)


STAGES = Stages(read, derive, word)
