"""The phrases that sentences about networks with activations share."""

from collections.abc import Sequence
from fractions import Fraction

from cacsym.check.values.targets import Comparison

_MEASURES = {
    "sup": "on all of {}",
    "L1": "in mean absolute error over {}",
    "L2": "in root-mean-square error over {}",
    "C1": "on all of {}, and each of its first partial derivatives is as close to that function's",
}


def within(error: str, comparison: Comparison) -> str:
    measure = _MEASURES[comparison.norm].format(comparison.domain)
    return f"within {error} of the function {comparison.target.text} {measure}"


def decimal(number: Fraction) -> str:
    """The number exactly: as a decimal if it has a short one, and otherwise as a fraction."""
    places = next((n for n in range(13) if 10**n % number.denominator == 0), 0)
    if places == 0:
        return str(number)
    whole, part = divmod(int(abs(number) * 10**places), 10**places)
    return f"{'-' * (number < 0)}{whole}.{part:0{places}}"


def point(coordinates: Sequence[Fraction], field: str) -> str:
    """A point with many coordinates is named by its field in the parameters."""
    text = f"({', '.join(map(decimal, coordinates))})"
    return text if len(text) <= 80 else f"the point parameters.{field}"
