"""A representational layer: each input vector is a list of functions of one real number."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cacsym.check.refusals import Place
from cacsym.check.values.targets import Expression


class Functions(NamedTuple):
    """The same expressions in x for every input, and as many points."""

    expressions: tuple[Expression, ...]
    points: tuple[Fraction, ...]
    place: Place  #: of the points


class Gaussians(NamedTuple):
    """For each variable, a mean and a positive deviation for each entry of its input."""

    pairs: tuple[tuple[tuple[Fraction, Fraction], ...], ...]
    place: Place


Features: TypeAlias = Functions | Gaussians
