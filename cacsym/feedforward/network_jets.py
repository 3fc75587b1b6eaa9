"""The prover's enclosures of a network with one output, by the rules in docs/rules.md."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, arb_mat
from numpy.typing import NDArray

from cacsym.feedforward import spans
from cacsym.feedforward.jets import Frame, Jet
from cacsym.feedforward.network import FeedForward

Balls = NDArray[np.object_]


class NetworkJets:
    """Encloses a network with one output on a box, by passing a stack of arrays through it.

    The last axis is that of the units. The rows are the values at the anchor and the gradient on
    the box. For a smooth network, the gradient at the anchor and the Hessian on the box follow.
    """

    def __init__(self, network: FeedForward) -> None:
        self.n = n = network.inputs
        self.smooth = all(layer.activation != "relu" for layer in network.layers)
        self.layers = [
            (
                arb_mat([list(map(spans.to_ball, c)) for c in zip(*layer.weights, strict=True)]),
                np.array(list(map(spans.to_ball, layer.biases))),
                layer.activation,
            )
            for layer in network.layers
        ]
        identity = np.identity(n, int).tolist()
        self.derivatives = identity * 2 + [[0] * n] * n**2 if self.smooth else identity

    def jets(self, frame: Frame) -> list[Jet]:
        """That of the network and, if it is smooth, that of each partial derivative."""
        n, reach = self.n, np.array([move.ball for move in frame.reach])
        rows = [list(map(spans.to_ball, frame.anchor)), *self.derivatives]
        for weights, biases, activation in self.layers:
            stack = np.array((arb_mat(rows) * weights).tolist(), object)
            stack[0] += biases
            if activation != "linear":
                self._activate(stack, stack[0] + reach @ stack[1 : n + 1], activation)
            rows = stack.tolist()
        value, slopes, gradient, hessian = np.split(stack[:, 0], [1, n + 1, 2 * n + 1])
        pairs = [(value[0], slopes)]
        if self.smooth:
            hessian = hessian.reshape(n, n)
            pairs = [
                (value[0], gradient + hessian @ reach / 2),
                *zip(gradient, hessian, strict=True),
            ]
        bases = [(spans.around([base]), list(slopes)) for base, slopes in pairs]
        return [Jet(frame.spread(base, slopes), base, slopes) for base, slopes in bases]

    def _activate(self, stack: Balls, on_box: Balls, activation: str) -> None:
        """The chain rule, in place. logistic(z) = 1/2 + tanh(z/2)/2."""
        n, slopes = self.n, stack[1 : self.n + 1]
        if activation == "relu":
            stack[0] = _each(arb(0).max, stack[0])
            slopes *= _each(_gate, on_box)
            return
        scale = arb(0.5 if activation == "logistic" else 1)
        here, over = _each(_squash, stack[0] * scale), _each(_squash, on_box * scale)
        rate = (1 - over * over) * scale**2
        if self.smooth:
            products = (slopes[:, None] * slopes[None, :]).reshape(n * n, -1)
            stack[2 * n + 1 :] = stack[2 * n + 1 :] * rate + products * (over * rate * (-2 * scale))
            stack[n + 1 : 2 * n + 1] *= (1 - here * here) * scale**2
        slopes *= rate
        stack[0] = here * scale + (1 - scale)


def _each(function: Callable[[arb], Any], balls: Balls) -> Balls:
    return np.fromiter(map(function, balls), object, len(balls))


def _gate(z: arb) -> arb | int:
    return 1 if z >= 0 else 0 if z <= 0 else arb(1).union(0)


def _squash(z: arb) -> arb:
    """tanh, but never wider than [-1, 1]."""
    ball = z.tanh()
    return ball if ball.rad() < 1 else arb(0, 1)
