"""Reading and writing the parameters of an exponential array, and the limits on them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from cacsym.errors import InputError, LimitError
from cacsym.files.arrays import is_list
from cacsym.files.numbers import to_rational
from cacsym.files.places import Place, listed, unexpected
from cacsym.network.exponentials import FORMS, ExponentialMatrix, Form

#: exp(700) and exp(-700) are within the range in which a float64 has all its bits.
MAX_EXPONENT = 700
MAX_TABLE_ROWS = 2**19


def exponential(form: Form, parameters: Sequence[Fraction], what: object) -> ExponentialMatrix:
    """The array of this form. Raises, naming `what`, if an exponent can pass the limit."""
    matrix = ExponentialMatrix.with_parameters(form, parameters)
    first, *weights = matrix.numerators
    high, low = first + sum(w for w in weights if w > 0), first + sum(w for w in weights if w < 0)
    if max(high, -low) > MAX_EXPONENT * matrix.over:
        raise LimitError(f"{what} passes the limit of ±{MAX_EXPONENT}; rescale the parameters")
    return matrix


def require_few_rows(rows: int) -> None:
    """Raise if a network's logistic tables have too many rows in all."""
    if rows > MAX_TABLE_ROWS:
        raise LimitError(
            "a directed unit with n parents has a table of 2^n rows, and the limit for all tables "
            f"is {MAX_TABLE_ROWS:,} rows; use narrower hidden layers below the top one"
        )


def read_values(fields: Mapping[str, Any], place: Place) -> Any:
    """A tensor's `values`, or the array for its `bias`, `coupling` or `logistic`, or None."""
    keys = [key for key in ("values", *FORMS) if fields.get(key) is not None]
    if len(keys) > 1:
        raise InputError(f"{place}: expected only one of {listed(keys)}")
    if (form := next((form for form in FORMS if form in keys), None)) is None:
        return fields.get("values")
    value, place = fields[form], place / form
    if form != "logistic":
        return exponential(form, [to_rational(value, place)], place)
    if not is_list(value) or not value:
        raise unexpected(place, "a list of the bias and a weight for each parent", value)
    require_few_rows(1 << (len(value) - 1))
    return exponential(form, [to_rational(x, place / k) for k, x in enumerate(value)], place)
