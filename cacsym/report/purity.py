"""What a report says of the purity bound."""

from cacsym.certificate.evidence import Purity
from cacsym.words import counted

DEFINITION = (
    "P is the sum of the fourth powers of the singular values, over the square of the sum of their "
    "squares"
)


def method(lower: Purity) -> str:
    return (
        "The checker bounded the purity P of the matricization from above, in ball arithmetic and "
        f"without writing the matrix out. {DEFINITION}, and the rank is at least 1 / P. First it "
        f"applied the certificate's {counted(len(lower.filters), 'filter')}: linear maps on "
        "the inputs of one side, which even out the singular values and cannot raise the rank."
    )
