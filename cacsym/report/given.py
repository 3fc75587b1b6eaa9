"""What a report says of given weights, and of evidence that depends on their values."""

from collections.abc import Iterator
from math import prod

from cacsym.certificate import CircuitDocument
from cacsym.certificate.evidence import LiveCut, LiveTerms, Relations
from cacsym.report.document import Block, Section
from cacsym.words import count, counted

_LIVE = (
    "A value of an index is live unless the zeros of the weights make every term with that value "
    "zero. A circuit counts here as a tensor network, with a tensor for each convolution and an "
    "index for each vector that one reads."
)


def held(document: CircuitDocument) -> str:
    """How many arrays the certificate holds, and their digest."""
    noun = ("array", "") if document.parameters.tensor_network else ("matrix", "matrices")
    return (
        f"The certificate holds {counted(len(document.evidence.weights or ()), *noun)}. The "
        f"SHA-256 digest of the weights is `{document.parameters.weights_sha256}`."
    )


def section(document: CircuitDocument, *more: Block) -> Section:
    return Section("The given weights", [held(document), *more])


def paragraphs(document: CircuitDocument) -> Iterator[str]:
    """On writing the tensor out, and on an upper bound from live values or relations."""
    if document.is_written_out:
        entries = count(prod(document.tensor_network.input_sizes))
        yield (
            f"The checker wrote out all {entries} entries of the tensor, exactly, by multiplying "
            "the nonzero weights together. The other evidence is about that one tensor."
        )
    match document.upper_rule:
        case LiveCut(row_tensors=row_tensors, matrices=matrices):
            yield (
                f"The certificate's cut puts {counted(len(row_tensors), 'tensor')} on the row "
                f"side, and goes through {counted(len(matrices), 'matrix', 'matrices')}. Such a "
                "matrix costs its exact rank at the live values, and an index that touches both "
                "sides costs the number of its live values. The product of the costs bounds the "
                f"rank from above at the given weights. {_LIVE}"
            )
        case LiveTerms(indices=indices):
            yield (
                f"Once the certificate's {counted(len(indices), 'index', 'indices')} are fixed, "
                "nothing joins any two variables, and the tensor is a product of vectors. The "
                f"width that suffices has one such product for each choice of live values. {_LIVE}"
            )
        case Relations(side=side, lines=lines):
            yield (
                f"The certificate lists {counted(len(lines or ()), side)} of the matricization, "
                "each a linear combination of earlier ones, which the checker confirmed in exact "
                f"arithmetic. The number of the other {side}s bounds the rank from above."
            )
