"""Equal functions have equal tensors, so a shallower network's width must reach the rank."""

from fractions import Fraction
from typing import Any, NamedTuple

from cacsym.check import limits
from cacsym.check.arguments.mixture.rule import mixture_bound
from cacsym.check.arguments.points.rule import LEBESGUE_MPOLY_ZERO_SET, scope_in_words
from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.core.refusals import Place
from cacsym.check.core.table import Rule
from cacsym.check.network.circuits import Circuit
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import TensorNetwork

MATRIX_RANK_LE_CP_RANK = Fact("matrix_rank_le_cp_rank")
TENSORS_FROM_NET_EQI = Fact("tensors_from_net_eqI")


class Depth(NamedTuple):
    """The depth of the network that is to compute the circuit's output."""

    value: int
    place: Place

    @property
    def block(self) -> int:
        """How many variables each unit of its last hidden layer reads."""
        return 1 << (self.value - 1)

    @property
    def blanks(self) -> dict[str, Any]:
        return {"rival": self, "depth": self.value, "layer": self.value - 1}

    def __str__(self) -> str:
        """A bound holds only against a network whose last pool joins consecutive blocks."""
        if self.value == 1:
            return "a shallow network"
        pools = f"pools consecutive variables, in blocks of {self.block},"
        return f"a network of depth {self.value} that {pools}"


class Widths(NamedTuple):
    """The width that a rank forces, and any corollaries."""

    least: AtLeast
    papers: AtLeast | None = None  #: the paper's own bound
    mixture: AtLeast | None = None  #: on the components of a mixture of product distributions


def read_depth(field: Field, about: object = None) -> Depth:
    return Depth(field.integer(1, limits.MAX_INPUTS.bit_length()), field)


def _read_shallow_depth(field: Field, about: object) -> Depth:
    return Depth(field.integer(1, 1), field)


def width_lower_bound(depth: Depth, about: Matricization[Circuit], rank: AtLeast) -> Widths:
    circuit, low_rank = about.network, rank_le_width(about, depth)
    premises = rank, TENSORS_FROM_NET_EQI, low_rank
    blanks = {"scope": scope_in_words(circuit), "y": circuit.y, **depth.blanks}
    least = AtLeast("width_lower_bound", *premises, bound=rank.bound, **blanks)
    mixture = mixture_bound(circuit, least) if depth.value == 1 else None
    return Widths(least, generalized_theorem_network_capacity(circuit, depth, low_rank), mixture)


def width_from_rank(depth: Depth, about: Matricization[TensorNetwork], rank: AtLeast) -> Widths:
    """The width that a shallow network needs, and any bound on a mixture."""
    premises = rank, MATRIX_RANK_LE_CP_RANK
    least = AtLeast(
        "width_from_rank", *premises, bound=rank.bound, scope=scope_in_words(about.network)
    )
    return Widths(least, mixture=mixture_bound(about.network, least))


def rank_le_width(about: Matricization[Circuit], depth: Depth) -> Fact:
    """A network of depth D has a small rank for each partition that keeps its blocks whole.

    At depth 1 each block is one variable, so any partition will do.
    """
    circuit, partition, block = about.network, about.partition, depth.block
    if depth.value > 1:
        if circuit.inputs.bit_count() != 1 or circuit.inputs < 2 * block:
            depth.place.reject(f"no network of that depth has {circuit.inputs} inputs")
        if partition.spelling != f"blocks:{block}":
            partition.place.reject(f'against depth {depth.value}, expected "blocks:{block}"')
    return Fact("rank_le_width", MATRIX_RANK_LE_CP_RANK, **depth.blanks)


def generalized_theorem_network_capacity(
    circuit: Circuit, depth: Depth, low_rank: Fact
) -> AtLeast | None:
    """The paper's Theorem 4: a network of depth D needs width min(M, r_0, ..., r_{D-1})^(N/2^D).

    None unless the claim is about almost all weights of a model deeper than D, and D > 1.
    """
    rs, d = circuit.rs, depth.value
    if rs is None or circuit.weights is not None or not 1 < d < len(rs) - 2:
        return None
    bound = Product([(min(rs[-d - 1 :]), circuit.inputs >> d)])
    premises = LEBESGUE_MPOLY_ZERO_SET, low_rank
    return AtLeast("generalized_theorem_network_capacity", *premises, bound=bound, **depth.blanks)


def approximate_width(rank: AtLeast, epsilon: Fraction) -> AtLeast:
    """`rank` bounds the rank of every matrix within epsilon of some matricization."""
    premises = rank, MATRIX_RANK_LE_CP_RANK
    return AtLeast("approximate_width", *premises, bound=rank.bound, epsilon=epsilon)


WIDTH_OF_CIRCUIT = Rule(read_depth, width_lower_bound)
WIDTH = Rule(_read_shallow_depth, width_from_rank)
