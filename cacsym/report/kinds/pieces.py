"""The linear pieces of a ReLU network along a segment."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from markupsafe import Markup

from cacsym.certificate import Pieces
from cacsym.certificate.feedforward import PiecesParameters
from cacsym.errors import LimitError
from cacsym.feedforward import FeedForward, Piece, linear_pieces
from cacsym.kinds.numbers import short
from cacsym.report import feedforward
from cacsym.report.document import Block, Drawn, Figure, Illustration, Section, Table, WordedClaim
from cacsym.report.kinds import EXACTLY

MAX_PIECES = 8  #: that are listed
_MARKED_PIECES = 64  #: the most whose ends are marked in a plot
_NARROW = Fraction(1, 150)  #: about two pixels of a plot
_BENDS = (
    "To stay within {0}, a network needs a kink under every chord from which the output strays by "
    "more than twice that. The certificate lists such chords, which do not overlap."
)


def claim(document: Pieces) -> WordedClaim:
    asked = document.parameters
    output, epsilon = f"output {asked.y}", asked.epsilon
    meaning = [
        "A kink is a point where the slope changes. In a network with one hidden ReLU layer and a "
        "linear top, each unit adds at most one. So whatever its real weights, such a network "
        f"needs a unit for every kink that {output} has strictly inside {asked.where}, to "
        "equal it there.",
        "A second hidden layer, or a ReLU at the top, can make more kinks with fewer units.",
        EXACTLY if epsilon is None else _BENDS.format(epsilon),
    ]
    goal = "equal" if epsilon is None else f"stay within {epsilon} of"
    condition = f"for one hidden ReLU layer with a linear top to {goal} {output} on {asked.where}"
    return WordedClaim("width", condition, meaning, least=document.claim.width_at_least)


def sections(document: Pieces) -> list[Section]:
    network = feedforward.as_feedforward(document.network)
    blocks = list(_pieces(network, document.parameters))
    return [Section("The pieces", blocks), feedforward.network_section(network)]


def _pieces(network: FeedForward, asked: PiecesParameters) -> Iterator[Block]:
    y = asked.y
    if asked.start is not None:
        yield "Positions run along the segment, from 0 at its start to 1 at its end."
    try:
        pieces = linear_pieces(network, y=y, start=asked.start, end=asked.end)
    except LimitError as limit:
        yield f"The checker counted them. They are not listed: {limit}."
        return

    def figures() -> Iterator[Figure]:
        variable = "x" if asked.start is None else "position along the segment"
        plots, caption = [_plot(pieces, f"output {y}", variable)], f"Output {y} on {asked.where}."
        if any(piece.end - piece.start < _NARROW for piece in pieces):
            caption += " Some pieces are too narrow to tell apart."
            if len(pieces) > MAX_PIECES:
                plots.append(_plot(pieces[:MAX_PIECES], f"its first {MAX_PIECES} pieces", variable))
        yield Figure(plots, caption, illustration=True)

    yield Drawn(figures)
    yield Illustration("The checker counted the pieces; they were found again for this list.")
    rows = [list(map(short, piece)) for piece in pieces[:MAX_PIECES]]
    yield Table(["From", "To", "Slope", "Intercept"], rows)
    if len(pieces) > MAX_PIECES:
        yield f"These are {MAX_PIECES} of {len(pieces):,}. `cacsym pieces --all` lists them all."


def _plot(pieces: Sequence[Piece], name: str, variable: str) -> Markup:
    from cacsym.report.pictures import BLUE
    from cacsym.report.pictures.plots import Curve, draw_curves

    ends = [(pieces[0].start, pieces[0]), *((piece.end, piece) for piece in pieces)]
    values = [piece.slope * x + piece.intercept for x, piece in ends]
    style = "o-" if len(pieces) <= _MARKED_PIECES else "-"
    curve = Curve(name, [x for x, _ in ends], values, BLUE, style=style)
    return draw_curves(f"The linear pieces: {name}", [curve], variable)
