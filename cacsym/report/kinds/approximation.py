"""A function, and a network with one hidden layer that stays close to it."""

from collections.abc import Iterator

from cacsym.certificate import Approximation
from cacsym.feedforward.expression import parse
from cacsym.report import feedforward
from cacsym.report.document import Block, Claim, Drawn, Figure, Formula, Section, counted, rounded

#: A longer target is quoted and not typeset: it would not fit a line, and printers recurse.
MAX_OPERATIONS = 40
TRUSTED = ["Arb's ball arithmetic, in python-flint."]


def claim(document: Approximation) -> Claim:
    expression, error = document.parameters.expression, document.claim.error_at_most
    dimension = parse(expression).dimension
    domain = "[0,1]" if dimension == 1 else f"[0,1]^{dimension}"
    meaning = [
        "Here f is the target and N the network, whose weights are exact rationals. The bound, "
        f"about {rounded(error)}, holds at every point of {domain}: it was proved box by box with "
        "ball arithmetic, not by sampling.",
        "The claim does not say that this many units are needed. It says nothing about points "
        f"outside {domain}, or about evaluating N in floating point.",
    ]
    condition = f"at every point of {domain}, in exact arithmetic"
    return Claim("|f - N|", condition, meaning, most=error, expression=expression)


def sections(document: Approximation) -> list[Section]:
    target, covering = parse(document.parameters.expression), document.evidence.covering
    network = feedforward.as_feedforward(document.network)

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures.approximation import approximation_figures

        return approximation_figures(target, network, document.claim.error_at_most, covering)

    quoted = f"The target is f = `{target.text}`."
    typeset = Formula(lambda formulas: [formulas.target(target)], [quoted])
    blocks: list[Block] = [
        typeset if len(target.operations) <= MAX_OPERATIONS else quoted,
        Drawn(figures),
        f"The certificate covers the domain with {counted(covering.count('.'), 'box', 'boxes')}. "
        "The checker bounded f - N on every one.",
    ]
    return [Section("The target and the network", blocks), feedforward.network_section(network)]
