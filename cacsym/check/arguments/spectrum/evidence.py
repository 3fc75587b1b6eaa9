"""The evidence for singular values: leaves, their frames, the lines that are kept, and a basis."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise, product
from typing import NamedTuple

from cacsym.check import limits
from cacsym.check.core.fields import Field
from cacsym.check.core.refusals import Place
from cacsym.check.engine.matrices import StoredMatrix
from cacsym.check.engine.plans import Order, read_order
from cacsym.check.network.spellings import read_matrix
from cacsym.check.network.tensors import Ends, PlacedArray, TensorNetwork


class FramedLeaf(NamedTuple):
    """Some variables of one side, with tensors of their own. Its frame picks orthonormal vectors.

    A channel is one value of the boundary. For each, the tensors give a vector over the variables.
    """

    indices: frozenset[int]  #: those that its variables read
    tensors: tuple[PlacedArray, ...]
    boundary: tuple[int, ...]  #: its indices that the rest of the network has too, increasing
    #: Combinations of the channels, or None for the unit vectors of a lone variable.
    frame: StoredMatrix | None
    vectors: int


class Lines(NamedTuple):
    """The rows, or the columns, of a compression. Each takes one vector of each leaf."""

    leaves: tuple[FramedLeaf, ...]
    kept: Sequence[Mapping[int, int]]  #: distinct; from leaf to vector, where that is not vector 0


class Compression(NamedTuple):
    """A matricization in orthonormal frames, and a basis that nearly diagonalises it."""

    place: Place
    rows: Lines
    columns: Lines
    core: tuple[PlacedArray, ...]  #: the tensors in no leaf
    order: Order  #: numbers the core, the row leaves, the column leaves
    basis: StoredMatrix  #: each row has an entry for each kept column
    denominator: int  #: of the basis


def read_compression(field: Field, network: TensorNetwork, ends: Ends) -> Compression:
    field.only("rows", "columns", "order", "basis")
    sides = [field[key].only("leaves", "kept") for key in ("rows", "columns")]
    free = dict(enumerate(network.tensors))
    bare = [
        _leaves(side["leaves"], network, read, free) for side, read in zip(sides, ends, strict=True)
    ]
    core = tuple(free.values())
    holders = Counter(index for tensor in core for index in set(tensor.indices))
    holders.update(index for leaf in chain(*bare) for index in leaf.boundary)
    lines = []
    for side, leaves in zip(sides, bare, strict=True):
        listed = zip(side["leaves"].items(), leaves, strict=True)
        framed = tuple(_with_frame(entry, leaf, network, holders) for entry, leaf in listed)
        lines.append(Lines(framed, _kept(side, framed)))
    rows, columns = lines
    order = read_order(field["order"], len(core) + len(rows.leaves) + len(columns.leaves))
    basis, denominator = read_matrix(field["basis"])
    if not basis.shape[0] <= basis.shape[1] == len(columns.kept):
        field["basis"].expected(f"at most {len(columns.kept)} rows, of that many entries")
    return Compression(field, rows, columns, core, order, basis, denominator)


def _leaves(
    field: Field, network: TensorNetwork, read: Iterable[int], free: dict[int, PlacedArray]
) -> list[FramedLeaf]:
    """One side's leaves, without frames, and with all their indices as their boundaries.

    Each index that the side reads must be in one leaf. Their tensors are taken out of `free`.
    """
    leaves, unread = [], set(read)
    for entry in field.items():
        entry.only("indices", "tensors", "frame")
        indices = entry["indices"].subset(len(network.sizes))
        if not indices or not indices <= unread:
            entry["indices"].expected("indices that this side reads, and no other of its leaves")
        unread -= indices
        numbers = sorted(entry["tensors"].subset(len(network.tensors)))
        if any(number not in free for number in numbers):
            entry["tensors"].reject("a tensor is in two leaves")
        tensors = tuple(map(free.pop, numbers))
        touched = indices.union(*(tensor.indices for tensor in tensors))
        leaves.append(FramedLeaf(indices, tensors, tuple(sorted(touched)), None, 0))
    if unread:
        field.reject(f"no leaf has index {min(unread)}")
    return leaves


def _with_frame(
    entry: Field, leaf: FramedLeaf, network: TensorNetwork, holders: Mapping[int, int]
) -> FramedLeaf:
    boundary, channels = tuple(index for index in leaf.boundary if holders[index] > 1), 1
    for index in boundary:
        channels *= network.sizes[index]
        entry.limit(channels, limits.MAX_WIDTH, "channels")
    if "frame" not in entry and not leaf.tensors and len(leaf.indices) == 1:
        return leaf._replace(vectors=channels)
    frame, _ = read_matrix(entry["frame"])
    if not frame.shape[0] <= frame.shape[1] == channels:
        entry["frame"].expected(f"at most {channels} rows, of that many entries")
    return leaf._replace(boundary=boundary, frame=frame, vectors=frame.shape[0])


def _kept(side: Field, leaves: Sequence[FramedLeaf]) -> list[dict[int, int]]:
    """Without the field, every choice of vectors is kept, with the last leaf's running fastest."""
    if "kept" not in side:
        choices, count = {}, 1
        for number, leaf in enumerate(leaves):
            if leaf.vectors > 1:
                choices[number], count = range(leaf.vectors), count * leaf.vectors
                side.limit(count, limits.MAX_KEPT, "lines")
        return [dict(zip(choices, line, strict=True)) for line in product(*choices.values())]
    lines: dict[tuple[tuple[int, int], ...], None] = {}
    for entry in side["kept"].items():
        line = tuple(_choice(pair, leaves) for pair in entry.items())
        if any(first >= second for (first, _), (second, _) in pairwise(line)):
            entry.expected("increasing leaves")
        if line in lines:
            entry.reject("this line is kept twice")
        lines[line] = None
        side.limit(len(lines), limits.MAX_KEPT, "lines")
    if not lines:
        side["kept"].expected("at least one line")
    return list(map(dict, lines))


def _choice(pair: Field, leaves: Sequence[FramedLeaf]) -> tuple[int, int]:
    leaf, vector = pair.items(2)
    number = leaf.integer(0, len(leaves) - 1)
    return number, vector.integer(1, leaves[number].vectors - 1)
