"""The rule `blocks`: each guard, and random evidence against the literal tensor."""

import random
import re
from collections import Counter
from itertools import product
from math import prod

import flint
import pytest

from cacsym.check import limits
from tests.support.forgery import changed, verdict
from tests.support.samples import SAMPLES
from tests.support.tensor_builder import CUT, blocks, rank

FORK, SPLIT = SAMPLES["tensors-blocks"], SAMPLES["tensors-blocks-split"]
PART = "evidence.lower.parts"


def literal_rank(network, weights, rows, prime):
    sizes, variables = network["sizes"], network["variables"]
    arrays = [[x for row in array for x in row] for array in weights]
    entries = Counter()
    for values in product(*map(range, sizes)):
        term = 1
        for array, indices in zip(arrays, network["tensors"], strict=True):
            at = 0
            for index in indices:
                at = at * sizes[index] + values[index]
            term *= array[at]
        row = tuple(values[index] for v, index in enumerate(variables) if v in rows)
        column = tuple(values[index] for v, index in enumerate(variables) if v not in rows)
        entries[row, column] += term
    lines = [sorted({key[side] for key in entries}) for side in range(2)]
    matrix = [[entries[row, column] % prime for column in lines[1]] for row in lines[0]]
    return flint.nmod_mat(matrix, prime).rank()


def random_network(generator):
    """With cycles, diagonals, scalars, many zeros, and indices that two variables read."""
    sizes = [generator.choice([2, 2, 3, 4, 1]) for _ in range(generator.randint(3, 5))]
    indices = range(len(sizes))
    tensors = [generator.choices(indices, k=generator.choice([0, 2, 2, 3, 3])) for _ in range(3)]
    tensors += [[index] for index in indices if all(index not in axes for axes in tensors)]
    values = generator.choice([range(-9, 10), (0, 0, 1, 2), (0, 1, -1, 5)])
    weights = [
        [
            generator.choices(values, k=prod(sizes[i] for i in axes[-1:]))
            for _ in range(prod(sizes[i] for i in axes[:-1]))
        ]
        for axes in tensors
    ]
    variables = generator.choices(indices, k=generator.randint(2, 5))
    return {"sizes": sizes, "variables": variables, "tensors": tensors}, weights


def random_parts(generator, network, lossy):
    unused = list(range(len(network["tensors"]) + len(network["variables"])))
    number, parts = len(unused), []
    while len(unused) > 1:
        generator.shuffle(unused)
        count = min(len(unused), generator.randint(1, 4))
        part, unused = {"of": unused[:count]}, [*unused[count:], number]
        order = [[count + k - 1 if k else 0, k + 1] for k in range(count - 1)]
        if generator.random() < 0.3:
            index = generator.randrange(len(network["sizes"]))
            part |= {"split": index, "orders": [order] * network["sizes"][index]}
        elif order:
            part["order"] = order
        if lossy and generator.random() < 0.4:
            part |= {generator.choice(["rows", "columns"]): generator.randint(1, 3), "seed": number}
        if generator.random() < 0.6:
            part |= {"close": generator.choice(["row", "column"]), "factor": 1}
        parts.append(part)
        number += 1
    return parts


def mended(certificate):
    """The rank that the checker accepts, once each note that it refuses is dropped or corrected."""
    parts = certificate["evidence"]["lower"]["parts"]
    while place := re.match(
        r"rejected: evidence.lower.parts\[(\d+)\]", why := verdict(certificate)
    ):
        part = parts[int(place[1])]
        if factor := re.search(r"factor: expected (\d+)", why):
            part["factor"] = int(factor[1])
        elif "split" in why:
            order = part.pop("orders")[0]
            del part["split"]
            part |= {"order": order} if order else {}
        else:
            notes = ("rows", "columns", "seed") if "has only" in why else ("close", "factor")
            for note in notes:
                part.pop(note, None)
    if why == "rejected: evidence.lower: the tensor is zero at the fixed values":
        return 0
    return int(re.fullmatch(r"rejected: claim.rank_at_least: expected (\d+), found .*", why)[1])


@pytest.mark.parametrize("lossy", [False, True])
def test_random_evidence_proves_the_literal_rank_unless_it_drops_lines(lossy):
    generator, seen = random.Random(0), Counter()
    for _ in range(200):
        network, weights = random_network(generator)
        variables = range(len(network["variables"]))
        rows = sorted(generator.sample(variables, generator.randint(1, len(variables) - 1)))
        prime, parts = generator.choice([2, 3, 101, 101]), random_parts(generator, network, lossy)
        fixed = (
            {"fixed": [[generator.choice(variables), 0]]} if generator.random() < lossy / 3 else {}
        )
        lower = blocks(*parts, **fixed) | {"modulus": prime}
        certificate = rank(network, lower, CUT, 999, 999, weights, ",".join(map(str, rows)))
        proved, literal = mended(certificate), literal_rank(network, weights, rows, prime)
        assert proved <= literal if lossy else proved == literal
        *inner, _ = certificate["evidence"]["lower"]["parts"]
        seen["closed"] += proved > 1 and any(part.get("factor", 1) > 1 for part in inner)
        seen["split"] += proved > 0 and any("split" in part for part in inner)
    assert min(seen.values()) > 0


@pytest.mark.parametrize(
    ("sample", "path", "value", "reason"),
    [
        (FORK, f"{PART}.0.factor", 3, "parts[0].factor: expected 2, the number of this part's"),
        (FORK, f"{PART}.0.rows", 2, "parts[0]: to close this part takes rank 4, and it has rank 2"),
        (FORK, f"{PART}.0.close", "column", "parts[0].factor: expected 4"),
        (FORK, f"{PART}.0.rows", 5, "parts[0]: this part has only 5 rows"),
        (FORK, f"{PART}.1.of", [1, 4], "parts[1].of: operand 4 is used twice"),
        (FORK, f"{PART}.1.of", [1, 9], "parts[1].of: operand 9 is used twice, or is not yet made"),
        (FORK, f"{PART}.1.of", [], "parts[1].of: expected at least one operand"),
        (FORK, f"{PART}.2", ..., "parts: operand 2 is not used"),
        (FORK, "evidence.lower.fixed", [[3, 2]], "fixed[0][1]: expected an integer from 0 to 1"),
        (FORK, "evidence.lower.modulus", 100, "modulus: expected a prime"),
        (SPLIT, f"{PART}.0.split", 0, "parts[0]: only the part's own tensors may have the split"),
        (SPLIT, f"{PART}.0.orders.1", ..., "parts[0]: only the part's own tensors"),
    ],
)
def test_a_guard(sample, path, value, reason):
    assert verdict(changed(sample, path, value)).startswith(f"rejected: evidence.lower.{reason}")


MATRIX = {"sizes": [2, 2], "variables": [0, 1], "tensors": [[0, 1]]}
WHOLE = {"of": [0, 1, 2], "order": [[0, 1], [2, 3]]}


def test_blocks_need_given_weights():
    found = verdict(rank(MATRIX, blocks(WHOLE), CUT, 2, 2))
    assert found == "rejected: evidence.lower.rule: blocks need given weights"


def test_a_part_that_the_prime_divides_is_not_closed():
    lower = blocks(WHOLE | {"close": "row", "factor": 2})
    found = verdict(rank(MATRIX, lower, CUT, 2, 2, [[[101, 0], [0, 202]]]))
    assert found == "rejected: evidence.lower.parts[0]: this part is zero"


def test_a_dead_value_cannot_be_fixed():
    found = verdict(rank(MATRIX, blocks(WHOLE, fixed=[[0, 1]]), CUT, 1, 2, [[[1, 2], [0, 0]]]))
    assert found == "rejected: evidence.lower: the tensor is zero at the fixed values"


def test_version_2_has_no_blocks():
    assert verdict(changed(FORK, "version", 2)).startswith("rejected: version: version 2 has no")


def test_its_work_is_limited(monkeypatch):
    for limit in "MAX_BLOCK_WORK", "WORK_FOR_EACH_VARIABLE":
        monkeypatch.setattr(limits, limit, 0)
    assert verdict(FORK).startswith("over-limit: evidence.lower")
