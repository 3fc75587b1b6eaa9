"""The error of one network, relative to another."""

from cacsym.certificate import Distance, Divergence
from cacsym.report.document import Section, Table, WordedClaim
from cacsym.report.errors import norm
from cacsym.report.kinds import ARB
from cacsym.words import count

TRUSTED = [ARB]


def claim(document: Distance) -> WordedClaim:
    meaning = [
        "A is the tensor of the first network, and B that of the second, at the very weights that "
        "the certificate holds.",
        norm(document),
        "The claim does not bound the error at any single input, or cover evaluation in floating "
        "point.",
    ]
    least, most = document.claim.distance_at_least, document.claim.distance_at_most
    condition = "of B against A, in the Frobenius norm, for the given weights"
    return WordedClaim("relative error", condition, meaning, least, most, is_share=True)


def networks_table(document: Distance | Divergence) -> Table:
    parameters, evidence = document.parameters, document.evidence
    rows = [
        [name, count(len(weights)), f"`{about.weights_sha256}`"]
        for name, about, weights in (
            ("A", parameters, evidence.weights),
            ("B", parameters.other, evidence.other.weights),
        )
    ]
    return Table(["Tensor", "Arrays", "SHA-256"], rows)


def sections(document: Distance) -> list[Section]:
    method = (
        "The checker contracted each network with itself and with the other, in ball arithmetic. "
        "Neither tensor was written out."
    )
    if document.evidence.written_out:
        method = (
            "The checker wrote out both tensors exactly, by multiplying the nonzero weights "
            "together, and took their inner products."
        )
    return [Section("The two networks", [networks_table(document), method])]
