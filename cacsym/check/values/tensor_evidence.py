"""Evidence for a bound on the rank of a tensor network's matricization."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from cacsym.check.arithmetic.matrices import Matrix
from cacsym.check.refusals import Place
from cacsym.check.values.purity import Purity
from cacsym.check.values.tensors import Tensor


class Path(NamedTuple):
    """From the variable `first`, each step goes through a tensor to another of its indices."""

    place: Place
    dimension: int
    first: int
    steps: tuple[tuple[int, int], ...]  #: a tensor, and the index beyond it
    last: int


class Flow(NamedTuple):
    place: Place
    paths: tuple[Path, ...]


class Minor(NamedTuple):
    """A network at one point of its weight space, and an order in which to contract it.

    It is the claim's network, but for this: a witness may have smaller `sizes`, a probe is one more
    tensor between a variable and its index, and a variable's index may be `fixed`.
    """

    place: Place
    sizes: tuple[int, ...]
    variables: tuple[int, ...]
    tensors: tuple[Tensor, ...]
    arrays: tuple[Matrix, ...]
    fixed: Mapping[int, int]  #: the one value that an index takes
    order: tuple[tuple[int, int], ...]  #: each pair's product is numbered as the next tensor
    modulus: int | None  #: a prime
    whole: bool  #: whether it has none of those differences


class NoEvidence(NamedTuple):
    """For a network that is too costly to contract. Its rank is at least 0."""

    place: Place


TensorLower: TypeAlias = Flow | Minor | Purity | NoEvidence


class TensorCut(NamedTuple):
    """The tensors on the row side. The others are on the column side."""

    row_tensors: frozenset[int]


class Terms(NamedTuple):
    """Indices that are said to leave a product of vectors once they are fixed."""

    place: Place
    indices: frozenset[int]
