"""What the reports on networks with activations have in common."""

from cacsym.certificate.feedforward import DenseNetwork
from cacsym.feedforward import FeedForward, Layer
from cacsym.report.document import Drawn, Figure, Section, counted
from cacsym.report.pictures.dense import draw_dense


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
    return Section("The network", [words, Drawn(lambda: [Figure([draw_dense(network)])])])
