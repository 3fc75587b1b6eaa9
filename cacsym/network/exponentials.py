"""The arrays of Boltzmann machines and belief networks, which keep their rational parameters.

Their entries are irrational. Exact claims read them modulo a prime, through `with_residues`. Every
other job reads them rounded, and says so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, cached_property
from math import lcm
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

from cacsym.network.matrices import RationalMatrix, Shape

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Form = Literal["bias", "coupling", "logistic"]
FORMS: tuple[Form, ...] = get_args(Form)
#: What an output says if it rests on the rounded entries.
ROUNDED = "The network's exponentials were rounded to 53 bits for this."
#: Twice a prime plus 1. So t keeps a high order in any power that a common denominator calls for.
PRIME = 2**24 - 317

_DIGITS = Context(prec=40)
_Entry = TypeVar("_Entry")


class ExponentialMatrix(RationalMatrix):
    """An array on binary units, whose parameters are `numerators` over `over`.

    | Form | Parameters | Array |
    |---|---|---|
    | `bias` | b | [1, exp(b)] |
    | `coupling` | w | [[1, 1], [1, exp(w)]] |
    | `logistic` | b, w_1, ..., w_n | [1 - σ(x), σ(x)] for each state h, with x = b + Σ w_j h_j |

    As a `RationalMatrix` it has the entries rounded, by way of 40 correct digits, which gives the
    same bits on any machine. They are made when they are first read. No entry is 0, rounded or not.

    >>> bias = ExponentialMatrix.with_parameters("bias", [Fraction(1, 2)])
    >>> bias, float(bias[0][1])
    (<ExponentialMatrix: bias 1/2>, 1.6487212707001282)
    """

    def __init__(self, form: Form, numerators: tuple[int, ...], over: int) -> None:
        self.form, self.numerators, self.over = form, numerators, over
        self._shape = Shape(1 << (self.axes - 1), 2)

    @classmethod
    def with_parameters(cls, form: Form, parameters: Sequence[Fraction]) -> ExponentialMatrix:
        over = lcm(*(x.denominator for x in parameters))
        return cls(form, tuple(x.numerator * (over // x.denominator) for x in parameters), over)

    @property
    def parameters(self) -> list[Fraction]:
        return [Fraction(numerator, self.over) for numerator in self.numerators]

    @property
    def axes(self) -> int:
        return 2 if self.form == "coupling" else len(self.numerators)

    @property
    def nonzero_count(self) -> int:
        return self.shape.entries

    @property
    def is_mostly_zero(self) -> bool:
        return False

    def _rows(
        self, exp: Callable[[int], _Entry], logistic: Callable[[int], Sequence[_Entry]]
    ) -> list[Sequence[_Entry | int]]:
        """Both functions take a numerator. The first gives an entry, and the second a row."""
        first, *weights = self.numerators
        if self.form != "logistic":
            return [*[(1, 1)] * (self.form == "coupling"), (1, exp(first))]
        sums = [first]
        for weight in reversed(weights):
            sums += [each + weight for each in sums]
        return list(map(logistic, sums))

    @cached_property
    def _rounded(self) -> RationalMatrix:
        def exp(numerator: int) -> Decimal:
            return _DIGITS.exp(_DIGITS.divide(numerator, self.over))

        def logistic(numerator: int) -> tuple[Fraction, Fraction]:
            """The smaller probability is rounded, and the row sums to 1."""
            rare = Fraction(float(_DIGITS.divide(1, _DIGITS.add(1, exp(abs(numerator))))))
            return (rare, 1 - rare) if numerator > 0 else (1 - rare, rare)

        return RationalMatrix.of(self._rows(lambda x: Fraction(float(exp(x))), logistic))

    @property
    def _storage(self) -> Any:  # type: ignore[override]
        return self._rounded._storage

    @property
    def denominator(self) -> int:
        return self._rounded.denominator

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExponentialMatrix) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> object:
        return self.form, self.numerators, self.over

    def __repr__(self) -> str:
        return f"<ExponentialMatrix: {self.form} {' '.join(map(str, self.parameters))}>"


class _WithResidues(ExponentialMatrix):
    """Its `residues` are those of the true entries, as functions of t = exp(1 / `common`)."""

    largest = 2**24 - 1  # what prices go by

    def __init__(self, matrix: ExponentialMatrix, common: int) -> None:
        super().__init__(matrix.form, matrix.numerators, matrix.over)
        self.common = common

    def residues(self, prime: int) -> NDArray[np.int64]:
        import numpy as np

        t, scale = _residue_of_t(prime), self.common // self.over

        def exp(numerator: int) -> int:
            return pow(t, numerator * scale % (prime - 1), prime)

        def logistic(numerator: int) -> tuple[int, int]:
            off = pow(1 + exp(numerator), -1, prime)
            return off, (1 - off) % prime

        return np.array(self._rows(exp, logistic), np.int64)


@cache
def _residue_of_t(prime: int) -> int:
    """The format fixes it. Its order is odd, so no power of it is 0 or -1."""
    return pow(2, 2**64, prime)


def exponentials(weights: Iterable[RationalMatrix] | None) -> list[ExponentialMatrix]:
    """A network's arrays if they are exponentials, and otherwise none. It has no mix of both."""
    found = []
    for matrix in weights or ():
        if not isinstance(matrix, ExponentialMatrix):
            break
        found.append(matrix)
    return found


def is_exponential(weights: Sequence[RationalMatrix] | None) -> bool:
    return bool(weights and isinstance(weights[0], ExponentialMatrix))


def common_denominator(matrices: Iterable[ExponentialMatrix]) -> int:
    return lcm(*{matrix.over for matrix in matrices})


def with_residues(matrices: Sequence[ExponentialMatrix]) -> tuple[ExponentialMatrix, ...]:
    """All of a network's arrays, such that a rank of their `residues` bounds the true rank."""
    common = common_denominator(matrices)
    return tuple(_WithResidues(matrix, common) for matrix in matrices)
