"""What the reports on networks with activations have in common."""

from cacsym.certificate.feedforward import DenseNetwork
from cacsym.feedforward import FeedForward, Layer
from cacsym.report.document import Drawn, Figure, Section
from cacsym.report.pictures import draw
from cacsym.words import count, counted

MAX_COLUMNS = 7  #: of the picture
MAX_UNITS = 7  #: in a column


def as_feedforward(network: DenseNetwork) -> FeedForward:
    return FeedForward(Layer(l.weights, l.biases, l.activation) for l in network.layers)


def network_section(network: FeedForward) -> Section:
    *hidden, top = network.layers
    units = sum(len(layer.biases) for layer in hidden)
    outputs = counted(network.outputs, f"{top.activation} output")
    words = (
        f"It has {counted(network.inputs, 'input')}, {counted(units, 'hidden unit')} in "
        f"{counted(len(hidden), 'layer')}, and {outputs}. The certificate holds its weights, as "
        "exact rationals."
    )
    return Section("The network", [words, Drawn(lambda: [_picture(network)])])


def _picture(network: FeedForward) -> Figure:
    columns = [_column(network.inputs, "input" if network.inputs == 1 else "inputs")]
    columns += (_column(len(layer.biases), layer.activation) for layer in network.layers)
    if len(columns) > MAX_COLUMNS:
        columns[3:-3] = [(f"{count(len(columns) - 6)} more", [], "⋯")]
    return Figure([draw("dense.svg", columns=columns)])


def _column(units: int, name: str) -> tuple[str, list[float], str]:
    """A layer's label, each drawn unit's offset from the middle, and ⋮ if some are left out."""
    shown = min(units, MAX_UNITS)
    offsets = [i - (shown - 1) / 2 for i in range(shown) if shown == units or i != shown // 2]
    return f"{count(units)} {name}", offsets, "" if shown == units else "⋮"
