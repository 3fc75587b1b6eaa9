"""The literal definitions, in mpmath, and random networks and expressions to try them on."""

import re
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from cacsym.feedforward import FeedForward, Layer

mp = mpmath.mp.clone()
mp.dps = 80

_ACTIVATIONS = {
    "relu": lambda zs: [max(z, 0) for z in zs],
    "logistic": lambda zs: [1 / (1 + mp.exp(-z)) for z in zs],
    "tanh": lambda zs: [mp.tanh(z) for z in zs],
    "linear": lambda zs: zs,
    "softmax": lambda zs: [mp.exp(z) / sum(map(mp.exp, zs)) for z in zs],
}


def real(number):
    """A Fraction, or an exact Arb number, in mpmath."""
    if hasattr(number, "man_exp"):
        mantissa, exponent = number.man_exp()
        return mp.ldexp(int(mantissa), int(exponent))
    return mp.mpf(number.numerator) / number.denominator


def outputs(network, point):
    values = [real(Fraction(c)) for c in point]
    for layer in network.layers:
        rows = zip(layer.weights, layer.biases, strict=True)
        sums = [mp.fdot(map(real, row), values) + real(bias) for row, bias in rows]
        values = _ACTIVATIONS[layer.activation](sums)
    return values


def value(expression, point):
    """Python's own reading of one of the tests' expressions."""
    names = {
        name: getattr(mp, name)
        for name in ["pi", "e", "sqrt", "exp", "log", "sin", "cos", "tanh", "mpf"]
    }
    names["step"] = lambda u: mp.mpf(u >= 0)
    names |= dict(zip("xyz", map(real, point), strict=False))
    source = re.sub(r"[0-9.]+(e[+-]?[0-9]+)?", r"mpf('\g<0>')", expression).replace("^", "**")
    return +eval(source, names)


numbers = st.sampled_from([Fraction(p, q) for q in (1, 2, 3) for p in (1, -1, 2, -2, 0, 5, -7)])


@st.composite
def networks(draw, hidden, top=("linear",), inputs=1, depths=(0, 1, 2, 3), outputs=None):
    layers = []
    for names in [hidden] * draw(st.sampled_from(depths)) + [top]:
        width = outputs if outputs and names is top else draw(st.integers(1, 4))
        weights = [[draw(numbers) for _ in range(inputs)] for _ in range(width)]
        layers.append(
            Layer(weights, [draw(numbers) for _ in weights], draw(st.sampled_from(names)))
        )
        inputs = width
    return FeedForward(layers)


_SHAPES = [
    *(f"{{}} {operator} {{}}" for operator in ("+", "-", "*", "/")),
    *(f"{name}({{}})" for name in ("", "abs", "sqrt", "log", "sin", "cos", "tanh")),
    *("-{}", "({})^2", "({})**3", "({})^-2", "exp(sin({}))", "abs({})^(1 + sin({}))"),
    *("min({}, {})", "max({}, {}, 0.5)", "({}) * ({})", "({}) / (2 + cos({}))"),
]
expressions = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "z", "pi", "e", "2", "0.3", "(x - 1/2)"]),
    lambda inner: st.builds(str.format, st.sampled_from(_SHAPES), inner, inner),
    max_leaves=8,
)
sides = st.integers(0, 7).flatmap(
    lambda k: st.integers(0, 2**k - 1).map(lambda i: (Fraction(i, 2**k), Fraction(i + 1, 2**k)))
)
