"""A network with no negative weight as a distribution in floats, and its marginals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf, log, prod
from typing import NamedTuple

import numpy as np

from cacsym.engine.elimination import plan_elimination, plan_narrow
from cacsym.engine.floats import Array, reciprocals, unfolded
from cacsym.engine.mass_prices import contraction_price, distribution_allowance, elementary_price
from cacsym.engine.masses import Mass, PlanSweep, contract, multiply
from cacsym.engine.plan import ContractionPlan, Indices, Join, Planner, plan_contraction
from cacsym.engine.scaling import Wide, levelled
from cacsym.engine.trees import as_tree
from cacsym.engine.upwards import centred, plan_upwards
from cacsym.errors import InputError, LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros

#: Up to this many states, a distribution is written out.
MOST_STATES = 2**20
#: Weights that lie further apart at one index are levelled first, unless they are too many.
_SPREAD_BITS, _MOST_WEIGHTS_TO_LEVEL = 256, 2**24
_MOST_TENSORS_TO_SEARCH = 400


class MarginalPlan(NamedTuple):
    """The contraction that leaves some variables, with what the checker spends on their entropy."""

    variables: tuple[int, ...]
    plan: ContractionPlan
    axes: Indices  #: one for each variable
    ties: list[Indices]  #: unit matrices, for the variables that repeat an index
    price: float


class Distribution:
    """A network without negative weights, in floats, with a plan for its sum.

    Making one refuses a sum of 0, and a network whose sum the checker cannot afford.
    """

    def __init__(self, network: TensorNetwork, name: str = "the network") -> None:
        self.network, self.tree = network, as_tree(network)
        self.tensors = _tensors(network)
        #: Whether some weights are so small beside others that floats may lose what matters.
        self.is_spread = _is_spread(network, self.tensors)
        if self.is_spread and sum(map(prod, network.shapes)) <= _MOST_WEIGHTS_TO_LEVEL:
            self.tensors = list(map(_stored_like, self.tensors, levelled(network)))
        #: The tensors, and then a vector of ones for each variable.
        self.operands = self.tensors + [
            Mass(np.ones(network.sizes[index]), (index,)) for index in network.variables
        ]
        inputs = [operand.indices for operand in self.operands]
        if self.tree:
            self.plan = plan_upwards(Planner(inputs, (), network.sizes), network, self.tree)
        else:
            self.plan = plan_narrow(inputs, (), network.sizes)
        self.price = contraction_price(self.plan, self.tensors)
        if 4 * self.price > distribution_allowance(network):
            raise LimitError(
                f"the sum of {name} is past the checker's limit on work or on the size of a "
                "tensor; use a narrower network"
            )
        #: Of the floats, which stand for a multiple of the network.
        self.log_total = contract(self.plan, self.operands).log_total
        if self.log_total == -inf:
            self._refuse_zero(name)

    def _refuse_zero(self, name: str) -> None:
        """Raise the error for a sum that floats find to be 0, naming a tensor at which it vanishes.

        This contracts 1 for each weight that is not 0. If that gives more than 0, floats
        underflowed.
        """
        network = self.network
        supports = _tensors(network, support=True) + self.operands[len(self.tensors) :]
        zero = f"the sum of {name} is 0, so it is no distribution"

        def load(number: int) -> tuple[Mass, int]:
            if supports[number].log_total == -inf:
                raise InputError(f"{zero}: {network.describe(number)} is 0")
            return supports[number], number

        def join(step: Join, left: tuple[Mass, int], right: tuple[Mass, int]) -> tuple[Mass, int]:
            product, number = multiply(left[0], right[0], step.result), min(left[1], right[1])
            if product.log_total == -inf:
                place = network.describe(number if number < len(self.tensors) else 0)
                raise InputError(f"{zero}: {place} times the tensors next to it is 0")
            return Mass(np.asarray(np.sign(product.array)), product.indices), number

        if self.plan.fold(load, join)[0].arranged(()):
            raise LimitError(
                f"the weights of {name} lie too far apart for the floats that search for a proof; "
                "scale its channels to sums near 1"
            )
        raise InputError(f"{zero}: {network.describe(0)} is 0 on its diagonal")

    def sweep(self) -> PlanSweep:
        """The sum, in which the vector of variable v is free, as operand `len(tensors) + v`."""
        return PlanSweep(self.plan, self.operands, range(len(self.tensors), len(self.operands)))

    def vector(self, variable: int, values: Array) -> Mass:
        return Mass(values, (self.network.variables[variable],))

    def along(self, variable: int, environment: Mass) -> Array:
        """The environment of a variable's vector, as one number for each state, up to scale."""
        return environment.arranged([self.network.variables[variable]])

    def marginals(self, sweep: PlanSweep) -> list[Array]:
        """Each variable's distribution, with the vectors that the sweep has."""
        first = len(self.tensors)
        return [
            normalized(self.along(variable, rest) * sweep.sent[first + variable].array)
            for variable, rest in enumerate(sweep.environments())
        ]

    @cached_property
    def profiles(self) -> list[Array]:
        """For each variable, the joint distribution of its state and of the channels next to it."""
        network, joints = self.network, dict[int, Mass]()
        holders = {number for index in network.variables for number in network.holders[index]}
        dense = {number for number in holders if not self.tensors[number].is_sparse}

        def note(number: int, rest: Mass) -> None:
            joints[number] = multiply(self.tensors[number], rest, self.tensors[number].indices)

        def profile(index: int) -> Array:
            near = [
                normalized(joint.arranged([index, other]))
                for joint in (joints[n] for n in network.holders[index] if n in dense)
                for other in joint.indices
                if other != index
            ]
            return normalized(np.hstack(near)) if near else np.ones((network.sizes[index], 1))

        if dense:
            PlanSweep(self.plan, self.operands, dense).visit(note)
        profiles = list(map(profile, network.variables))
        if len(dense) < len(holders) or len(set(network.variables)) < network.inputs:
            for variable, alone in enumerate(self.marginals(self.sweep())):
                index = network.variables[variable]
                if not dense.issuperset(network.holders[index]) or index in self._repeated:
                    profiles[variable] = np.diag(alone)[:, :256]
        return profiles

    @cached_property
    def _repeated(self) -> set[int]:
        indices, counts = np.unique(self.network.variables, return_counts=True)
        return set(indices[counts > 1].tolist())

    def plan_whole(self) -> MarginalPlan | None:
        """The plan to write the distribution out. None if it has more than `MOST_STATES`."""
        sizes = self.network.input_sizes
        if sum(map(log, sizes)) > log(MOST_STATES + 0.5):
            return None
        return self.plan_marginal(variable for variable, size in enumerate(sizes) if size > 1)

    def plan_marginal(self, variables: Iterable[int]) -> MarginalPlan:
        network, chosen = self.network, tuple(sorted(variables))
        sizes, axes, ties = list(network.sizes), list[int](), list[Indices]()
        for index in (network.variables[variable] for variable in chosen):
            if index in axes:
                ties.append((index, len(sizes)))
                sizes.append(sizes[index])
            axes.append(len(sizes) - 1 if index in axes else index)
        problem = [*(tensor.indices for tensor in self.tensors), *ties], tuple(axes), sizes
        plans = []
        if self.tree:
            tree = centred(network, self.tree, (network.variables[v] for v in chosen))
            plans.append(plan_upwards(Planner(*problem), network, tree))
        if len(network.tensors) <= _MOST_TENSORS_TO_SEARCH or not plans:
            plans += [plan_elimination(*problem), plan_contraction(*problem)]
        plan = min(plans, key=lambda plan: contraction_price(plan, self.tensors))
        price = contraction_price(plan, self.tensors) + 2 * elementary_price(plan.entries(axes))
        return MarginalPlan(chosen, plan, tuple(axes), ties, price)

    def marginal(self, planned: MarginalPlan) -> Array:
        """The joint distribution, with an axis for each variable."""
        ties = [Mass(np.eye(self.network.sizes[tie[0]]), tie) for tie in planned.ties]
        return normalized(contract(planned.plan, self.tensors + ties).arranged(planned.axes))


def normalized(array: Array) -> Array:
    """Over its sum, unless that is 0."""
    result: Array = array / (array.sum() or 1)
    return result


def entropy(probabilities: Array) -> float:
    positive = probabilities[probabilities > 0]
    return float(-positive @ np.log(positive))


def information(joint: Array, rows: Sequence[int], whole: float | None = None) -> float:
    """Between these axes and the others, in nats. `whole` is the joint's entropy, if known."""
    matrix = unfolded(joint, rows)
    whole = entropy(joint) if whole is None else whole
    return entropy(matrix.sum(0)) + entropy(matrix.sum(1)) - whole


def ratios(wanted: Array, present: Array, most: float = 30.0) -> Array:
    """log(wanted / present) for two distributions, within ±`most`. It is 0 where both are 0."""
    with np.errstate(divide="ignore", over="ignore"):
        logarithms = np.log(wanted * reciprocals(present.clip(1e-300))).clip(-most, most)
    return np.where((wanted > 0) | (present > 0), logarithms, 0.0)


def _tensors(network: TensorNetwork, support: bool = False) -> list[Mass]:
    """A positive multiple of each tensor, or with `support` 1 for each weight that is not 0."""
    arrays = [
        _floats(network, matrix, shape, support)
        for matrix, shape in zip(network.weights or (), network.shapes, strict=True)
    ]
    tensors = [Mass(arrays[array], indices) for array, indices in network.tensors]
    return [
        Mass(each.dense, each.indices) if len(set(each.indices)) < 2 else each for each in tensors
    ]


def _is_spread(network: TensorNetwork, tensors: Sequence[Mass]) -> bool:
    """Whether some weights are so small beside others in their tensor that products may underflow.

    Small weights multiply where tensors meet, so the more meet, the less each may spread.
    """
    for tensor, matrix in zip(tensors, network.tensor_weights, strict=True):
        meeting = max([4, *(len(network.holders[index]) for index in tensor.indices)])
        large = (tensor.array >= 2.0 ** -(_SPREAD_BITS / meeting)).sum()
        if large < matrix.nonzero_count:
            return True
    return False


def _stored_like(tensor: Mass, array: Array) -> Mass:
    return tensor._replace(array=type(tensor.array)(array) if tensor.is_sparse else array)


def _floats(
    network: TensorNetwork, matrix: RationalMatrix, shape: Sequence[int], support: bool
) -> Array:
    def scaled(matrix: RationalMatrix, shape: Sequence[int]) -> Array:
        wide = Wide.given(matrix, shape)
        return np.asarray(np.sign(wide.mantissas) if support else wide.over(wide.exponents.max()))

    if not matrix.is_mostly_zero:
        return scaled(matrix, shape)
    if len(shape) != 2:
        require_room_for_zeros(network, "a claim about a distribution", "use a smaller network")
        return scaled(matrix, shape)
    from scipy.sparse import csr_array

    rows, columns, values = matrix.nonzeros()
    entries = scaled(values, [-1]) if len(rows) else np.zeros(0)
    sparse: Array = csr_array((entries, (rows, columns)), shape=tuple(shape))
    return sparse
