"""Kind `rank`, where the subject is a tensor network."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.kinds.tensor_lower import Matricization, derive_lower, how_far, read_matricization
from cacsym.check.read.fields import Field
from cacsym.check.read.tensor_evidence import read_cut
from cacsym.check.refusals import Place
from cacsym.check.rules.contraction_minor import contraction_is_lossless
from cacsym.check.rules.cut_bound import cut_bound, indices_of_network
from cacsym.check.values.facts import AtLeast, AtMost
from cacsym.check.values.tensor_evidence import TensorCut
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import rank_wording


class Rank(NamedTuple):
    matricization: Matricization
    upper: TensorCut | Place  #: a cut, or where the contraction is said to be lossless


def read(certificate: Field) -> tuple[Rank, Budget]:
    matricization, budget = read_matricization(
        certificate, "rows", certificate["parameters"]["rows"]
    )
    upper = certificate["evidence"]["upper"]
    if upper["rule"].choice("cut", "contraction") == "cut":
        return Rank(matricization, read_cut(upper, matricization.network)), budget
    return Rank(matricization, upper.only("rule")["rule"]), budget


def derive(rank: Rank) -> tuple[AtLeast, AtMost]:
    (network, partition, lower), upper = rank
    valid, least = derive_lower(rank.matricization)
    if isinstance(upper, TensorCut):
        return least, cut_bound(indices_of_network(network, network.ends(partition), upper), valid)
    return least, contraction_is_lossless(network, lower, least, upper)


def word(rank: Rank, bounds: tuple[AtLeast, AtMost]) -> Wording:
    network, partition, lower = rank.matricization
    wording = rank_wording(network, partition, bounds)
    return wording._replace(sentences=[*wording.sentences, *how_far(lower, *bounds)])


STAGES = Stages(read, derive, word, lambda rank: rank.matricization.network)
