"""A compression as a certificate holds it."""

from cacsym.bounds.spectrum.compression import Compression
from cacsym.certificate.approximate import FramedLeaf, KeptLines, SpectrumEvidence
from cacsym.certificate.weights import GivenMatrix, in_full
from cacsym.engine.floats import Array, on_grid
from cacsym.network.matrices import RationalMatrix
from cacsym.network.partition import COLUMN, ROW

#: Frames and bases are rounded to multiples of 2 to minus this. Their rows have norms near 1 or
#: above, so that keeps all the digits of floats.
_FRAME_BITS = 60


def spectrum_evidence(found: Compression) -> SpectrumEvidence:
    sides = []
    for side, kept in zip((ROW, COLUMN), found.kept or (None, None), strict=True):
        leaves = [
            FramedLeaf(
                sorted(leaf.indices),
                sorted(leaf.tensors),
                None if frame is None else _stored(frame),
            )
            for leaf, frame in zip(found.leaves, found.frames, strict=True)
            if leaf.side == side
        ]
        lines = None if kept is None else list(map(_picks, kept.tolist()))
        sides.append(KeptLines(leaves, lines))
    return SpectrumEvidence(sides[0], sides[1], found.order, _stored(found.basis.vectors))


def _picks(line: list[int]) -> list[tuple[int, int]]:
    """A certificate lists only the leaves at which a line does not pick vector 0."""
    return [(leaf, vector) for leaf, vector in enumerate(line) if vector]


def _stored(matrix: Array) -> GivenMatrix:
    return in_full(RationalMatrix.from_floats(on_grid(matrix, _FRAME_BITS)))
