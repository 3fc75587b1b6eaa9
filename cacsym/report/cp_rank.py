"""The sections on bounds that no matricization gives: from below, and a decomposition."""

from collections.abc import Iterator, Sequence
from math import comb

from cacsym.certificate import Capacity
from cacsym.certificate.evidence import Decomposition, Dimension, Koszul, MatrixRank
from cacsym.report.document import Block, Section, Table
from cacsym.words import count, counted

_LISTED_TERMS, _LONGEST_ROW = 16, 120


def sections(document: Capacity) -> Iterator[Section]:
    stronger, upper = document.evidence.stronger, document.evidence.upper
    if stronger is not None:
        yield Section("Past the matricization", [_OPENING, _method(stronger, document)])
    if isinstance(upper, Decomposition):
        yield Section("The decomposition", list(_decomposition(upper, document)))
    if isinstance(upper, MatrixRank):
        yield Section("The width that suffices", [_MATRIX])


_OPENING = (
    "The width that a shallow network needs is the tensor's CP rank: the fewest products of "
    "vectors that add up to it. The matricization above sees only part of that. The claim rests on "
    "a stronger argument, which needs no partition."
)
_MATRIX = (
    "With two variables the tensor is a matrix, and a matrix is a sum of as many products as its "
    "rank. So the upper bound on that rank is a width that suffices."
)


def _method(rule: Koszul | Dimension, document: Capacity) -> str:
    least = document.claim.width_at_least
    if isinstance(rule, Koszul):
        slices, rows, columns = rule.shape
        return (
            f"The checker gathered the variables in three groups, and mapped the tensor to "
            f"{slices} matrices of shape {rows}x{columns}. Those are the blocks of its Koszul "
            f"flattening, whose rank it found modulo the prime {rule.modulus}. Each product of "
            f"vectors adds at most {comb(slices - 1, slices // 2)} to that rank, so it takes at "
            f"least {least} of them."
        )
    network = document.tensor_network
    sizes = rule.sizes or network.sizes
    parameters = 1 + sum(sizes[index] - 1 for index in network.variables)
    smaller = " It first kept only the first values of some indices." if rule.sizes else ""
    return (
        f"The checker took {count(rule.samples)} linear functions of the tensor, and the rank "
        f"of their Jacobian in the weights, modulo the prime {rule.modulus}.{smaller} A product of "
        f"vectors has {counted(parameters, 'parameter')}, and fewer than {least} products have "
        "fewer parameters in all than that rank. So they equal the tensor only on a set of weights "
        "of measure zero."
    )


def _decomposition(rule: Decomposition, document: Capacity) -> Iterator[Block]:
    if not rule.factors:
        yield "The checker found, in exact arithmetic, that the tensor is zero. It needs no term."
        return
    (coefficients,), *matrices = (factor.matrix() for factor in rule.factors)
    whose = " They are the user's own." if document.parameters.decomposition_sha256 else ""
    yield (
        f"The certificate holds {counted(len(coefficients), 'term')}, each a coefficient times one "
        f"vector for each variable.{whose} The checker found, in exact arithmetic, that their sum "
        "is the tensor. Each term is one channel of a shallow network."
    )
    if sum(matrix.shape.columns for matrix in matrices) > _LONGEST_ROW // 2:
        return
    rows = [
        [str(coefficient), " ".join(_vector(matrix[z]) for matrix in matrices)]
        for z, coefficient in enumerate(coefficients[:_LISTED_TERMS])
    ]
    if all(len("".join(row)) <= _LONGEST_ROW for row in rows):
        yield Table(["Coefficient", "The vector of each variable"], rows)
        if len(coefficients) > _LISTED_TERMS:
            yield f"The certificate lists {count(len(coefficients) - _LISTED_TERMS)} more."


def _vector(entries: Sequence[object]) -> str:
    return f"({', '.join(map(str, entries))})"
