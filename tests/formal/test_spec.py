"""The two `Spec` files are trusted, so their definitions are held against cacsym's own values."""

import random
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from cacsym.formal import program
from cacsym.network import Conv, Input, Pool, deep_model, evaluate_net, input_sizes, insert_weights
from cacsym.network.circuit import Network
from cacsym.network.partition import Partition
from cacsym.powers import Powers


@pytest.fixture
def holds(tmp_path):
    """Whether Lean's kernel, given those files alone, finds that all these statements are true."""

    def run(*statements):
        lines = [f"example : {s} := by (try show _ = _); decide +kernel" for s in statements]
        files = (program.PROJECT / "Cac" / name for name in ("Spec.lean", "Tensors/Spec.lean"))
        spec = "".join(file.read_text("utf-8") for file in files).replace("import Cac.Spec", "")
        path = tmp_path / "Statements.lean"
        path.write_text("\n".join([spec, "open Cac", *lines]), encoding="utf-8")
        done = subprocess.run(["lean", path], cwd=program.PROJECT, capture_output=True, timeout=300)
        print(done.stdout.decode())
        return done.returncode == 0

    return run


def lean(value):
    if isinstance(value, list | tuple):
        return f"#[{', '.join(map(lean, value))}]"
    return str(value).lower()


def given_matrix(rng, denominator, numerators):
    """Each row is in full or sparse, at random."""
    rows = [
        f".full {lean(row)}"
        if rng.random() < 0.5
        else f".sparse {len(row)} {[(j, x) for j, x in enumerate(row) if x]}"
        for row in numerators
    ]
    return f"⟨{denominator}, #[{', '.join(rows)}]⟩"


def random_tree(rng, inputs, rows, table):
    """A network with a convolution on top. Its rows are appended to the table."""
    width = rng.randint(1, 3)
    if inputs == 1:
        below = Input(width)
        table.append(f".input {width}")
    else:
        split = rng.randint(1, inputs - 1)
        left, first = random_tree(rng, split, width, table), len(table) - 1
        below = Pool(left, random_tree(rng, inputs - split, width, table))
        table.append(f".pool {first} {len(table) - 1}")
    table.append(f".conv {rows} {len(table) - 1}")
    return Conv((rows, width), below)


def output_statement(rng, shape, text, shared, variables, error=0):
    """That a circuit with random given weights has cacsym's value at a random point."""
    y = rng.randrange(shape.output_size)
    weights, matrices = [], []
    for rows, columns in Network(shape, shared=shared).matrix_shapes():
        denominator = rng.randint(1, 4)
        numerators = [[rng.randint(-9, 9) for _ in range(columns)] for _ in range(rows)]
        weights += [Fraction(x, denominator) for row in numerators for x in row]
        matrices.append(given_matrix(rng, denominator, numerators))
    point = [[rng.randint(1, 9) for _ in range(3)] for _ in range(shape.inputs)]
    order = variables or range(shape.inputs)
    inputs = [point[v][:size] for v, size in zip(order, input_sizes(shape), strict=True)]
    value = evaluate_net(insert_weights(shared, shape, weights), inputs)[y] + error
    given = f"some #[{', '.join(matrices)}]"
    circuit = f"Circuit.mk ({text}) {lean(variables)} {lean(shared)} {y} ({given})"
    x = f"fun i c => ({lean(point)} : Array (Array Rat))[i]![c]!"
    return f"({circuit}).Has fun f : Inputs Rat → Rat => f ({x}) = {value}"


def test_tables_variables_and_given_weights_mean_the_same(holds):
    rng, statements = random.Random(0), []
    for _ in range(12):
        table, inputs = [], rng.randint(1, 5)
        shape = random_tree(rng, inputs, rng.randint(1, 3), table)
        variables = rng.sample(range(inputs), inputs)
        text = f".table #[{', '.join(table)}]"
        statements.append(output_statement(rng, shape, text, False, variables))
    assert holds(*statements)


def test_models_and_sharing_mean_the_same(holds):
    rng = random.Random(0)
    cases = [([2, 3, 2], 2), ([2, 3, 2], 4), ([2, 3, 2, 2], 4), ([1, 2, 2, 3], 8), ([2] * 5, 8)]
    assert holds(
        *(
            output_statement(rng, deep_model(rs, inputs), f".model {rs} {inputs}", shared, [])
            for rs, inputs in cases
            for shared in (False, True)
        )
    )


def test_tensor_networks_mean_the_same(holds):
    """With a diagonal, an index in three tensors, a scalar, and two variables on one index."""
    rng, statements = random.Random(0), []
    for einsum, arrays in ("ai,bij,ijj->ab", []), ("ai,ib,bi->ba", [0, 1, 0]), ("ia,,aj->aaj", []):
        *tensors, variables = einsum.replace("->", ",").split(",")
        sizes = {"a": 3, "b": 3, "i": 2, "j": 2}
        sizes = {index: size for index, size in sizes.items() if index in einsum}
        numerators, matrices = {}, []
        for array, tensor in zip(arrays or range(len(tensors)), tensors, strict=True):
            if array not in numerators:
                shape = [sizes[index] for index in tensor]
                numerators[array] = np.random.default_rng(array).integers(-9, 9, shape)
                rows = np.reshape(numerators[array], (-1, *(shape[-1:] or [1])))
                matrices.append(given_matrix(rng, 2, rows.tolist()))
        point = [[rng.randint(1, 9) for _ in range(sizes[index])] for index in variables]
        operands = [numerators[array] for array in arrays or numerators]
        value = np.einsum(",".join([*tensors, *variables]) + "->", *operands, *point)
        number = list(sizes).index
        listed = ", ".join(str([*map(number, tensor)]) for tensor in tensors)
        fields = lean([*sizes.values()]), f"#[{listed}]", lean([*map(number, variables)])
        x = f"fun i c => ({lean(point)} : Array (Array Rat))[i]![c]!"
        statements.append(
            f"(TensorNetwork.mk {' '.join(fields)} {lean(arrays)}).Has "
            f"(some #[{', '.join(matrices)}]) "
            f"fun f : Inputs Rat → Rat => f ({x}) = {Fraction(int(value), 2 ** len(tensors))}"
        )
    assert holds(*statements)


def test_a_wrong_value_is_noticed(holds):
    shape, text = deep_model([2, 3, 2]), ".model [2, 3, 2] 2"
    assert holds(output_statement(random.Random(0), shape, text, False, []))
    assert not holds(output_statement(random.Random(0), shape, text, False, [], error=1))


def test_partitions_and_numbers_mean_the_same(holds):
    names = {"even": "blocks 1", "blocks:3": "blocks 3", "first-half": "firstHalf"}
    partitions = [
        f"(List.range {n}).filter ((Partition.{name}).isRow {n}) = "
        f"{Partition.parse(rows, n).variables(n)}"
        for rows, name in {**names, "0,2,5": "listed #[0, 2, 5]"}.items()
        for n in (7, 8)
    ]
    factors = [[], [(0, 1)], [(3, 1), (8, -1)], [(2, -1), (6, 3), (10, 2)]]
    numbers = [f"Number.value {pairs} = {Powers(pairs).fraction()}" for pairs in factors]
    assert holds(*partitions, *numbers)
