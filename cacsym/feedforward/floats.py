"""Activations in double precision, for comparisons and plots. They decide no claim."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def activated(sums: Floats, activation: str) -> Floats:
    """The outputs of a layer, from the weighted sums of its units along the last axis."""
    match activation:
        case "relu":
            return np.maximum(sums, 0)
        case "logistic":
            return np.asarray(1 / (1 + np.exp(-sums)))
        case "tanh":
            return np.tanh(sums)
        case "softmax":
            powers: Floats = np.exp(sums - sums.max(axis=-1, keepdims=True))
            return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
    return sums
