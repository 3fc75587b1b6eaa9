"""What a verified certificate says in the AFP's terms, and what it says beyond them."""

import re
from typing import NamedTuple

from cacsym.afp.probes import Case
from cacsym.certificate import Json


class Instance(NamedTuple):
    """The locale's parameters and the certificate's own values there, spelled as it has them."""

    case: Case
    r: str
    N_half: str
    weight_space_dim: str
    bound: str
    p_at_witness: str


def case_of(certificate: Json) -> Case | None:
    """The locale's parameters, if the certificate's network is the AFP's deep model."""
    parameters = certificate["parameters"]
    if "rs" not in parameters or parameters["inputs"] != str(2 ** (len(parameters["rs"]) - 2)):
        return None
    return Case(tuple(parameters["rs"]), parameters["shared_weights"], parameters["y"])


def instance_of(certificate: Json) -> Instance | None:
    """The instance of the fundamental theorem that the certificate proves, if it is one."""
    statements = {lemma["name"]: lemma["statement"] for lemma in certificate["lemmas"]}
    case = case_of(certificate)
    if case is None or "fundamental_theorem_network_capacity" not in statements:
        return None
    ((r, N_half),) = re.findall(r"r = (\d+) and N_half = (\d+)", statements["card_rows_with_1"])
    p, bound = certificate["evidence"]["polynomial"], certificate["claim"]["width_at_least"]
    return Instance(case, r, N_half, p["variables"], bound, p["value_at_witness"])


def lemmas_beyond(certificate: Json) -> list[str]:
    """The lemmas that the AFP does not have."""
    return [lemma["name"] for lemma in certificate["lemmas"] if "theory" not in lemma]


def what_is_beyond(certificate: Json) -> str:
    """Why a certificate is no instance of the fundamental theorem."""
    parameters, kind = certificate["parameters"], certificate["kind"]
    features = {
        f"a certificate of kind {kind}": kind != "capacity",
        "a network that is not a deep model": "network" in parameters and kind == "capacity",
        "a depth below log2 N": "rs" in parameters and case_of(certificate) is None,
        "given weights": "weights_sha256" in parameters,
        "a rival network deeper than 1": parameters.get("against_depth", 1) != 1,
    }
    found = " or for ".join(feature for feature, holds in features.items() if holds)
    lemmas = ", ".join(lemmas_beyond(certificate))
    return f"the AFP has no counterpart for {found}, nor for the lemmas {lemmas}"
