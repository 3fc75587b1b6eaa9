"""A function, and a network that stays close to it."""

from collections.abc import Iterator

from cacsym.certificate import Approximation
from cacsym.feedforward.expression import POWERS, parse
from cacsym.kinds.numbers import rounded
from cacsym.report import feedforward, formulas
from cacsym.report.document import Block, Drawn, Figure, Formula, Section, WordedClaim
from cacsym.report.kinds import ARB
from cacsym.words import counted

#: A longer target is quoted and not typeset: it would not fit a line.
MAX_OPERATIONS = 40
TRUSTED = [ARB]

#: For each norm: the quantity that is bounded, where, and what that means.
_NORMS = {
    None: ("|f - N|", "at every point of", "It holds at every point."),
    "L1": ("mean of |f - N|", "over", "It bounds a mean, so single points may be far worse."),
    "L2": (
        "root mean square of f - N",
        "over",
        "It bounds a mean, so single points may be far worse.",
    ),
    "C1": (
        "error",
        "of the value and of each first partial derivative, at every point of",
        "It holds at every point, for the value and for each first partial derivative.",
    ),
}


def claim(document: Approximation) -> WordedClaim:
    expression, error = document.parameters.expression, document.claim.error_at_most
    (quantity, where, remark), domain = _NORMS[document.parameters.norm], document.domain
    meaning = [
        "Here f is the target and N the network, whose weights are exact rationals. The bound, "
        f"about {rounded(error, 4)}, was proved on {domain} box by box with ball arithmetic, not "
        f"by sampling. {remark}",
        f"The claim says nothing about points outside {domain}, or about evaluating N in floating "
        "point.",
    ]
    if document.parameters.network is None:
        meaning[-1] += " It does not say that this many units are needed."
    condition = f"{where} {domain}, in exact arithmetic"
    least = document.claim.error_at_least
    if least is not None and document.parameters.norm in (None, "C1"):  # it is met at some point
        quantity, condition = "largest error", condition.replace("at every point of", "on")
    return WordedClaim(quantity, condition, meaning, least, error, expression)


def sections(document: Approximation) -> list[Section]:
    asked, covering = document.parameters, document.evidence.covering
    target = parse(asked.expression)._replace(box=asked.box or ())
    network = feedforward.as_feedforward(document.network)
    everywhere = None if asked.norm in POWERS else document.claim.error_at_most

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures.approximation import approximation_figures

        return approximation_figures(target, network.output(asked.y or 0), everywhere, covering)

    quoted = f"The target is f = `{target.text}`."
    fits = len(target.operations) <= MAX_OPERATIONS
    blocks: list[Block] = [
        Formula([formulas.target(target)], [quoted]) if fits else quoted,
        Drawn(figures),
        f"The certificate covers the domain with {counted(covering.count('.'), 'box', 'boxes')}. "
        "The checker bounded f - N on every one.",
    ]
    return [Section("The target and the network", blocks), feedforward.network_section(network)]
