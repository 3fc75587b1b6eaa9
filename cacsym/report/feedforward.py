"""The sections for networks with activations: an approximation, or the linear pieces."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cacsym.certificate import Json
from cacsym.errors import LimitError
from cacsym.feedforward import FeedForward, Layer, Piece, linear_pieces
from cacsym.report import mathml
from cacsym.report.document import (
    Block,
    Drawn,
    Figure,
    Illustration,
    Section,
    Table,
    count,
    counted,
    short,
)
from cacsym.report.pictures.dense import draw_dense
from cacsym.report.pictures.plots import draw_pieces

MAX_PIECES = 8  #: that are listed
_NARROW = Fraction(1, 150)


def sections(data: Json) -> Iterator[Section]:
    is_approximation = data["kind"] == "approximation"
    layers = data["evidence" if is_approximation else "parameters"]["network"]["layers"]
    network = FeedForward(Layer(**layer) for layer in layers)
    if is_approximation:
        yield _approximation(data, network)
    else:
        yield _pieces(network, data["parameters"]["y"])
    yield _network(network)


def _network(network: FeedForward) -> Section:
    *hidden, _ = network.layers
    units = sum(len(layer.biases) for layer in hidden)
    words = (
        f"It has {counted(network.inputs, 'input')}, {counted(units, 'hidden unit')} in "
        f"{counted(len(hidden), 'layer')}, and {counted(network.outputs, 'output')}. "
        "The certificate holds its weights, as exact rationals."
    )
    return Section("The network", [words, Drawn(lambda: [Figure([draw_dense(network)])])])


def _approximation(data: Json, network: FeedForward) -> Section:
    from cacsym.feedforward.expression import VARIABLES, parse

    target, covering = parse(data["parameters"]["expression"]), data["evidence"]["covering"]

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures.approximation import approximation_figures

        f = mathml.call("f", [mathml.mi(name) for name in VARIABLES[: network.inputs]])
        yield Figure([mathml.line(f, mathml.mo("="), mathml.from_expression(target))])
        yield from approximation_figures(target, network, data["parameters"]["epsilon"], covering)

    blocks: list[Block] = [
        Drawn(figures, [f"The target is f = `{target.text}`."]),
        f"The certificate covers the domain with {counted(covering.count('.'), 'box', 'boxes')}. "
        "The checker enclosed f - N on every one.",
    ]
    return Section("The target and the network", blocks)


def _pieces(network: FeedForward, y: int) -> Section:
    try:
        pieces = linear_pieces(network, y=y)
    except LimitError as limit:
        return Section("The pieces", [f"The checker counted them. They are not listed: {limit}."])

    def figures() -> Iterator[Figure]:
        plots, caption = [draw_pieces(pieces, f"output {y}")], "The function on [0,1]."
        if any(piece.end - piece.start < _NARROW for piece in pieces):
            caption += " Some pieces are too narrow to tell apart."
            if len(pieces) > MAX_PIECES:
                plots.append(draw_pieces(pieces[:MAX_PIECES], f"its first {MAX_PIECES} pieces"))
        yield Figure(plots, caption, illustration=True)

    blocks: list[Block] = [
        Drawn(figures),
        Illustration("The checker counted the pieces; they were found again for this list."),
        _listed(pieces[:MAX_PIECES]),
    ]
    if len(pieces) > MAX_PIECES:
        blocks.append(f"`cacsym pieces --all` lists the other {count(len(pieces) - MAX_PIECES)}.")
    return Section("The pieces", blocks)


def _listed(pieces: Sequence[Piece]) -> Table:
    return Table(["From", "To", "Slope", "Intercept"], [list(map(short, p)) for p in pieces])
