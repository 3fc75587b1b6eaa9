"""The error against the rank or the width, and the singular values, as the checker derived them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from cacsym.certificate import CircuitDocument, Distance
from cacsym.check import Errors, Spectrum
from cacsym.kinds.numbers import DOWN, outwards, rounded
from cacsym.kinds.summaries import caution
from cacsym.powers import Powers
from cacsym.report import purity
from cacsym.report.document import Block, Drawn, Figure, Section, Table
from cacsym.words import count

_OF_COEFFICIENTS = (
    "The error is relative, in the Frobenius norm of the tensor of coefficients. That is the "
    "relative root-mean-square error of the output for independent inputs of mean 0 and variance 1."
)
_OF_ENTRIES = (
    "The error is relative, in the Frobenius norm: it is the Euclidean distance over all entries "
    "of the tensor, divided by the tensor's own norm."
)
_LISTED = 12


def norm(document: CircuitDocument | Distance) -> str:
    """What the error means for the model at hand, and for a distribution what it does not."""
    meaning = _OF_ENTRIES if document.parameters.tensor_network else _OF_COEFFICIENTS
    warning = re.sub(r"(distance )?--\w+( tv| kl)?", r"`\g<0>`", caution(document))
    return f"{meaning} {warning}".strip()


def error_section(
    errors: Errors,
    epsilon: Fraction,
    least: Powers,
    *,
    of_rank: bool,
    most: Powers | None = None,
    noun: str = "",
    reached: Sequence[tuple[Powers, Fraction]] = (),
) -> Section:
    """The section on the least error at each rank or width, with its plots and its table.

    `least` and `most` are the claim's bounds, and `noun` the model's word for what they bound.
    `reached` has widths with errors that are proved for them, beside those of the spectrum. The
    spectrum bounds the error at a rank from both sides, and that at a width only from below.
    """
    noun = noun or ("rank" if of_rank else "width")
    spectrum, bound = errors.spectrum, errors.inverse_purity
    inverse = None if bound is None else Powers(bound.powers.items()).log2()

    def figures() -> Iterator[Figure]:
        from cacsym.report.pictures import spectra

        answer = spectra.ClaimedRange(least, most)
        caption = (
            f"Proved bounds on the least relative error at each {noun}, around the answer, which "
            "is green."
        )
        if inverse is not None:
            picture = spectra.draw_purity(noun, inverse, epsilon, reached, answer)
            yield Figure([picture], f"{caption} The curve follows from the checker's bound on P.")
        if spectrum:
            upper = spectrum.errors if of_rank else ()
            pictures = [
                spectra.draw_errors(noun, spectrum.errors, upper, epsilon, reached, answer),
                spectra.draw_singular_values(spectrum.relative, epsilon, answer),
            ]
            key = "Each singular value, over the norm, lies between its two bounds."
            yield Figure(pictures, f"{caption} {key} An arrow marks where a bound leaves the plot.")

    blocks: list[Block] = [Drawn(figures)]
    if inverse is not None:
        blocks.append(
            "The checker bounded the purity P of the matricization in ball arithmetic, without "
            f"writing the matrix out. {purity.DEFINITION}. Here 1 / P is at least 2 to the power "
            f"{rounded(max(0, inverse - 2**-30) * (1 - 2**-40), 4, DOWN)}. At {noun} Z, the "
            "squared error is at least 1 - sqrt(Z P)."
        )
    if spectrum:
        blocks += _enclosures(spectrum, noun, least.at_most(len(spectrum.relative)), of_rank)
    return Section(f"The error at each {noun}", blocks)


def _enclosures(spectrum: Spectrum, noun: str, least: int, of_rank: bool) -> Iterator[Block]:
    total = len(spectrum.relative)
    first = max(1, min(least - _LISTED // 2, total - _LISTED + 1))
    listed = range(first, min(first + _LISTED, total + 1))
    yield (
        f"The checker enclosed the largest singular values of the matricization, {count(total)} in "
        "all, in ball arithmetic. A matrix of rank Z leaves a squared error of at least the sum of "
        "the squares of those after the first Z. The table has the bounds around the claim, "
        "rounded outwards, with each singular value divided by the norm."
    )
    head = [
        f"{noun[0].upper()}{noun[1:]} Z",
        "Singular value Z from",
        "to",
        "Error at least",
        "at most",
    ]
    rows = [
        [count(z), *outwards(*spectrum.relative[z - 1]), *outwards(*spectrum.errors[z])]
        for z in listed
    ]
    columns = len(head) if of_rank else len(head) - 1
    yield Table(head[:columns], [row[:columns] for row in rows])
