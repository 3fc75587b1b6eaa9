"""On a finite grid of weights, a nonzero minor loses much of its rank at few points."""

from fractions import Fraction
from typing import NamedTuple

from cacsym.check.arguments.width.rule import TENSORS_FROM_NET_EQI, Depth
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.products import Product
from cacsym.check.network.circuits import Circuit


class Grid(NamedTuple):
    """Each weight takes 2^bits values, and a share `loss` of the width is given up."""

    bits: int
    loss: Fraction


class GridWidth(NamedTuple):
    width: AtLeast
    exceptions: Product  #: a bound on the fraction of the grid where the width may be smaller
    vacuous: bool  #: whether that is 1 or more


def grid_width(
    circuit: Circuit, depth: Depth, grid: Grid, at_witness: AtLeast, low_rank: Fact
) -> GridWidth:
    """A minor of size R has degree R times the number of convolutions. Markov does the rest."""
    degree, (bits, loss) = circuit.nodes[-1].convolutions, grid
    mean_corank = Fact("mean_corank", at_witness, bound=at_witness.bound, D=degree, bits=bits)
    exceptions = Product.of(degree / loss).times(Product([(2, -bits)]))
    width = AtLeast(
        "grid_width",
        *(mean_corank, TENSORS_FROM_NET_EQI, low_rank),
        bound=at_witness.bound.times(Product.of(1 - loss)),
        fraction=exceptions,
        y=circuit.y,
        **depth.blanks,
    )
    return GridWidth(width, exceptions, degree >= loss * 2**bits)
