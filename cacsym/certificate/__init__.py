"""Certificates: their typed parts, the one codec, and the seal that has the checker verify them.

docs/certificates.md specifies the format. The types here have its fields, under its names.
"""

from cacsym.certificate.circuits import Capacity, CircuitDocument, Precision, Rank
from cacsym.certificate.codec import Document, decode, differences, kind_of, to_json
from cacsym.certificate.feedforward import Approximation, Pieces
from cacsym.certificate.sealed import Certificate, Json, Plan, seal

__all__ = [
    "Approximation",
    "Capacity",
    "Certificate",
    "CircuitDocument",
    "Document",
    "Json",
    "Pieces",
    "Plan",
    "Precision",
    "Rank",
    "decode",
    "differences",
    "kind_of",
    "seal",
    "to_json",
]
