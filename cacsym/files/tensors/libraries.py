"""The objects of TensorLy, quimb and scikit-learn, read without importing those libraries."""

from collections.abc import Callable
from decimal import Context, Decimal
from itertools import chain
from typing import Any

from cacsym.errors import InputError
from cacsym.files.names import natural_order
from cacsym.files.places import Place
from cacsym.files.tensors.assembly import Written, assemble
from cacsym.files.tensors.boltzmann import boltzmann_machine
from cacsym.network.tensor_network import TensorNetwork


def from_library(source: object) -> TensorNetwork | None:
    """The network in one of these libraries' objects. None if the object is not theirs."""
    classes = [(cls.__module__.partition(".")[0], cls.__name__) for cls in type(source).__mro__]
    name = type(source).__name__
    for library, cls in classes:
        if cls in (readers := _READERS.get(library, {})):
            return readers[cls](source, Place(name))
    for library, _ in classes:
        if library in _READERS:
            known = ", ".join(_READERS[library])
            raise InputError(f"network: expected one of {library}'s {known}, found {name}")
    return None


def _modes(count: int) -> list[str]:
    return [f"v{mode}" for mode in range(count)]


def _cp(tensor: Any, place: Place) -> TensorNetwork:
    modes = _modes(len(tensor.factors))
    tensors = [Written([v, "r"], factor) for v, factor in zip(modes, tensor.factors, strict=True)]
    if tensor.weights is not None:
        tensors.append(Written(["r"], tensor.weights, "weights"))
    return assemble(tensors, modes, {}, place)


def _tucker(tensor: Any, place: Place) -> TensorNetwork:
    factors = [Written([f"v{n}", f"r{n}"], factor) for n, factor in enumerate(tensor.factors)]
    core = Written([factor.indices[1] for factor in factors], tensor.core, "core")
    return assemble([core, *factors], _modes(len(factors)), {}, place)


def _train(tensor: Any, place: Place, closed: bool = False) -> TensorNetwork:
    count = len(tensor.factors)
    bonds = [f"r{n}" for n in (*range(count), 0 if closed else count)]
    cores = [Written([bonds[n], f"v{n}", bonds[n + 1]], tensor.factors[n]) for n in range(count)]
    return assemble(cores, _modes(count), {}, place)


def _quimb(network: Any, place: Place) -> TensorNetwork:
    """Its variables are the outer indices: first site by site, then the others by their numbers."""
    tensors = [Written(list(map(str, tensor.inds)), tensor.data) for tensor in network.tensors]
    if network.exponent:  # quimb keeps a factor 10^exponent beside the tensors
        factor = Context(prec=17, traps=[]).power(10, Decimal(float(network.exponent)))
        tensors.append(Written([], factor, "scale"))
    outer = dict.fromkeys(network.outer_inds())
    kinds = (getattr(network, name, ()) for name in ("site_inds", "upper_inds", "lower_inds"))
    at_sites = chain.from_iterable(zip(*filter(None, kinds), strict=True))
    sites = dict.fromkeys(index for index in at_sites if index in outer)
    others = [str(index) for index in outer if index not in sites]
    order = natural_order(others) or range(len(others))
    return assemble(tensors, [*sites, *(others[i] for i in order)], {}, place)


def _bernoulli_rbm(machine: Any, place: Place) -> TensorNetwork:
    if not hasattr(machine, "components_"):
        raise InputError(f"{place}: the machine has no parameters yet; call its fit first")
    biases = machine.intercept_visible_, machine.intercept_hidden_
    return boltzmann_machine(weights=[machine.components_.T], biases=biases)


_READERS: dict[str, dict[str, Callable[[Any, Place], TensorNetwork]]] = {
    "tensorly": {
        "CPTensor": _cp,
        "TuckerTensor": _tucker,
        "TTTensor": _train,
        "TRTensor": lambda tensor, place: _train(tensor, place, closed=True),
    },
    "quimb": {"TensorNetwork": _quimb},
    "sklearn": {"BernoulliRBM": _bernoulli_rbm},
}
