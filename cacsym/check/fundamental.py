"""The AFP's own chain of lemmas, for the deep model against the shallow one."""

from cacsym.check.lower import LowerBound
from cacsym.check.numbers import Product, require_number
from cacsym.check.problem import Problem
from cacsym.check.reading import Field

_CHAIN = """
    valid_deep_model dims_A dims_A'_pow witness_is_deep_model witness_weights witness_tensor
    witness_matricization card_rows_with_1 witness_submatrix witness_det polyfun_polynomial
    polynomial_p_not_0 matrix_rank_le_cp_rank if_polynomial_0_rank cprank_shallow_model
    tensors_from_net_eqI if_polynomial_0_evaluate lebesgue_mpoly_zero_set
    fundamental_theorem_network_capacity fundamental_theorem_network_capacity_v2
    fundamental_theorem_network_capacity_v3
"""


def fundamental_theorem(
    certificate: Field, problem: Problem, rs: list[int], lower: LowerBound
) -> tuple[list[str], dict[str, object]]:
    """Require that the evaluation was the AFP's, and that the certificate's p is the AFP's."""
    certificate["claim"]["rows"].equals("even")
    M, r_0, N_half = rs[-1], rs[-2], problem.inputs // 2
    r = min(r_0, M)
    _check_witness(certificate["evidence"]["lower"], lower, r)

    shapes = [[rs[i], rs[i + 1]] for i in reversed(range(len(rs) - 1))]
    positions = [problem.inputs >> layer for layer in range(len(shapes))]
    layers = list(zip(shapes, positions, strict=True))
    weights = sum(k * m * (1 if problem.shared else n) for (k, m), n in layers)
    numbers = {
        "size": Product([(r, N_half)]),
        "degree": Product([(r, N_half), (sum(positions), 1)]),
        "variables": Product.of(weights),
        "value_at_witness": Product.of(1),
    }
    form = "product" if r_0 <= M else "determinant"
    if form == "product":
        numbers["determinant_power"] = Product([(r, N_half - 1)])
    polynomial = certificate["evidence"]["polynomial"].only("form", "layers", *numbers)
    polynomial["form"].equals(form)
    polynomial["layers"].equals([{"shape": shape, "positions": str(n)} for shape, n in layers])
    for key, number in numbers.items():
        require_number(polynomial[key], number)

    values = {
        **lower.values,
        **numbers,
        "rs": rs,
        "M": M,
        "r_0": r_0,
        "r": r,
        "N_half": N_half,
        "weights": weights,
        "side": Product([(M, N_half)]),
        "sharing": "shared" if problem.shared else "unshared",
    }
    return [*_CHAIN.split(), f"polynomial_{form}_form"], values


def _check_witness(where: Field, lower: LowerBound, r: int) -> None:
    """The tensor must be diag(1, ..., 1, 0, ..., 0), with r ones, on each pair of inputs."""
    outcome = lower.outcome
    if outcome is None or not outcome.lossless or "centre" in where:
        where.reject("the AFP's witness is evaluated whole, upwards and over the integers")
    identity = {(i, i): 1 for i in range(r)}
    for i, matrix in lower.matrices.items():
        step = lower.steps[i]
        layer = step.node.inputs.bit_length() - 1
        name = ("id_matrix", "all1_matrix", "copy_first_matrix")[min(layer, 2)]
        if matrix.name != name:
            step.field["matrix"].reject(f"the AFP's witness has {name} in layer {layer}")
        step.field.only("node", "of", "matrix", *(["close"] if layer == 1 else []))
        if layer == 1:
            step.field["close"].equals([1, 1])
            if outcome.factors[i] != identity:
                step.field.reject(f"the factor is not the identity of size {r}")
    if outcome.last != {(0, 0): 1}:
        where.reject("the witness's submatrix is not the identity")
