import copy
import pickle
import subprocess
import sys
from itertools import combinations, permutations
from math import prod

import pytest
from flint import fmpq_mpoly, fmpq_mpoly_ctx
from hypothesis import given, reject

from cacsym import LimitError, polynomial
from cacsym.network import Conv, Input, Network, Pool
from cacsym.poly import bounded, expansion, listing, pairs
from cacsym.powers import Powers
from tests.poly.reference import (
    literal_minor,
    literal_value,
    model,
    paired_trees,
    python_value,
    rational,
    seeded_weights,
)

SMALL = [[1, 1, 1], [1, 2, 2], [2, 3, 2], [2, 2, 3], [1, 4, 3], [1, 2, 2, 3], [2, 3, 2, 2]]
SMALL += [[1, 1, 3, 2], [2, 1, 3, 2], [2, 2, 3, 1], [1, 2, 2, 1, 2]]


def leibniz(matrix):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(columns, 2))
        * prod(row[j] for row, j in zip(matrix, columns, strict=True))
        for columns in permutations(range(len(matrix)))
    )


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("rs", SMALL, ids=str)
def test_every_method_equals_the_definition_as_a_polynomial(rs, shared):
    network = model(rs, shared, y=rs[0] - 1)
    p = polynomial(network).expand()
    matrix = literal_minor(network, p.context().gens())
    assert polynomial(network).matrix() == matrix
    assert p == leibniz(matrix) == expansion.by_minors(network)
    assert p == expansion.by_cauchy_binet(network)
    assert {sum(monomial) for monomial in p.monoms()} == {int(polynomial(network).degree)}
    assert expansion.fewest_terms(network) <= Powers.of(len(p))


@given(paired_trees(most_pairs=2))
def test_any_tree_of_pairs(network):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bounded, "MAX_TERMS", 10_000)
        try:
            p = polynomial(network).expand()
        except LimitError:
            reject()
    weights = seeded_weights(network)
    assert p(*map(rational, weights)) == literal_value(network, weights)
    assert expansion.fewest_terms(network) <= Powers.of(len(p))
    if not pairs.is_product(network.shape):
        assert expansion.by_cauchy_binet(network) == expansion.by_minors(network)


@pytest.mark.parametrize(
    ("rs", "shared", "terms"),
    [
        ([1, 2, 2], False, 4),
        ([1, 3, 3], False, 36),
        ([1, 2, 2, 2], False, 1215),
        ([2, 3, 2, 2], False, 6318),
        ([2, 3, 2, 2], True, 459),
        ([1, 2, 3, 2], False, 141_687),
        ([1, 11, 2, 2], False, 1_181_466),
        ([1] * 66, True, 1),
    ],
)
def test_numbers_of_terms(rs, shared, terms):
    found = len(polynomial(model(rs, shared)).expand())
    assert found == terms


@pytest.mark.parametrize("rs", [[2, 3, 2, 2], [1, 5, 5], [1] * 9])
def test_python_reads_the_expansion(rs):
    p, weights = polynomial(rs), seeded_weights(model(rs))
    assert python_value(p.render(form="expanded"), weights) == p.value(weights) != 0


def test_every_result_can_be_pickled():
    p = polynomial([2, 3, 2, 2])
    x, y = fmpq_mpoly_ctx.get(("y z", "y"), "degrevlex").gens()
    assert type(p.expand()) is fmpq_mpoly
    for result in (p, p.expand(), p.matrix(), p.value(range(34)), x**99 / 3**10_000 - y, x - x):
        assert pickle.loads(pickle.dumps(result)) == result == copy.deepcopy(result)


def test_another_process_reads_the_pickle():
    p = polynomial([1, 2, 2]).expand()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer), end='')"
    assert subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(p)) == (
        str(p).encode()
    )


def test_no_bracket_holds_more_than_a_hundred_terms():
    counts, longest = [1], 0
    for character in listing.join_sum(["w0", "-w1"] * 5001).replace("(-", "("):
        if character == "(":
            counts.append(1)
        elif character == ")":
            longest = max(longest, counts.pop())
        counts[-1] += character in "+-"
    assert (longest, counts) == (100, [2])


@pytest.mark.parametrize("rs", [[1, 2, 4, 2], [1, 1, 3, 3]], ids=str)
def test_shared_halves_split_the_determinant(rs):
    network = model(rs, shared=True)
    weights, r = seeded_weights(network), rs[-1]
    blocks = expansion._split_by_symmetry(literal_minor(network, weights))
    assert [len(block) for block in blocks] == [r * (r + 1) // 2, r * (r - 1) // 2]
    assert rational(prod(map(leibniz, blocks))) == literal_value(network, weights)


@pytest.mark.parametrize("rs", [[2, 1, 4, 2], [2, 2, 1, 3, 1]], ids=str)
def test_one_row_over_each_pair_gives_blocks(rs):
    network = model(rs, shared=True, y=1)
    assert expansion.by_blocks(network) == expansion.by_minors(network)


def test_a_bare_input_leaves_no_choice_of_rows():
    network = Network(Conv((1, 3), Pool(Input(3), Conv((3, 2), Input(2)))))
    assert expansion.fewest_terms(network) == Powers.of(len(polynomial(network).expand()))


def test_a_product_taken_in_parts_is_the_same(monkeypatch):
    ring = bounded.BoundedRing(model([1, 1, 1]))
    base = 1 - 2 * ring.context.gen(0)
    monkeypatch.setattr(bounded, "MAX_TERMS", 50)
    assert ring.times(base**20, base**23) == base**43
    assert ring.power(base**9, 4) == base**36


@pytest.mark.parametrize(
    "network",
    [
        model([1] + [100] * 17),
        model([1] + [2] * 65, shared=True),
        model([1] + [3] * 64 + [2]),
        model([1] * 66),
        model([1, 4096, 4096]),
        model([1, 2, 2, 2, 2]),
        model([1, 2, 2, 2, 2], shared=True),
        model([1, 7, 7]),
        Network(Pool(Conv((1, 40), Pool(Input(40), Input(40))), model([1, 3, 2]).shape)),
        model([1, 1, 1, 1, 1, 2, 2], shared=True),
    ],
    ids=repr,
)
def test_large_expansions_are_refused(network):
    with pytest.raises(LimitError, match=r"limit of .*closed form"):
        polynomial(network).expand()


@pytest.mark.parametrize(
    ("module", "limit", "needed", "rs"),
    [
        (bounded, "MAX_TERMS", 6318, [2, 3, 2, 2]),
        (bounded, "MAX_TERMS", 144, [1, 4, 3]),
        (bounded, "MAX_VARIABLES", 34, [2, 3, 2, 2]),
        (bounded, "MAX_TERM_PRODUCTS", 6, [1, 2, 2]),
        (bounded, "MAX_BYTES", 468, [1, 2, 2]),
        (expansion, "MAX_SIZE", 4, [2, 3, 2, 2]),
        (expansion, "MAX_DETERMINANT_SIZE", 3, [1, 4, 3]),
        (expansion, "MAX_MATRIX_OPERATIONS", 92, [1, 9, 2]),
    ],
)
def test_limits(module, limit, needed, rs, monkeypatch):
    monkeypatch.setattr(module, limit, needed)
    polynomial(rs).expand()
    monkeypatch.setattr(module, limit, needed - 1)
    with pytest.raises(LimitError, match=f"{needed - 1:,}"):
        polynomial(rs).expand()
