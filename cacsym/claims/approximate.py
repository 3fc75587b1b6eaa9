"""`rank` and `certify` with an epsilon: ranks and widths within a relative error of given weights.

Floats propose each bound. Where they have lost too many digits to be right, the checker refuses it,
and the claim becomes what the checker's own enclosures show for the same evidence.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from cacsym.bounds.matricization import DEFAULT_BUDGET, read_budget
from cacsym.bounds.search import good_partitions
from cacsym.bounds.spectrum.arrays import is_zero
from cacsym.bounds.spectrum.choice import best_bound
from cacsym.bounds.spectrum.compression import Compression
from cacsym.bounds.spectrum.within import Bound, Within
from cacsym.bounds.steps import COLUMN, ROW
from cacsym.certificate import Certificate, Document, Plan, seal
from cacsym.certificate import approximate as parts
from cacsym.certificate.circuits import RankClaim
from cacsym.certificate.weights import GivenMatrix, GivenWeights, store
from cacsym.errors import CacsymError, InputError, LimitError
from cacsym.files.numbers import to_integer, to_rational_as_printed
from cacsym.network import Network
from cacsym.network.floats import Array
from cacsym.network.matrices import RationalMatrix
from cacsym.network.partition import Partition, Rows
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers

MAX_EPSILON_DIGITS = 100
#: A frame's entries are rounded to multiples of 2 to minus this. Its rows are not short.
_FRAME_BITS = 60


def read_epsilon(
    network: Network | TensorNetwork, epsilon: object, features: object = None
) -> Fraction:
    """A float means what it prints as. The network must have weights, and no features."""
    value = to_rational_as_printed(epsilon, "epsilon")
    if max(abs(value.numerator), value.denominator) >= 10**MAX_EPSILON_DIGITS:
        raise LimitError(f"epsilon: past the limit of {MAX_EPSILON_DIGITS} digits; round it")
    if not 0 < value < 1:
        reason = "leave it out for an exact claim" if value <= 0 else "zero itself is within 1"
        raise InputError(
            f"epsilon: expected a relative error above 0 and below 1, found {value}; {reason}"
        )
    if network.weights is None:
        raise InputError(
            "a claim within an error is about given weights, and this network has none; "
            "give weights, or leave epsilon out for a claim about almost all weights"
        )
    if features is not None or network.features is not None:
        raise InputError(
            "a claim within an error is about the coefficients, whose norm is not that of "
            "a function of features; leave the features out to make it about the coefficients"
        )
    return value


def nonzero_tensor(network: Network | TensorNetwork) -> TensorNetwork:
    """The network in the general form, if an error can be relative to it."""
    if is_zero(general := as_tensor_network(network)):
        raise InputError("the tensor is zero at these weights, so no error is relative to it")
    return general


def plan_rank(
    network: Network | TensorNetwork,
    rows: Rows,
    epsilon: object,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
) -> Plan:
    error, partition = (
        read_epsilon(network, epsilon, features),
        Partition.parse(rows, network.inputs),
    )
    weights = store(network.weights)
    parameters = parts.ApproximateRankParameters.about(
        network, weights.digest, rows=partition, epsilon=error
    )
    return Plan(parameters, partial(_prove_rank, network, parameters, weights, read_budget(budget)))


def plan_capacity(
    network: Network | TensorNetwork,
    epsilon: object,
    against_depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    features: object = None,
) -> Plan:
    if to_integer(against_depth, "the depth to compare with", least=1) > 1:
        raise InputError(
            "a claim within an error is against shallow networks; for a deeper rival of depth D, "
            "bound the rank within that error for the rows blocks:K, with K = 2^(D - 1)"
        )
    error, weights = read_epsilon(network, epsilon, features), store(network.weights)
    parameters = parts.ApproximateCapacityParameters.about(network, weights.digest, epsilon=error)
    prove = partial(_prove_capacity, network, parameters, weights, read_budget(budget))
    return Plan(parameters, prove)


def _prove_rank(
    network: Network | TensorNetwork,
    parameters: parts.ApproximateRankParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    within = Within(nonzero_tensor(network), parameters.epsilon)
    bound, cut = within.bound(parameters.rows, budget), within.cut(parameters.rows)
    spectrum = _spectrum(bound.compression) if bound.compression else None

    def document(least: Powers, enough: int | None) -> Document:
        if enough is not None and enough < cut.cost:
            most, upper = Powers.of(enough), parts.ApproximateUpper("spectrum")
        else:
            most, upper = max(least, cut.cost), parts.ApproximateUpper("cut", cut.row_tensors)
        evidence = parts.ApproximateRankEvidence(
            lower=_lower(bound),
            upper=upper,
            spectrum=None if bound.by_purity and upper.rule == "cut" else spectrum,
            weights=weights.matrices or (),
        )
        claim = RankClaim("given-weights", least, most, exact=least == most)
        return parts.ApproximateRank(parameters, claim, evidence)

    return _confirmed(document, within, bound)


def _prove_capacity(
    network: Network | TensorNetwork,
    parameters: parts.ApproximateCapacityParameters,
    weights: GivenWeights,
    budget: int,
) -> Certificate:
    within = Within(nonzero_tensor(network), parameters.epsilon)
    suggested = good_partitions(network) if isinstance(network, Network) and not network.rs else []
    bound = best_bound(within, suggested, budget)
    evidence = parts.ApproximateCapacityEvidence(
        lower=_lower(bound),
        spectrum=None if bound.by_purity or not bound.compression else _spectrum(bound.compression),
        weights=weights.matrices or (),
    )

    def document(least: Powers, _: int | None) -> Document:
        claim = parts.ApproximateCapacityClaim(
            scope="given-weights", width_at_least=least, rows=bound.rows
        )
        return parts.ApproximateCapacity(parameters, claim, evidence)

    return _confirmed(document, within, bound)


def _confirmed(
    document: Callable[[Powers, int | None], Document], within: Within, bound: Bound
) -> Certificate:
    """`document` takes a rank that is needed, and one that suffices if the spectrum shows any."""
    try:
        return seal(
            document(bound.least, bound.compression.basis.most if bound.compression else None)
        )
    except LimitError:
        raise
    except CacsymError:
        spectrum, inverse_purity = seal(document(Powers(), None)).proof.errors
    errors = spectrum.errors if spectrum else ()
    enough = next((rank for rank, error in enumerate(errors) if error.high <= within.epsilon), None)
    if inverse_purity is None:
        least = Powers.of(sum(error.low > within.epsilon for error in errors))
    else:
        least = within.rank_by_purity(Powers(inverse_purity.powers.items()).log2())
    return seal(document(least, enough))


def _lower(bound: Bound) -> parts.ApproximateLower:
    return parts.ApproximateLower("purity" if bound.by_purity else "spectrum")


def _spectrum(found: Compression) -> parts.SpectrumEvidence:
    sides = []
    for side, kept in zip((ROW, COLUMN), found.kept, strict=True):
        leaves = [
            parts.FramedLeaf(
                sorted(leaf.indices),
                sorted(leaf.tensors),
                None if frame is None else _stored(frame),
            )
            for leaf, frame in zip(found.leaves, found.frames, strict=True)
            if leaf.side == side
        ]
        lines = None if kept is None else list(map(_pairs, kept.tolist()))
        sides.append(parts.KeptLines(leaves, lines))
    return parts.SpectrumEvidence(sides[0], sides[1], found.order, _stored(found.basis.vectors))


def _pairs(line: list[int]) -> list[tuple[int, int]]:
    return [(leaf, vector) for leaf, vector in enumerate(line) if vector]


def _stored(matrix: Array) -> GivenMatrix:
    rounded = np.ldexp(np.round(np.ldexp(matrix, _FRAME_BITS)), -_FRAME_BITS)
    [stored] = store([RationalMatrix.from_floats(rounded + 0.0)]).matrices or ()
    return stored
