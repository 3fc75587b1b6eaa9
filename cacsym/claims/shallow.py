"""`flatten`: a shallow network that equals a given one, or is proved to be close to it."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import ceil, log2
from typing import TYPE_CHECKING

from cacsym.certificate import Certificate
from cacsym.claims.distance import distance
from cacsym.claims.narrowest import narrowest
from cacsym.claims.relative import read_epsilon
from cacsym.engine.trees import as_tree
from cacsym.errors import InputError, LimitError, NoProofError
from cacsym.files.load import as_any_network
from cacsym.files.numbers import to_integer
from cacsym.meter import Meter
from cacsym.network import Network
from cacsym.network.partition import Partition
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network
from cacsym.powers import Powers

if TYPE_CHECKING:
    from cacsym.bounds.cp.fit import Fitter
    from cacsym.engine.scaling import Balanced

DEFAULT_STEPS = 10_000_000


def flatten(
    network: Network | TensorNetwork, *, epsilon: object = None, budget: int | None = None
) -> Network:
    """An unshared shallow network with the same outputs, its inputs in the variables' order.

    For one output, it is as narrow as `certify` shows to be enough, or narrower. With `epsilon`,
    the result is a narrow network with output y alone, and is proved to be within that relative
    error. `budget` is then the number of steps for fitting it; `NoProofError` has the best error if
    they run out.

    >>> from cacsym import load_network
    >>> network = load_network("2,3,2,2", weights=range(34))
    >>> flatten(network).shape.shape, flatten(network, epsilon="1/10").shape.shape
    (Shape(rows=2, columns=4), Shape(rows=1, columns=1))
    """
    if epsilon is not None:
        return flatten_within(network, epsilon, budget)[0]
    if budget is not None:
        raise InputError("--budget is for a fit, so it goes with --epsilon")
    return narrowest(as_any_network(network))


def flatten_within(
    network: Network | TensorNetwork, epsilon: object, budget: int | None
) -> tuple[Network, Certificate]:
    """The shallow network, and the certificate of its distance."""
    error = read_epsilon(network := as_any_network(network), epsilon)
    steps = DEFAULT_STEPS if budget is None else to_integer(budget, "budget", least=1)
    if as_tree(general := as_tensor_network(network)) is None:
        raise InputError(
            "flatten fits only trees, and this network has a cycle; "
            "certify --epsilon still bounds the width from below"
        )
    fitter = _fitter(general, error, steps)
    needed = Powers.of(1) if fitter.succeeded else _needed_by_purity(fitter.network, error)
    if fitter.can_reach(needed):
        fitter.run()
    shallow = fitter.shallow()
    certificate = distance(network, shallow)
    if (most := certificate.claim.distance_at_most) > error:
        if fitter.budget.left < 0:
            cause = f"the budget of {steps:,} steps ran out"
        else:
            cause = f"the fit stops at width {fitter.widest}, or where floats resolve no more"
        if not fitter.can_reach(needed):
            cause = (
                f"the fit stops at width {fitter.widest}, and this network seems to need {needed} "
                "or more, which certify --epsilon can prove"
            )
        raise NoProofError(
            f"no shallow network within {error} was found: {cause}. The best error proved is "
            f"{float(most):.9g}, at width {fitter.best.width}"
        )
    return shallow, certificate


def narrow_if_found(
    network: Network | TensorNetwork, epsilon: Fraction, least: Powers
) -> Network | None:
    """A shallow network that floats find to be within epsilon, with half the usual budget."""
    from cacsym.bounds.cp.fit import MAX_WIDTH

    if least > MAX_WIDTH or as_tree(general := as_tensor_network(network)) is None:
        return None
    with suppress(LimitError):
        fitter = _fitter(general, epsilon, DEFAULT_STEPS // 2)
        if fitter.can_reach(least):
            fitter.run(int(least))
        if fitter.succeeded:
            return fitter.shallow()
    return None


def _needed_by_purity(floats: Balanced, epsilon: Fraction) -> Powers:
    """A lower bound on the width, by floats. It takes far less time than a fit in vain."""
    from cacsym.bounds.spectrum.within import Within

    within = Within(floats.network, epsilon)
    return within.rank_by_purity(within.log2_inverse_purity(Partition("even")))


def _fitter(network: TensorNetwork, epsilon: Fraction, steps: int) -> Fitter:
    """A fitter for a tree. This refuses at once if the checker could not afford even width 1."""
    from cacsym.bounds.cp.fit import Fitter
    from cacsym.bounds.cp.terms import shallow_shapes
    from cacsym.claims.distance_arithmetic import require_measurable
    from cacsym.compute.gauge import in_floats

    # The squared distance is a difference of terms that are about 1 / epsilon^2 times as large.
    cancelled = 2 * ceil(log2(epsilon.denominator) - log2(epsilon.numerator))
    prices = require_measurable(network, shallow_shapes(network, 1), cancelled)
    return Fitter(in_floats(network), float(epsilon), Meter(steps), prices)
