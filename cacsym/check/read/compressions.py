"""Reading a compression: leaves, their frames, the lines that are kept, and a basis."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise, product

from cacsym.check import limits
from cacsym.check.read.fields import Field
from cacsym.check.read.tensor_evidence import read_order, read_subset
from cacsym.check.read.weights import read_matrix
from cacsym.check.values.spectra import Compression, Leaf, Lines
from cacsym.check.values.tensors import Ends, Tensor, TensorNetwork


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
    field: Field, network: TensorNetwork, read: Iterable[int], free: dict[int, Tensor]
) -> list[Leaf]:
    """They share out the indices that the side reads, and take their tensors out of `free`.

    So far, each has all its indices as its boundary, and no frame.
    """
    leaves, unread = [], set(read)
    for entry in field.items():
        entry.only("indices", "tensors", "frame")
        indices = read_subset(entry["indices"], len(network.sizes))
        if not indices or not indices <= unread:
            entry["indices"].expected("indices that this side reads, and no other of its leaves")
        unread -= indices
        numbers = sorted(read_subset(entry["tensors"], len(network.tensors)))
        if any(number not in free for number in numbers):
            entry["tensors"].reject("a tensor is in two leaves")
        tensors = tuple(map(free.pop, numbers))
        touched = indices.union(*(tensor.indices for tensor in tensors))
        leaves.append(Leaf(indices, tensors, tuple(sorted(touched)), None, 0))
    if unread:
        field.reject(f"no leaf has index {min(unread)}")
    return leaves


def _with_frame(
    entry: Field, leaf: Leaf, network: TensorNetwork, holders: Mapping[int, int]
) -> Leaf:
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


def _kept(side: Field, leaves: Sequence[Leaf]) -> list[dict[int, int]]:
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


def _choice(pair: Field, leaves: Sequence[Leaf]) -> tuple[int, int]:
    leaf, vector = pair.items(2)
    number = leaf.integer(0, len(leaves) - 1)
    return number, vector.integer(1, leaves[number].vectors - 1)
