"""The phrases that all sentences about circuits and tensor networks share."""

from decimal import Context, Decimal
from fractions import Fraction
from math import prod

from cacsym.check.arguments.width.rule import Depth
from cacsym.check.core.facts import AtLeast, AtMost
from cacsym.check.core.products import Product
from cacsym.check.network.tensors import Subject

_NOT_BEST = "From this evidence, the lower bound is not known to be the best."


def scope(network: Subject) -> str:
    """The claim's field `for`."""
    return "almost-all-weights" if network.weights is None else "given-weights"


def quantifier(network: Subject) -> str:
    if network.weights is None:
        return "For almost all weights"
    return f"For the given weights (SHA-256 {network.weights.digest[:32]}...)"


def needs(depth: Depth, width: Product, network: Subject) -> str:
    if depth.value == 1:
        return f"{depth} needs width at least {width} to compute {network}"
    last = f"r_{depth.value - 1} at least {width} in its last hidden layer"
    return f"{depth} needs width {last} to compute {network}"


def rank_claim(network: Subject, least: AtLeast, most: AtMost) -> tuple[str, dict[str, object]]:
    """A rank's bounds in words, and as the field `claim`."""
    low, high, exact = least.bound, most.bound, least.bound == most.bound
    claim = {"for": scope(network), "rank_at_least": low, "rank_at_most": high, "exact": exact}
    return f"exactly {high}" if exact else f"from {low} to {high}", claim


def not_best(least: AtLeast) -> list[str]:
    """The sentences after a lower bound that no upper bound meets."""
    return [_NOT_BEST, least.caveat] if least.caveat else [_NOT_BEST]


def in_decimal(number: Product) -> str:
    """Exactly the number: as 0.125 or 1.25e-9 if it is a short decimal, and otherwise as it is."""
    decimal = _short_decimal(number)
    return str(number) if decimal is None else f"{decimal:g}"


def scientific(number: Product) -> str:
    """As `in_decimal`, but a short decimal always has an exponent, as in 1.25e-1."""
    decimal = _short_decimal(number)
    return str(number) if decimal is None else f"{decimal.normalize(Context(20)):e}"


def _short_decimal(number: Product) -> Decimal | None:
    """The number, if it is not 0 and is a decimal of at most 20 digits and of moderate size."""
    if 0 in number.powers or sum(abs(e) * b.bit_length() for b, e in number.powers.items()) > 999:
        return None
    value = prod((Fraction(b) ** e for b, e in number.powers.items()), start=Fraction(1))
    decimal = Context(20, traps=[]).divide(value.numerator, value.denominator)
    return decimal if decimal == value else None
