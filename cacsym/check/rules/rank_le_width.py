"""A network of depth D has a small rank for each partition that keeps its blocks whole."""

from cacsym.check.values.circuits import Circuit, Depth, Partition
from cacsym.check.values.facts import Fact

MATRIX_RANK_LE_CP_RANK = Fact("matrix_rank_le_cp_rank")
TENSORS_FROM_NET_EQI = Fact("tensors_from_net_eqI")


def rank_le_width(circuit: Circuit, partition: Partition, depth: Depth) -> Fact:
    """At depth 1 each block is one variable, so any partition will do."""
    block = depth.block
    if depth.value > 1:
        if circuit.inputs.bit_count() != 1 or circuit.inputs < 2 * block:
            depth.place.reject(f"no network of that depth has {circuit.inputs} inputs")
        if partition.spelling != f"blocks:{block}":
            partition.place.reject(f'against depth {depth.value}, expected "blocks:{block}"')
    return Fact("rank_le_width", MATRIX_RANK_LE_CP_RANK, **depth.blanks)
