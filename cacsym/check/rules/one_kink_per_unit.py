"""One hidden ReLU layer under a linear top needs a unit for each kink."""

from cacsym.check.arithmetic.products import Product
from cacsym.check.rules.piece_count import Pieces
from cacsym.check.values.facts import AtLeast, Fact

ONE_KINK_PER_UNIT = Fact("one_kink_per_unit")


def one_kink_per_unit(pieces: Pieces, y: int) -> AtLeast:
    kinks = pieces.number - 1
    premises = pieces.fact, ONE_KINK_PER_UNIT
    return AtLeast("width_from_pieces", *premises, bound=Product.of(kinks), y=y, kinks=kinks)
