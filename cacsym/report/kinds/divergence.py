"""The total variation or the KL divergence between two distributions."""

from cacsym.certificate import Divergence
from cacsym.report.document import Section, WordedClaim
from cacsym.report.kinds import ARB
from cacsym.report.kinds.distance import networks_table

TRUSTED = [ARB]
_MEANINGS = {
    "tv": "The total variation is the largest difference between the probabilities that A and B "
    "give to one event. It is 0 for equal distributions, and 1 for those that share no state.",
    "kl": "KL(A || B) is the log-likelihood, in nats, that B loses against A on a sample of A, on "
    "average. It is not symmetric, and it is infinite if B rules out a state that A does not.",
}
_METHODS = {
    "enumeration": "The checker wrote both distributions out, in ball arithmetic.",
    "event": "The certificate names an event: a set of states for each variable. The checker "
    "enclosed its probability under each network.",
    "tilt": "The certificate holds a positive function of each variable. With f their product, the "
    "checker bounded the mean of log f under A, less the logarithm of the mean of f under B.",
    "weights": "The upper bound compares the networks weight by weight, as if their summed indices "
    "were variables too. That can only raise a divergence, and may raise it by much.",
}


def claim(document: Divergence) -> WordedClaim:
    proved, norm = document.claim, document.parameters.norm
    meaning = [
        "A is the tensor of the first network divided by its sum, and B that of the second, at the "
        "very weights that the certificate holds. None of those is negative.",
        _MEANINGS[norm],
    ]
    if proved.infinite:
        return WordedClaim("KL(A || B) is infinite", "for the given weights", meaning)
    if proved.distance_at_most is None:
        meaning.append("No upper bound is proved, so the true value may be much larger.")
    quantity, condition = "total variation", "between A and B, for the given weights"
    if norm == "kl":
        quantity, condition = "KL(A || B)", "in nats, for the given weights"
    least, most = proved.distance_at_least, proved.distance_at_most
    return WordedClaim(quantity, condition, meaning, least, most, is_share=norm == "tv")


def sections(document: Divergence) -> list[Section]:
    evidence = document.evidence
    rules = dict.fromkeys(each.rule for each in (evidence.lower, evidence.upper) if each)
    return [
        Section("The two networks", [networks_table(document), *map(_METHODS.__getitem__, rules)])
    ]
