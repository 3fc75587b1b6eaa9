"""Kind `rank`: the rank of one matricization, from both sides."""

from typing import NamedTuple

from cacsym.check.arithmetic.meter import Budget
from cacsym.check.kinds import Stages
from cacsym.check.read.circuits import read_circuit
from cacsym.check.read.evidence import budget_for, read_cut, read_lower
from cacsym.check.read.fields import Field
from cacsym.check.read.partitions import read_partition
from cacsym.check.refusals import Place
from cacsym.check.rules.cut_bound import cut_bound, indices_of_circuit
from cacsym.check.rules.evaluation_is_lossless import evaluation_is_lossless
from cacsym.check.rules.generic_rank import rank_in_scope
from cacsym.check.rules.network_is_valid import network_is_valid
from cacsym.check.rules.rank_at_weights import rank_at_weights
from cacsym.check.values.circuits import Circuit, Partition
from cacsym.check.values.evidence import Cut, LowerEvidence
from cacsym.check.values.facts import AtLeast, AtMost
from cacsym.check.wording import Wording
from cacsym.check.wording.circuits import rank_wording


class Rank(NamedTuple):
    circuit: Circuit
    partition: Partition
    lower: LowerEvidence
    upper: Cut | Place  #: a cut, or where the lower bound's evaluation is said to be lossless


def read(certificate: Field) -> tuple[Rank, Budget]:
    circuit = read_circuit(certificate, "rows")
    evidence = certificate["evidence"].only("weights", "lower", "upper")
    partition = read_partition(certificate["parameters"]["rows"], circuit)
    lower, field = read_lower(evidence, circuit, partition), evidence["upper"]
    is_cut = field["rule"].choice("cut", "evaluation") == "cut"
    upper = read_cut(field, circuit, partition) if is_cut else field.only("rule")["rule"]
    return Rank(circuit, partition, lower, upper), budget_for(circuit, lower)


def derive(rank: Rank) -> tuple[AtLeast, AtMost]:
    valid = network_is_valid(rank.circuit)
    point = rank_at_weights(rank.circuit, rank.lower, valid)
    least = rank_in_scope(rank.circuit, point.rank)
    if isinstance(rank.upper, Cut):
        return least, cut_bound(indices_of_circuit(rank.upper), valid)
    return least, evaluation_is_lossless(point, rank.upper)


def word(rank: Rank, bounds: tuple[AtLeast, AtMost]) -> Wording:
    return rank_wording(rank.circuit, rank.partition, bounds)


STAGES = Stages(read, derive, word, lambda rank: rank.circuit)
