"""Certificates of kind `precision`: the width bound on a grid of weights."""

from fractions import Fraction

from cacsym.check.capacity import needs, width_bound
from cacsym.check.chain import Conclusion
from cacsym.check.numbers import Product, require_number
from cacsym.check.problem import read_problem
from cacsym.check.reading import Field

MAX_BITS = 2**20


def check(certificate: Field) -> Conclusion:
    problem = read_problem(certificate, "against_depth", "bits", "loss")
    parameters = certificate["parameters"]
    if problem.weights is not None:
        parameters["weights_sha256"].reject("a claim about a grid has no given weights")
    bits, loss = parameters["bits"].integer(1), parameters["loss"].rational()
    parameters["bits"].limit(bits, MAX_BITS, "bits")
    if not 0 < loss < 1:
        parameters["loss"].expected("a rational strictly between 0 and 1")
    certificate["evidence"].only("lower")
    depth, lower = width_bound(certificate, problem)

    convolutions = problem.nodes[-1].convolutions
    width = lower.rank.times(Product.of(1 - loss))
    fraction = Product.of(convolutions / loss).times(Product([(2, -bits)]))
    vacuous = convolutions >= loss * 2**bits
    claim = certificate["claim"].only("for", "width_at_least", "except_fraction", "vacuous", "rows")
    claim["for"].equals("grid")
    require_number(claim["width_at_least"], width)
    require_number(claim["except_fraction"], fraction)
    claim["vacuous"].equals(vacuous)

    enough = (convolutions // loss).bit_length()
    about = "" if vacuous else f" (below {_round_up(convolutions / loss / 2**bits)})"
    remark = f" This is vacuous: the fraction is below 1 only from {enough} bits on."
    generic = ("lebesgue_mpoly_zero_set", "generic_rank")
    return Conclusion(
        f"On any grid of 2^{bits} values for each weight, for all but a fraction {fraction}{about} "
        f"of the weights, {needs(depth, f'at least {width}', problem)}.{remark if vacuous else ''}",
        [*(name for name in lower.lemmas if name not in generic), "mean_corank", "grid_width"],
        {**lower.values, "D": convolutions, "bits": bits, "width": width, "fraction": fraction},
    )


def _round_up(fraction: Fraction) -> str:
    """A short decimal that is strictly above a fraction between 0 and 1."""
    places = next((n for n in range(1, 99) if fraction * 10**n >= 1), 99)
    return f"{int(fraction * 10**places) + 1}e-{places}"
