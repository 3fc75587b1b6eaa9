"""What a verified certificate says in the AFP's terms, and what it says beyond them."""

from typing import NamedTuple

from cacsym.afp.probes import Case
from cacsym.certificate import Capacity, Certificate, CircuitDocument, kind_of
from cacsym.powers import Powers

THEOREM = "fundamental_theorem_network_capacity"


class Instance(NamedTuple):
    """An instance of the fundamental theorem: the locale's parameters, and the values there."""

    case: Case
    r: int
    N_half: int
    weight_space_dim: Powers
    bound: Powers
    p_at_witness: Powers


def case_of(certificate: Certificate) -> Case | None:
    """The locale's parameters, if the certificate's network is the AFP's deep model."""
    if not isinstance(document := certificate.document, CircuitDocument):
        return None
    about = document.parameters
    if about.rs is None or about.inputs != 2 ** (len(about.rs) - 2):
        return None
    return Case(about.rs, bool(about.shared_weights), about.output)


def instance_of(certificate: Certificate) -> Instance | None:
    """The certificate's own values, if the checker derives the fundamental theorem from it."""
    if all(lemma.name != THEOREM for lemma in certificate.proof.lemmas):
        return None
    document, case = certificate.document, case_of(certificate)
    if case is None or not isinstance(document, Capacity) or not document.evidence.polynomial:
        return None
    p = document.evidence.polynomial  # its size is the theorem's bound, whatever else is claimed
    r, N_half = min(p.layers[0].shape), int(p.layers[0].positions) // 2
    return Instance(case, r, N_half, p.variables, p.size, p.value_at_witness)


def lemmas_beyond(certificate: Certificate) -> str:
    """The lemmas that the AFP does not have."""
    return ", ".join(lemma.name for lemma in certificate.proof.lemmas if not lemma.theory)


def what_is_beyond(certificate: Certificate) -> str:
    """Why a certificate is no instance of the fundamental theorem."""
    document = certificate.document
    if isinstance(document, CircuitDocument) and document.parameters.tensor_network is not None:
        found = "a tensor network"
    elif isinstance(document, Capacity):
        about = document.parameters
        features = {
            "a network that is not a deep model": about.rs is None,
            "a depth below log2 N": about.rs is not None and case_of(certificate) is None,
            "given weights": about.weights_sha256 is not None,
            "a rival network deeper than 1": about.against_depth != 1,
        }
        found = " or for ".join(feature for feature, holds in features.items() if holds)
    else:
        found = f"a certificate of kind {kind_of(document)}"
    lemmas = lemmas_beyond(certificate)
    return f"the AFP has no counterpart for {found}, nor for the lemmas {lemmas}"
