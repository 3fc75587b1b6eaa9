"""A typeset formula must mean what was typed."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import load_network, polynomial
from cacsym.feedforward.expression import parse
from cacsym.poly import listing
from cacsym.report import formulas
from tests.report.samples import words

SIGNS = {"−": "-", "·": "*", "\u2062": "*"}
POINT = {"x": Fraction(3, 7), "y": Fraction(5, 11), "F": Fraction}


def as_python(element):
    """MathML as a reader takes it: only what is visible groups its terms."""
    parts = list(map(as_python, element))
    match element.tag:
        case "mfrac":
            return "(({})/({}))".format(*parts)
        case "msup":
            return "{}**({})".format(*parts)
        case "mn":
            return element.text
    return "".join(parts) or SIGNS.get(element.text, element.text)


def latex_as_python(text):
    text = re.sub(r"\\left|\\right", "", text).replace(r"\cdot", "*").replace("^", "**")
    text = text.replace(r"\frac", "F").replace("}{", "},{").replace("{", "(").replace("}", ")")
    while "F(" in text:  # F(a),(b) becomes ((a)/(b)), from the innermost fraction outwards
        start = text.rindex("F(")
        middle = closing(text, start + 1)
        end = closing(text, middle + 1)
        text = f"{text[:start]}({text[start + 1 : middle]}/{text[middle + 1 : end]}){text[end:]}"
    return re.sub(r"(?<=[\w)]) (?=[\w(])", "*", text)


def closing(text, start):
    ends = range(start + 1, len(text) + 1)
    return next(end for end in ends if text.count("(", start, end) == text.count(")", start, end))


def value(python):
    try:
        return eval(re.sub(r"\d+", r"F(\g<0>)", python), dict(POINT))
    except ZeroDivisionError:
        return None


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "1", "2"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["({})", "-{}", "({})^2", "({})^-1"]), inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_a_typeset_expression_has_the_value_of_the_typed_one(typed):
    term = formulas.typeset(parse(typed))
    mathml = ElementTree.fromstring(f"<math>{term.mathml}</math>")
    expected = value(typed.replace("^", "**"))
    assert value(as_python(mathml)) == expected
    assert value(latex_as_python(term.latex)) == expected


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("x-(y-z)", "x−(y−z)"),
        ("2*2*y*x", "2·2·y·x"),
        ("(x+1)*-y", "(x+1)·(−y)"),
        ("(x/2)^3 + 1e-3^2", "(x2)3+(1e−3)2"),
        ("max(abs(-x), pi)", "max(|−x|,π)"),
        ("sin(0)*9^9^9^9", "sin(0)·9999"),
    ],
)
def test_nothing_is_evaluated_or_reordered(expression, shown):
    assert words(formulas.typeset(parse(expression)).mathml) == shown


def test_a_power_is_never_multiplied_out():
    assert formulas.number(f"3^{2**127}*5").latex == rf"3^{{{2**127}}} \cdot 5"


@pytest.mark.parametrize("rs", ["1,1,1", "2,3,2,2", "1,3,3", "1,2,2,2,2"])
@pytest.mark.parametrize("shared", [False, True])
def test_p_written_out_has_the_value_of_p(rs, shared):
    network = load_network(rs, shared=shared)
    factors = listing.written(polynomial(network).factors())
    weights = [Fraction(i * i + 1, i + 2) for i in range(network.weight_space_dim)]
    point = {f"w{i}": weight for i, weight in enumerate(weights)}
    parts = formulas.written_out(factors)
    mathml = ElementTree.fromstring(f"<math>{''.join(part.mathml for part in parts)}</math>")
    latex = re.sub(r"_\{(\d+)\}", r"\1", " ".join(part.latex for part in parts))
    for shown in as_python(mathml), latex_as_python(latex.partition("= ")[2]):
        python = re.sub(r"(?<=[\d)])(?=[w(])", "*", shown.rpartition("=")[2])
        assert eval(python, dict(point)) == eval("*".join(factors), dict(point))
