"""A tensor network's exact value, along a contraction plan whose cost is known beforehand."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod
from typing import Any

from cacsym.engine.plan import ContractionPlan, plan_contraction
from cacsym.errors import LimitError
from cacsym.network.matrices import RationalMatrix
from cacsym.network.tensor_network import TensorNetwork, require_room_for_zeros

MAX_ENTRIES = 2**24
MAX_BITS = 2**32
_STEPS_FOR_A_CALL = 64


def contracted(network: TensorNetwork, vectors: Sequence[RationalMatrix], most_steps: int) -> Any:
    """The network's value on one vector for each variable, as FLINT's rational number.

    A variable's index keeps only the values at which its vector is not 0. So a unit vector fixes
    its index, and one state of a restricted Boltzmann machine costs one product for each coupling.
    """
    import numpy
    from flint import fmpq, fmpz

    require_room_for_zeros(network, "evaluating a tensor network", "give it as a circuit")
    kept: dict[int, list[int]] = {}
    unread = defaultdict(list)
    for index, vector in zip(network.variables, vectors, strict=True):
        values = kept.get(index, range(network.sizes[index]))
        [given] = vector.integer_rows()
        kept[index] = [value for value in values if given[value]]
        unread[index].append(vector)
    if not all(kept.values()):
        return fmpq(0)
    operands: list[tuple[RationalMatrix, tuple[int, ...]]] = []
    for matrix, (_, indices) in zip(network.tensor_weights, network.tensors, strict=True):
        operands.append((matrix, indices))
        operands += [(vector, (index,)) for index in indices for vector in unread.pop(index, ())]
    sizes = [len(kept[i]) if i in kept else size for i, size in enumerate(network.sizes)]
    plan = plan_contraction([indices for _, indices in operands], (), sizes)
    _check_cost(plan, [matrix for matrix, _ in operands], most_steps)

    def entries(matrix: RationalMatrix, indices: tuple[int, ...]) -> Any:
        array = numpy.array([fmpz(x) for row in matrix.integer_rows() for x in row], object)
        axes = [index for index in indices if network.sizes[index] > 1]
        array = array.reshape([network.sizes[index] for index in axes])
        for axis, index in enumerate(axes):
            if index in kept:
                array = array.take(kept[index], axis)
        return array

    [value] = plan.run([entries(*operand) for operand in operands])
    denominators = Counter(matrix.denominator for matrix, _ in operands)
    return fmpq(value, prod(fmpz(base) ** count for base, count in denominators.items()))


def product_steps(first_bits: int, second_bits: int) -> int:
    """The products of 64-bit words in one product of long numbers. GMP is subquadratic."""
    short, long = sorted((1 + first_bits // 64, 1 + second_bits // 64))
    return long * min(short, 256)


def _check_cost(plan: ContractionPlan, matrices: Sequence[RationalMatrix], most_steps: int) -> None:
    """Follow the plan with each tensor's length in bits in place of the tensor."""
    if plan.largest > MAX_ENTRIES:
        raise LimitError(
            f"the contraction needs a tensor of about 2^{plan.largest.bit_length() - 1} entries, "
            f"past the limit of {MAX_ENTRIES:,}; use smaller sizes, or inputs with more zeros"
        )
    bits = [
        max(
            matrix.denominator, sum(abs(x) for row in matrix.sparse_rows() for _, x in row)
        ).bit_length()
        for matrix in matrices
    ]
    steps = 0
    for step in plan.steps:
        each = _STEPS_FOR_A_CALL + product_steps(bits[step.left], bits[step.right])
        steps += plan.entries(step.result + step.summed) * each
        bits.append(bits[step.left] + bits[step.right])
        if steps > most_steps or bits[-1] * plan.entries(step.result) > MAX_BITS:
            raise LimitError(
                f"evaluating exactly passes the limit of {most_steps:,} steps, or of {MAX_BITS:,} "
                "bits in a tensor; use smaller sizes, or round the weights and inputs"
            )
