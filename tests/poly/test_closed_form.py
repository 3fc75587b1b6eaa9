"""Every way of writing p, read back and compared with the definition at seeded points."""

import json
import re
from functools import reduce
from itertools import product
from math import prod

import flint
import numpy as np
import pytest
import sympy
from hypothesis import given, settings

from cacsym import InputError, LimitError, polynomial
from cacsym.network import Conv, Input, Network, Pool, deep_model, pool
from cacsym.poly import layout, listing, render, symbolic
from tests.poly.reference import (
    LAYERED,
    literal_minor,
    literal_value,
    model,
    paired_trees,
    python_value,
    rational,
    seeded_weights,
)


def follow_equations(form, weights):
    """Do what the text of the indexed form says, with the matrices where the JSON puts them."""
    scope = {"I": np.eye(9, dtype=int).astype(object), "prod": prod}
    for matrix in form["matrices"]:
        start, shape = int(matrix["offset"]), (matrix["rows"], matrix["columns"])
        entries = np.array([int(w) for w in weights[start : start + prod(shape)]], dtype=object)
        name, _, index = matrix["name"].rstrip("]").partition("[")
        if index:
            scope.setdefault(name, {})[int(index)] = entries.reshape(shape)
        else:
            scope[name] = entries.reshape(shape)

    def python(text):
        text = re.sub(r"(\d)j", r"\1*j", text)
        return re.sub(r"for (\w) < (\d+)", r"for \1 in range(\2)", text)

    def define(line):
        equation, _, condition = line.partition("   for ")
        name, index, formula = re.fullmatch(r"(\w+)\[(\w+)\] = (.*)", equation).groups()
        many = re.match(r"j < (\d+)", condition)
        for scope["j"] in range(int(many[1])) if many else [0]:
            scope.setdefault(name, {})[eval(index, scope)] = eval(python(formula), scope)

    head, *lines = form["equations"]
    for line in (line for line in lines if line[0] in "UV"):
        define(line)
    U, V = ([scope[name][j] for j in sorted(scope[name])] for name in "UV")
    widths = [int(k) for line in lines for k in re.findall(r"a\[\w+\] < (\d+)", line)]
    widths *= len(U) // len(widths)
    for scope["a"] in product(*map(range, widths)):
        for line in reversed([line for line in lines if line[0] in "bB"]):
            define(line)
    B = list(scope["B"].values())

    def det(matrix):  # a bare input's identity matrix is as high as its pool is wide
        return int(flint.fmpz_mat(matrix[: matrix.shape[1]].tolist()).det())

    if "kron" in head:
        U, V = (reduce(np.kron, [m[:k] for m, k in zip(x, widths, strict=True)]) for x in (U, V))
        return det(U.T @ np.diag(np.array(B, dtype=object)) @ V)
    formula = python(head.removeprefix("p(w) = ")).replace("prod(B[a] for all a)", "prod(B)")
    return eval(formula, scope | {"det": det, "B": B})


def unfold(expression, weights):
    """The value of an unevaluated SymPy formula, by the textbook meaning of each node."""

    def at(node, bound):
        if node.is_Integer or node.is_Symbol:
            return int(node) if node.is_Integer else bound[node]
        if isinstance(node, sympy.Indexed):
            return int(weights[at(node.indices[0], bound)])
        if isinstance(node, sympy.Sum | sympy.Product):
            ((index, low, high),) = node.limits
            values = range(at(low, bound), at(high, bound) + 1)
            combine = sum if isinstance(node, sympy.Sum) else prod
            return combine(at(node.function, bound | {index: i}) for i in values)
        if isinstance(node, sympy.Determinant):
            size, (indices, entry) = range(at(node.arg.rows, bound)), node.arg.lamda.args
            rows = [[at(entry, bound | {indices[0]: i, indices[1]: j}) for j in size] for i in size]
            return int(flint.fmpz_mat(rows).det())
        if node.is_Rational:
            return flint.fmpq(node.p, node.q)
        return OPERATIONS[type(node)](*(at(argument, bound) for argument in node.args))

    return at(expression, {})


OPERATIONS = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: prod(factors),
    sympy.Pow: lambda base, power: base**power if power >= 0 else flint.fmpq(base) ** power,
    sympy.Mod: lambda a, b: a % b,
    sympy.floor: lambda a: int(flint.fmpq(a).floor()),
    sympy.KroneckerDelta: lambda a, b: int(a == b),
}


def check_every_form(network):
    p, weights = polynomial(network), seeded_weights(network)
    expected = literal_value(network, weights)
    form = json.loads(p.render("json"))
    assert follow_equations(form, weights) == expected
    if int(p.size) <= 9:
        assert unfold(p.sympy(indexed=True), weights) == expected
        point = {sympy.Symbol(f"w{i}"): sympy.Integer(int(w)) for i, w in enumerate(weights)}
        assert int(p.sympy().xreplace(point).doit()) == expected
        assert p.sympy_matrix().xreplace(point).tolist() == literal_minor(network, weights)
    assert ("factors" in form) == (form["form"] == "product")
    if "factors" in form:
        assert python_value(str(p), weights) == expected
        factors = [
            python_value(f["polynomial"], weights) ** int(f["power"]) for f in form["factors"]
        ]
        assert prod(factors) == expected
    assert literal_value(network, [2 * w for w in weights]) == 2 ** int(p.degree) * expected
    assert int(p.size) == len(literal_minor(network, weights))


@pytest.mark.parametrize("network", LAYERED, ids=repr)
def test_layered_networks(network):
    check_every_form(network)


@settings(max_examples=60)
@given(paired_trees())
def test_any_tree_of_pairs(network):
    check_every_form(network)


def test_sympy_itself_evaluates_the_indexed_product():
    network = model([2, 3, 2, 2], y=1)
    weights = seeded_weights(network)
    formula = polynomial(network).sympy(indexed=True).doit()
    formula = formula.replace(lambda m: isinstance(m, sympy.FunctionMatrix), sympy.ImmutableMatrix)
    point = {w: int(weights[w.indices[0]]) for w in formula.atoms(sympy.Indexed)}
    assert int(formula.xreplace(point).doit()) == literal_value(network, weights)


@pytest.mark.parametrize("network", [n for n in LAYERED if not n.shared], ids=repr)
def test_the_rule_by_layer_gives_the_listed_offsets(network, monkeypatch):
    form = json.loads(polynomial(network).render("json"))
    monkeypatch.setattr(layout, "_FEW_MATRICES", 0)
    rules = {}
    for line in layout.legend(network):
        name, formula = line.partition("; ")[2].split("(j) = ")
        rules[name] = eval(f"lambda j: {formula}", rules)
    for matrix in form["matrices"]:
        layer, position = map(int, re.findall(r"\d+", matrix["name"]))
        assert rules[f"o{layer}"](position) == int(matrix["offset"])


def test_the_legend_names_each_entry():
    text = str(polynomial([2, 3, 2, 2]))
    assert "# W1[1] = [[w20, w21], [w22, w23], [w24, w25]]" in text
    assert "# W0[1][row, col] = w[30 + 5*row + col], 5x5" in str(polynomial([1, 5, 5]))


def test_equal_factors_are_merged():
    assert polynomial(model([1, 2, 2, 2], shared=True)).factors() == [
        ("w6*w9 - w7*w8", 8),
        ("w0*w2**2 + w1*w4**2", 1),
        ("w0*w2*w3 + w1*w4*w5", 2),
        ("w0*w3**2 + w1*w5**2", 1),
    ]


@pytest.mark.parametrize("rs", [[1, 2, 2, 2, 2, 2], [1, 6, 6], [1, 300, 2, 2], [1] * 11])
def test_long_listings_are_python(rs):
    p, weights = polynomial(rs), seeded_weights(model(rs))
    assert python_value(str(p), weights) == p.value(weights) != 0


def test_sixteen_inputs_have_256_upper_factors():
    assert [power for _, power in polynomial([1, 2, 2, 2, 2, 2]).factors()] == [128] * 16 + [
        1
    ] * 256


@pytest.mark.parametrize("depth", [16, 64])
@pytest.mark.parametrize("input_size", [100, 99])
def test_any_size(depth, input_size):
    p = polynomial([1] + [100] * depth + [input_size])
    N = 2**depth
    assert p.size == f"{input_size}^{N // 2}"
    assert p.degree == f"{p.size}*{2 * N - 1}"
    assert p.variables == 100 + (N - 2) * 100**2 + N * 100 * input_size
    assert len(str(p)) < 25_000
    assert "factors" not in json.loads(p.render("json"))
    assert p._repr_latex_().startswith(r"$$\begin{aligned}")
    assert p.sympy().has(sympy.Determinant)


def test_the_large_sympy_formula_prints():
    formula = polynomial([1] + [100] * 17).sympy()
    assert "100**32768" in str(formula)
    assert "100^{32768}" in sympy.latex(formula)


def test_latex_lists_the_factors():
    lines = polynomial(model([1, 2, 2], shared=True)).render("latex").splitlines()
    determinant = "(w_{2} w_{5} - w_{3} w_{4})^{2}"
    assert lines[1:3] == [rf"p(w) ={{}}& {determinant} \\", r"& \cdot w_{0} \\"]


def test_latex_has_the_variables_in_order_and_needs_no_sympy(monkeypatch):
    monkeypatch.setattr(sympy, "latex", None)
    assert "(w_{0} w_{2} w_{14} + w_{1} w_{4} w_{16})" in polynomial([1, 2, 2, 2]).render("latex")


def as_python(latex):
    text = re.sub(r"\\(begin|end)\{aligned\}|p\(w\) =\{\}|[&\n]|\\\\|\\cdot", "", latex)
    text = re.sub(r"\^\{(\d+)\}", r"**\1", re.sub(r"w_\{(\d+)\}", r"w\1", text))
    return re.sub(r"(?<=[\d)]) +(?=[w(])", "*", text).strip()


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("rs", [[1, 1, 1], [1, 3, 3], [2, 3, 2, 2], [1, 1, 2, 1, 1]], ids=str)
def test_latex_has_the_value_of_p(rs, shared):
    p, weights = polynomial(model(rs, shared)), seeded_weights(model(rs, shared))
    closed = p.render("latex").partition("%")[0]
    assert closed.count(r"\cdot") + 1 == len(p.factors())
    assert python_value(as_python(closed), weights) == p.value(weights)
    terms = as_python(p.render("latex", "expanded")).replace(" - ", " + -").split(" + ")
    point = {f"w{i}": rational(w) for i, w in enumerate(weights)}
    assert sum(eval(term, point) for term in terms) == p.value(weights)


def chain(links, width=2):
    leaf = Conv((width, width), Input(width))
    node = link = Conv((width, width), Pool(leaf, leaf))
    for _ in range(links - 1):
        node = Conv((width, width), Pool(link, node))
    return Network(node)


def test_a_long_chain_of_pairs():
    p = polynomial(chain(1500, width=1))
    assert str(p).startswith("p(w) = (det(U[0]) * det(V[0])) * ")
    assert p.value([-1] * p.variables) == -1
    assert p._repr_latex_() is None


@pytest.mark.parametrize(
    ("network", "found"),
    [
        (model([1, 2, 2], inputs=4), "as at depth 1"),
        (Network(Conv((1, 2), pool(*[Input(2)] * 3))), "an odd number of inputs, 3"),
        (Network(Conv((1, 2), pool(*[Input(2)] * 4))), "an input in a pool over more"),
        (Network(Pool(Input(2), Input(2))), "such a pool at the root"),
        (Network(deep_model([1, 2, 2, 2]), variables=(0, 2, 1, 3)), "0 pooled with variable 2"),
    ],
)
def test_networks_without_pairs_are_refused(network, found):
    with pytest.raises(InputError, match=f"{found}.*cacsym rank"):
        polynomial(network)


def test_bad_requests():
    with pytest.raises(InputError, match="only if r_0 <= M"):
        polynomial([1, 3, 2]).factors()
    with pytest.raises(InputError, match="text, latex or json"):
        polynomial([1, 2, 2]).render("html")
    with pytest.raises(InputError, match="closed, expanded or value"):
        polynomial([1, 2, 2]).render("text", "open")


def test_the_text_turns_indexed_past_its_length(monkeypatch):
    p = polynomial([2, 3, 2, 2])
    length = len(re.findall(r"w\d", "".join(text for text, _ in p.factors())))
    monkeypatch.setattr(render, "READABLE", length)
    assert str(p).startswith("(")
    monkeypatch.setattr(render, "READABLE", length - 1)
    assert str(p).startswith("p(w) = ")


@pytest.mark.parametrize(
    ("module", "limit", "needed", "call"),
    [
        (listing, "MAX_LISTED", 52, lambda: polynomial([2, 3, 2, 2]).factors()),
        (layout, "MAX_MATRICES", 11, lambda: polynomial(chain(3)).render()),
        (symbolic, "MAX_HEIGHT", 5, lambda: polynomial([2, 3, 2, 2]).sympy()),
        (symbolic, "MAX_NODES", 6, lambda: polynomial([2, 3, 2, 2]).sympy(indexed=True)),
        (symbolic, "MAX_OPERATIONS", 32, lambda: polynomial([1, 2, 2]).sympy_matrix()),
    ],
)
def test_limits(module, limit, needed, call, monkeypatch):
    monkeypatch.setattr(module, limit, needed)
    call()
    monkeypatch.setattr(module, limit, needed - 1)
    with pytest.raises(LimitError, match=str(needed - 1)):
        call()


def test_rational_points_too():
    network = model([2, 3, 2, 2])
    weights = seeded_weights(network, denominators=(2, 3, 7))
    factors = polynomial(network).sympy().subs({f"w{i}": w for i, w in enumerate(weights)})
    assert rational(factors) == literal_value(network, weights)
