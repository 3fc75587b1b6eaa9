"""Enclosing a matricization's singular values, and the least error at each rank.

Let W have the first i vectors of the basis as its columns. Then singular value i of C is at least
the least of |C x| / |x| over their span, and C W W^T is a matrix of rank at most i.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import TYPE_CHECKING

from cacsym.check.arguments.spectrum import eigenvalues
from cacsym.check.arguments.spectrum.compression import COMPRESSION, compression
from cacsym.check.arguments.spectrum.evidence import Compression
from cacsym.check.core.facts import Fact
from cacsym.check.core.spectra import Errors, Interval, Spectrum
from cacsym.check.engine.rounding import at_least_zero, root, rounded_down, rounded_up, scaled
from cacsym.check.network.tensors import TensorNetwork
from cacsym.check.precision import working_precision

if TYPE_CHECKING:
    from flint import arb, fmpz


_BITS = 192


def singular_values(
    network: TensorNetwork, evidence: Compression, valid: Fact
) -> tuple[Spectrum, Fact]:
    """Enclosures of one singular value for each row of the basis, and the fact that states them."""
    from flint import arb

    entries, lost, norm = compression(network, evidence)
    shape = {"rows": len(evidence.rows.kept), "columns": len(evidence.columns.kept)}
    with working_precision(_BITS):
        matrix, unit = (
            eigenvalues.fixed_point(entries, shape["rows"]),
            2**eigenvalues.FIXED_POINT_BITS,
        )
        basis, images = eigenvalues.gram_matrices(matrix.numerators, evidence.basis)
        quotients = zip(
            eigenvalues.least_eigenvalues(images),
            eigenvalues.greatest_eigenvalues(basis),
            strict=True,
        )
        lows = [
            at_least_zero((low / high).sqrt() / unit - matrix.rounding) if low > 0 else arb(0)
            for low, high in quotients
        ]
        tails = [*accumulate((low * low for low in reversed(lows)), initial=arb(0))][::-1]
        residuals = _residuals(matrix.squares, basis, images, evidence.denominator)
        squares = [lost + (root(each) / unit + matrix.rounding) ** 2 for each in residuals]
        most = list(accumulate(squares, lambda x, y: x.min(y).upper(), initial=arb(1)))
        errors = [Interval(Fraction(1), Fraction(1))] + [
            Interval(rounded_down(at_least_zero(tail).sqrt()), _at_most(square))
            for tail, square in zip(tails[1:], most[1:], strict=True)
        ]
        # The squared error at rank i is the square of value i, and all the later squares.
        highs = accumulate((_at_most(most[i] - tails[i + 1]) for i in range(len(lows))), min)
        relative = tuple(map(Interval, map(rounded_down, lows), highs))
        spectrum = Spectrum(relative, tuple(errors), *scaled(norm))
    premises = valid, COMPRESSION, Fact("singular_values_from_basis")
    blanks = {"count": len(lows), **shape}
    return spectrum, Fact("spectrum_at_weights", *premises, found=Errors(spectrum), **blanks)


def _residuals(
    squares: fmpz,
    basis: Sequence[Sequence[fmpz]],
    images: Sequence[Sequence[fmpz]],
    denominator: int,
) -> list[arb]:
    """|C - C W W^T|^2 = |C|^2 - 2 tr(H) + tr(H S), with S = W^T W and H = (C W)^T C W, for each i.

    The integers are exact, so that nothing cancels in the balls.
    """
    from flint import arb

    square, residuals = denominator**2, []
    total = squares * square**2
    for i, (ours, theirs) in enumerate(zip(basis, images, strict=True)):
        total += theirs[i] * (ours[i] - 2 * square) + 2 * sum(map(mul, ours[:i], theirs))
        residuals.append(arb(total) / square**2)
    return residuals


def _at_most(square: arb) -> Fraction:
    """A bound on a number that is at most 1, from one on its square."""
    return min(Fraction(1), rounded_up(root(square)))
