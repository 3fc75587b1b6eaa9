"""The PSDD reader, against the definition of a PSDD's probabilities."""

import math
import random
from contextlib import suppress
from itertools import product

import pytest

from cacsym import evaluate, load_network, rank
from cacsym.errors import InputError, LimitError
from cacsym.network import as_tensor_network, circuit, dense_tensor

SMALL = """c two variables
psdd 5
L 0 0 2
L 1 0 -2
T 2 2 1 -1.3862943611198906
L 3 2 -1
L 7 2 1
D 4 1 2 0 2 -0.6931471805599453 1 3 -0.6931471805599453
"""


def load(tmp_path, text, name="model.psdd", encoding="utf-8"):
    (path := tmp_path / name).write_bytes(text.encode(encoding))
    return load_network(path)


def random_psdd(rng, variables):
    """Its lines, and the function that its root computes."""
    lines, functions = [], []

    def add(kind, rest, function):
        lines.append(f"{kind} {len(lines)} 0 {rest}")
        functions.append(function)
        return len(lines) - 1

    def leaf(v):
        if rng.random() < 0.4:
            sign = rng.choice([1, -1])
            return add("L", sign * (v + 1), lambda x: float(x[v] == (sign > 0)))
        p = rng.random()
        return add("T", f"{v + 1} {math.log(p)}", lambda x: p if x[v] else 1 - p)

    def decision(pairs):
        weights = [rng.random() for _ in pairs]
        terms = [(a, b, w / sum(weights)) for (a, b), w in zip(pairs, weights, strict=True)]
        rest = f"{len(terms)} " + " ".join(f"{a} {b} {math.log(w)}" for a, b, w in terms)
        return add(
            "D", rest, lambda x: sum(w * functions[a](x) * functions[b](x) for a, b, w in terms)
        )

    def nodes(scope, count):
        if len(scope) == 1:
            return [leaf(scope[0]) for _ in range(count)]
        cut = rng.randrange(1, len(scope))
        halves = [nodes(part, rng.randint(1, 3)) for part in (scope[:cut], scope[cut:])]
        pairs = list(product(*halves))
        some = (rng.sample(pairs, rng.randint(1, len(pairs))) for _ in range(count - 1))
        return [decision(pairs), *map(decision, some)]

    [root] = nodes(rng.sample(range(variables), variables), 1)
    elements = sum(int(line.split()[3]) for line in lines if line[0] == "D")
    return "\n".join([f"psdd {len(lines) + elements}", *lines]), functions[root]


def test_variable_1_is_variable_0_and_state_0_is_false(tmp_path):
    tensor = dense_tensor(as_tensor_network(load(tmp_path, SMALL)))
    assert tensor.vec == pytest.approx([1 / 2, 3 / 8, 0, 1 / 8], rel=1e-15)


@pytest.mark.parametrize("seed", range(25))
def test_the_circuit_gives_the_probabilities(tmp_path, seed):
    text, probability = random_psdd(random.Random(seed), variables := 1 + seed % 5)
    network = load(tmp_path, text)
    for state in product((0, 1), repeat=variables):
        [value] = evaluate(network, [[1 - x, x] for x in state])
        assert float(value) == pytest.approx(probability(state), rel=1e-12)


def test_a_variable_may_have_both_logarithms_with_false_first(data):
    network = load_network(data / "faults" / "two-logs.psdd")
    tensor = dense_tensor(as_tensor_network(network))
    assert tensor.vec == pytest.approx([0.45, 0.05, 0.125, 0.375], rel=1e-15)
    assert evaluate(network, [[0, 1], [0, 1]]) == [pytest.approx(0.375, rel=1e-15)]


def test_a_file_that_ends_inside_a_number_is_refused(data):
    with pytest.raises(InputError, match=r"line 16: .* add up to 1\.11788.* cut short"):
        load_network(data / "faults" / "cut.psdd")


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_a_file_cut_anywhere_is_refused_or_has_lost_only_rounding(tmp_path, seed):
    text, _ = random_psdd(random.Random(seed), 3)
    whole = dense_tensor(as_tensor_network(load(tmp_path, text))).vec
    for length in range(len(text)):
        with suppress(InputError):
            cut = dense_tensor(as_tensor_network(load(tmp_path, text[:length]))).vec
            assert cut == pytest.approx(whole, abs=1e-13)


def test_rounded_logarithms_need_no_last_line_break(tmp_path):
    text = SMALL.replace("-0.6931471805599453", "-0.693147")
    assert load(tmp_path, text.rstrip()) == load(tmp_path, text)
    with pytest.raises(InputError, match="end it with a line break"):
        load(tmp_path, text[:-2])


def test_a_rank_is_proved(tmp_path):
    claim = rank(load(tmp_path, SMALL), "even").claim
    assert (claim["rank_at_least"], claim["exact"]) == ("2", True)


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (SMALL.replace("\n", "\r\n"), "a.psdd", "utf-8-sig"),
        (SMALL.replace("\n", "\r"), "a.txt", "utf-16"),
        (SMALL.replace(" ", "\t ").replace("\n", " \n\n").rstrip(), "a", "utf-8"),
        (SMALL.replace("psdd 5\n", ""), "A.PSDD", "utf-8"),
    ],
)
def test_spelling_does_not_matter(tmp_path, text, name, encoding):
    assert load(tmp_path, text, name, encoding) == load(tmp_path, SMALL)


def test_minus_infinity_is_a_probability_of_zero(tmp_path):
    network = load(tmp_path, SMALL.replace("-1.3862943611198906", "-Inf"))
    assert dense_tensor(as_tensor_network(network)).vec == (0.5, 0.5, 0, 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SMALL, "", "has no nodes"),
        ("L 3 2 -1", "L 3 2 0", "line 6: expected L ID VTREE LITERAL"),
        ("L 3 2 -1", "L 2 2 -1", "line 6: there is already a node 2"),
        ("L 3 2 -1", "F 3", "line 6: expected a line that begins with L, T, D or c"),
        ("L 3 2 -1", "L 3 2 x", "line 6: expected an integer"),
        ("L 3 2 -1", "L 3 2 -2", "line 8: this node splits its variables otherwise"),
        ("T 2 2 1", "T 2 2 -1", "line 5: expected T ID"),
        ("-1.3862943611198906", "0.25", "expected the logarithm of a probability"),
        ("-1.3862943611198906", "-1 -1", "line 5: this node's probabilities add up to 0.735759"),
        ("-1.3862943611198906", "-1 -1 -1", "line 5: expected T ID"),
        ("-0.6931471805599453", "-1", "line 8: .* expected the natural logarithms"),
        ("psdd 5", "psdd 50", "announces 50 nodes, and the file has 6"),
        ("L 7 2 1", "L 7 2 3", "reads variable 2 but not variable 3"),
        ("-1.3862943611198906", "nan", "expected the logarithm of a probability"),
        ("-1.3862943611198906", "-1,38", "expected the logarithm of a probability"),
        ("D 4 1 2 0", "D 4 1 3 0", "line 8: expected D ID"),
        ("D 4 1 2 0", "D 4 1 2 9", "line 8: no earlier line has node 9"),
        (" 1 3 -0.69", " 0 2 -0.69", "one element twice"),
        (" 1 3 -0.69", " 3 1 -0.69", "splits its variables otherwise"),
        ("2\nL 1 0 -2", "3\nL 1 0 -3", "reads variable 3 but not variable 2"),
        ("D 4", "D 5 1 1 0 7 0\nD 4", "line 8: no node uses this one"),
        (SMALL, SMALL + SMALL, "line 10: expected a line that begins"),
    ],
)
def test_a_fault_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, SMALL.replace(old, new))


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(LimitError, match="write -inf"):
        load(tmp_path, SMALL.replace("-1.3862943611198906", "-1e9999"))
    monkeypatch.setattr(circuit, "MAX_WEIGHTS", 9)
    with pytest.raises(LimitError, match="passes the limit of 9 weights"):
        load(tmp_path, SMALL)
