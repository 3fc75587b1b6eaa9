"""Evidence for the purity bound."""

from collections.abc import Mapping
from typing import NamedTuple

from cacsym.check.arithmetic.channels import Side
from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.arithmetic.products import Product
from cacsym.check.refusals import Place
from cacsym.check.values.steps import Step
from cacsym.check.values.tensors import Ends, TensorNetwork


class Leaf(NamedTuple):
    """All that is on one side at an index, which is a root or a child of a mixed branch."""

    at: int
    side: Side


class Filter(NamedTuple):
    """A map of a leaf's inputs. Each row combines the leaf's channels."""

    place: Place
    matrix: Matrix


class Purity(NamedTuple):
    """The subject in the general form, at given weights, and the rank that it is said to reach."""

    place: Place
    network: TensorNetwork
    ends: Ends
    bound: Product  #: a whole number above 0
    roots: tuple[int, ...]
    filters: Mapping[Leaf, Filter]
    steps: tuple[Step[Matrix], ...] = ()  #: of a circuit, with no notes, for its upper bounds
