"""Certificates: their typed parts, the one codec, and the seal that has the checker verify them.

docs/certificates.md specifies the format. The types here have its fields, under its names.
"""

from cacsym.certificate.approximate import ApproximateCapacity, ApproximateRank
from cacsym.certificate.circuits import Capacity, CircuitDocument, Precision, Rank
from cacsym.certificate.codec import Document, differences, kind_of
from cacsym.certificate.distance import Distance
from cacsym.certificate.distributions import Divergence, MixtureCapacity, MixtureRank
from cacsym.certificate.edges import Edges
from cacsym.certificate.feedforward import Approximation, Pieces
from cacsym.certificate.sealed import Certificate, Plan, seal
from cacsym.certificate.trees import ApproximateTreeCapacity, TreeCapacity

#: The kinds whose lower bound is one of the rules in `evidence.Lower`.
ExactDocument = Capacity | Rank | Precision | TreeCapacity

__all__ = [
    "ApproximateCapacity",
    "ApproximateRank",
    "ApproximateTreeCapacity",
    "Approximation",
    "Capacity",
    "Certificate",
    "CircuitDocument",
    "Distance",
    "Divergence",
    "Document",
    "Edges",
    "ExactDocument",
    "MixtureCapacity",
    "MixtureRank",
    "Pieces",
    "Plan",
    "Precision",
    "Rank",
    "TreeCapacity",
    "differences",
    "kind_of",
    "seal",
]
