"""What the reports on mixtures have in common: the width against the loss, and the evidence."""

from collections.abc import Iterator
from fractions import Fraction
from math import log

from cacsym.certificate import MixtureCapacity, MixtureRank
from cacsym.certificate.distributions import ByMarginal
from cacsym.claims.nats import components
from cacsym.kinds.numbers import DOWN, exactly, in_nats, rounded
from cacsym.powers import Powers
from cacsym.report import circuits, given
from cacsym.report.document import Drawn, Figure, Section, Table
from cacsym.words import counted

Mixtures = MixtureCapacity | MixtureRank
_LOSSES = [Fraction(loss) for loss in ("0", "0.1", "0.5", "1", "2", "5", "10", "20", "50", "100")]


def purpose(document: Mixtures) -> str:
    return (
        f"to lose at most {in_nats(document.parameters.nats)} of log-likelihood against the "
        f"distribution of {circuits.subject(document)}, for the given weights"
    )


def meaning(least: Powers) -> list[str]:
    nothing = ["Nothing was shown: every distribution needs at least 1."] * (least == 1)
    return [
        *nothing,
        circuits.SCOPES["given-weights"][1],
        "No weight is negative, so the network's tensor, divided by its sum, is a distribution P. "
        "Another distribution S loses KL(P || S) nats: on samples of P, its mean log-likelihood is "
        "that much lower than P's own. The loss is for a whole sample, not for each variable, and "
        "is measured against P, not against the data that P was trained on.",
    ]


def loss_section(document: Mixtures, noun: str, least: Powers) -> Section:
    information, allowed = document.claim.information_at_least, document.parameters.nats

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures.losses import draw_losses
        from cacsym.report.pictures.spectra import ClaimedRange

        caption = (
            "No distribution lies in the shaded region. The green dot is the claim, at its loss D."
        )
        answer = ClaimedRange(least, None)
        yield Figure([draw_losses(noun, information, allowed, answer)], caption)

    losses = sorted({allowed, *(loss for loss in _LOSSES if loss < information)})
    rows = [[exactly(loss), exactly(components(information, loss))] for loss in losses]
    words = (
        f"The rows and the columns have a mutual information I of at least {in_nats(information)}, "
        f"or {rounded(float(information) / log(2) * (1 - 1e-12), 4, DOWN)} bits. With Z "
        "components, or nonnegative rank Z, the loss is at least I - log Z. So this one "
        "certificate gives a bound for every loss."
    )
    table = Table(["Loss in nats, at most", f"{noun.capitalize()}, at least"], rows)
    return Section(f"The {noun} at each loss", [Drawn(figures), words, table])


def evidence_section(document: Mixtures) -> Section:
    lower = document.evidence.lower
    if isinstance(lower, ByMarginal):
        sizes = document.tensor_network.input_sizes
        is_whole = len(lower.variables) >= sum(size > 1 for size in sizes)
        what = "the distribution, so the information is exact but for its last digit"
        if not is_whole:
            what = (
                f"the joint distribution of {counted(len(lower.variables), 'variable')}. The "
                "information of all the variables is at least theirs, and may be much larger"
            )
        method = f"In ball arithmetic, the checker wrote out {what}."
    else:
        most = max((len(table.variables) for table in lower.tables), default=0)
        entries = sum(len(table.logarithms) for table in lower.tables)
        method = (
            f"It also holds {counted(len(lower.tables), 'table')} on up to "
            f"{counted(most, 'variable')} each, with {counted(entries, 'entry', 'entries')} in "
            "all. With f their product, the information is at least the mean of log f under P, "
            "less the logarithm of the mean of f when rows and columns are drawn independently. "
            "The checker bounded both in ball arithmetic. The true information may be larger."
        )
    return Section("The evidence", [given.held(document), method])
