"""The table of arguments about exact ranks and widths: what each gives, and what it applies to.

A new argument is a file with one function, and a line here. The functions load when they are
first needed, so a job imports only the libraries that its own arguments use.

| Role | The function takes | And gives |
|---|---|---|
| `cut` | A `Matricization` | A `Bound` on its rank from above, or None |
| `lower` | A `Matricization`, and the rank to beat | `Bound`s on its rank from below, one by one |
| `final` | The same | The same. It is tried only on the partitions that a search ends with |
| `upper` | A `Matricization` | `Bound`s from above that cost more than a `cut`. No search asks |
| `width` | A network, and its best lower `Bound` | `Bound`s on the shallow width from above |
| `stronger` | A `Gap` | `Bound`s on the shallow width from below, with no partition |
| `narrower` | A `Gap` | `Bound`s from above that take a search. They are tried once, at the end |
| `partitions` | A `Contest` | Nothing: it enters the partitions that are worth trying |
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any, Literal, NamedTuple

from cacsym.network import Network, TensorNetwork
from cacsym.network.exponentials import is_exponential

Role = Literal["cut", "lower", "final", "upper", "width", "stronger", "narrower", "partitions"]
Weights = Literal["any", "given", "unshared generic", "generic", "exponential"]
_ANY = Network, TensorNetwork


class Argument(NamedTuple):
    role: Role
    function: str  #: its module within `bounds`, and its name
    networks: type | tuple[type, ...]
    weights: Weights
    #: It serves exponentials too, since it reads nothing of the weights but `residues` and zeros.
    modular: bool = False
    #: The formal checker covers every rule that it writes.
    formal: bool = False

    def run(self, *values: object) -> Any:
        module, _, name = self.function.partition(":")
        return getattr(import_module(f"cacsym.bounds.{module}"), name)(*values)

    def applies_to(self, network: Network | TensorNetwork) -> bool:
        if is_exponential(network.weights):
            serves = self.modular or self.weights == "exponential"
            return serves and isinstance(network, self.networks)
        generic = network.weights is None
        return isinstance(network, self.networks) and (
            self.weights in ("any", "generic" if generic else "given")
            or (self.weights == "unshared generic" and generic and not network.shared)
        )


_formal = partial(Argument, formal=True)

#: Those of one role are tried in this order, which has the cheapest first.
ARGUMENTS = (
    _formal("cut", "circuits.cut:cut_bound", Network, "any"),
    _formal("cut", "tensors.flow:cut_bound", TensorNetwork, "any", modular=True),
    Argument("cut", "tensors.net_inputs:rank_bound", TensorNetwork, "exponential"),
    _formal("lower", "circuits.witness:witness_bounds", Network, "generic"),
    _formal("lower", "circuits.positivity:positivity_bounds", Network, "given"),
    _formal("lower", "circuits.diagonal:diagonal_bounds", Network, "given"),
    _formal("lower", "blocks.bound:block_bounds", _ANY, "given", modular=True),
    _formal("lower", "circuits.minor:minor_bounds", Network, "any"),
    _formal("lower", "circuits.diagonal:lossless_bounds", Network, "given"),
    _formal("lower", "tensors.flow:flow_bounds", TensorNetwork, "unshared generic"),
    _formal("lower", "tensors.contraction:contraction_bounds", TensorNetwork, "any", modular=True),
    Argument("final", "purity.bound:purity_bounds", _ANY, "given"),
    _formal("upper", "live:cut_bounds", _ANY, "given"),
    _formal("width", "circuits.terms:width_bounds", Network, "any"),
    _formal("width", "tensors.terms:width_bounds", TensorNetwork, "any", modular=True),
    Argument("width", "tensors.net_inputs:width_bounds", TensorNetwork, "exponential"),
    _formal("width", "live:width_bounds", _ANY, "given"),
    Argument("stronger", "cp.dimension:dimension_bounds", _ANY, "generic"),
    _formal("stronger", "cp.koszul:koszul_bounds", _ANY, "any"),
    _formal("narrower", "cp.decomposition:decomposition_bounds", _ANY, "given"),
    _formal("partitions", "circuits.partitions:enter_partitions", Network, "any"),
    _formal(
        "partitions", "tensors.partitions:enter_partitions", TensorNetwork, "any", modular=True
    ),
    _formal("partitions", "blocks.bound:enter_partitions", _ANY, "given", modular=True),
)


def arguments(
    role: Role, network: Network | TensorNetwork, formal: bool
) -> Iterator[Callable[..., Any]]:
    """The functions of this role that apply to the network, in order. With `formal`, only those
    that the formal checker covers."""
    for argument in ARGUMENTS:
        if (
            argument.role == role
            and argument.applies_to(network)
            and (argument.formal or not formal)
        ):
            yield argument.run
