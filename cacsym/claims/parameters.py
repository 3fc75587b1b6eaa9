"""The `parameters` of a certificate: everything that its claim is about."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction

from cacsym.bounds.partition import Rows, normal_rows
from cacsym.certificate import Json
from cacsym.errors import InputError, LimitError
from cacsym.files.numbers import MAX_DIGITS, to_integer, to_rational_as_printed
from cacsym.network import Conv, Input, Network
from cacsym.network.circuit import without_weights
from cacsym.network.convnet import distinct_nodes
from cacsym.network.models import MAX_DEPTH

MAX_BITS = 2**20
MAX_WEIGHT_BITS = 2**30
_MAX_LOSS_TERM = 10**100


def capacity_parameters(network: Network, against_depth: int) -> Json:
    depth = to_integer(against_depth, "the depth to compare with", least=1)
    _check_depth(network, depth)
    return _network_parameters(network) | {"against_depth": depth}


def rank_parameters(network: Network, rows: Rows) -> Json:
    return _network_parameters(network) | {"rows": normal_rows(rows, network)}


def precision_parameters(
    network: Network, bits: int, loss: str | Fraction | float, against_depth: int
) -> Json:
    bits = to_integer(bits, "bits", least=1)
    if bits > MAX_BITS:
        raise LimitError(f"the limit is {MAX_BITS:,} bits; fewer bits prove a larger fraction")
    share = to_rational_as_printed(loss, "loss")
    if not 0 < share < 1:
        raise InputError(f"loss must lie strictly between 0 and 1, found {str(loss)[:60]}")
    if share.denominator > _MAX_LOSS_TERM:
        raise LimitError("the limit on the loss's denominator is 10^100; round it up")
    shape = without_weights(network)
    return capacity_parameters(shape, against_depth) | {"bits": bits, "loss": str(share)}


def _check_depth(network: Network, depth: int) -> None:
    if depth == 1:
        return
    if network.rs is not None and depth >= len(network.rs) - 2:
        raise InputError(
            f"the depth to compare with must be below the network's, {len(network.rs) - 2}; "
            f"found {depth}"
        )
    if network.inputs & (network.inputs - 1) or depth >= network.inputs.bit_length():
        raise InputError(
            f"a network of depth {depth} needs a power of two as its number of inputs, at least "
            f"2^{depth}; found {network.inputs}"
        )


def _network_parameters(network: Network) -> Json:
    if network.inputs > 2**MAX_DEPTH:
        raise LimitError(f"the limit is 2^{MAX_DEPTH} inputs; use a smaller network")
    parameters: Json = {}
    if network.rs is not None:
        parameters |= {"rs": list(network.rs), "inputs": str(network.inputs)}
    else:
        parameters["network"] = _table(network)
    if network.variables is not None:
        parameters["variables"] = list(network.variables)
    parameters |= {"shared_weights": network.shared, "y": network.y}
    if network.weights is not None:
        parameters["weights_sha256"] = _digest(weights_evidence(network)["weights"])
    return parameters


def _table(network: Network) -> list[Json]:
    numbers: dict[int, int] = {}
    table: list[Json] = []
    for node in distinct_nodes(network.shape):
        below = [numbers[id(child)] for child in node.children]
        numbers[id(node)] = len(table)
        if isinstance(node, Input):
            table.append({"input": node.output_size})
        elif isinstance(node, Conv):
            table.append({"conv": list(node.shape), "of": below[0]})
        else:
            table.append({"pool": below})
    return table


def weights_evidence(network: Network) -> Json:
    """The given weights as a certificate holds them; nothing if there are none."""
    if network.weights is None:
        return {}
    bits = sum(sum(map(int.bit_length, row)) for m in network.weights for row in m.numerators)
    if bits > MAX_WEIGHT_BITS:
        raise LimitError(
            f"the weights, over one denominator for each matrix, have {bits:,} bits, and a "
            f"certificate holds at most {MAX_WEIGHT_BITS:,}; round them"
        )
    too_long = 10**MAX_DIGITS
    matrices = []
    for i, matrix in enumerate(network.weights):
        rows = matrix.numerators
        if max(matrix.denominator, *map(max, rows), -min(map(min, rows))) >= too_long:
            raise LimitError(
                f"matrix {i}, over one denominator, passes the limit of {MAX_DIGITS:,} digits; "
                "round its entries"
            )
        text = [" ".join(map(str, row)) for row in rows]
        matrices.append({"denominator": str(matrix.denominator), "rows": text})
    return {"weights": matrices}


def _digest(matrices: Sequence[Json]) -> str:
    digest = hashlib.sha256()
    for matrix in matrices:
        digest.update(f"/{matrix['denominator']}\n".encode())
        for row in matrix["rows"]:
            digest.update(f"{row}\n".encode())
    return digest.hexdigest()
