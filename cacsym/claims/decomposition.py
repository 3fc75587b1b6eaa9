"""A user's own decomposition, as the upper bound of `certify`."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from cacsym.bounds.bound import Bound
from cacsym.bounds.cp.terms import ProductSum
from cacsym.certificate.evidence import Upper
from cacsym.check import limits
from cacsym.errors import InputError, LimitError, NoProofError
from cacsym.files.factors import read_factors
from cacsym.network import Network, TensorNetwork
from cacsym.network.exponentials import is_exponential
from cacsym.network.tensor_network import as_tensor_network, require_room_for_zeros

_WAY_ROUND = "cacsym distance bounds the difference between two networks instead"
_ROUNDED = "; floats are read exactly, so write a third as 1/3, in a JSON file"


def read_decomposition(subject: Network | TensorNetwork, source: object, depth: int) -> ProductSum:
    """The factors, if they have the right shapes and can be checked within the limits."""
    if subject.weights is None:
        raise InputError("a decomposition is that of one tensor, so the network needs weights")
    if is_exponential(subject.weights):
        raise InputError("the weights are exact exponentials, and a decomposition needs rationals")
    if depth != 1:
        raise InputError("a decomposition is a shallow network; leave against-depth out")
    require_room_for_zeros(subject, "a decomposition", _WAY_ROUND)
    network = as_tensor_network(subject)
    names = [network.index_names[index] for index in network.variables if network.index_names]
    terms = ProductSum(network, read_factors(source, network.input_sizes, names))
    if terms.width > limits.MAX_WIDTH:
        raise LimitError(f"the limit is {limits.MAX_WIDTH:,} terms, found {terms.width:,}")
    terms.require_affordable(
        f"comparing these {terms.width:,} terms exactly is past the limit on work; {_WAY_ROUND}"
    )
    return terms


def users_bound(terms: ProductSum) -> Bound[Upper]:
    """Raise `NoProofError`, with an entry, unless the terms add up to the tensor."""
    if (difference := terms.difference()) is not None:
        entry, ours, theirs = difference
        is_close = 10**4 * abs(ours - theirs) < 1 + abs(ours)
        raise NoProofError(
            f"the decomposition is not equal to the network: at the entry {list(entry)} it has "
            f"{_spelled(theirs, ours)}, and the network has {_spelled(ours, theirs)}"
            + _ROUNDED
            * is_close
        )
    if not terms.is_equal():
        raise NoProofError("the decomposition is not equal to the network")
    return terms.bound()


def _spelled(value: Fraction, other: Fraction) -> str:
    """Exactly if that is short, and else with enough digits to tell it from the other."""
    if max(abs(value.numerator), value.denominator) < 10**12:
        return str(value)
    digits = 12
    while digits < 96 and _rounded(value, digits) == _rounded(other, digits):
        digits *= 2
    return f"about {_rounded(value, digits)}"


def _rounded(value: Fraction, digits: int) -> Decimal:
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(value.numerator, value.denominator)
