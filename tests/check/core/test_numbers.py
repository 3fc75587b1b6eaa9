from fractions import Fraction
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym.check.core.fields import Field, brief
from cacsym.check.core.products import Product
from tests.support.literal import number
from tests.support.outcomes import past, refusal

factors = st.lists(st.tuples(st.integers(1, 40), st.integers(-30, 30)), max_size=5)


def value(pairs):
    return prod((Fraction(base) ** exponent for base, exponent in pairs), start=Fraction(1))


def field(text):
    return Field({"n": text})["n"]


@given(factors, factors)
def test_products_compare_and_multiply_as_fractions_do(a, b):
    assert (Product(a) == Product(b)) == (value(a) == value(b))
    assert Product(a).times(Product(b)) == Product.of(value(a) * value(b))


@given(factors, st.sampled_from([2, 6, Fraction(1, 2), Fraction(6, 35)]))
def test_a_product_differs_from_its_multiples(pairs, ratio):
    assert Product(pairs) != Product.of(value(pairs) * ratio)


@given(factors)
def test_what_is_printed_reads_back(pairs):
    text = str(Product(pairs))
    assert number(text) == value(pairs)
    assert field(text).number() == Product(pairs)


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [
        ("4", "2^2", True),
        ("3/8", "2^-3*3", True),
        ("6/4", "3/2", True),
        ("1", "7^0*1^9", True),
        ("2*2", "4^1", True),
        ("0", "0", True),
        (f"100^{2**127}", f"2^{2**128}*25^{2**127}", True),
        (f"100^{2**127}", f"100^{2**127 + 1}", False),
        ("6*35", "10*21", True),
        ("6*35", "10*7", False),
        ("2", "3", False),
        ("2", "1/2", False),
        ("0", "1", False),
        ("0", "2", False),
        ("0", "1/2", False),
    ],
)
def test_numbers_are_compared_by_value(a, b, equal):
    a, b = field(a).number(), field(b).number()
    assert (a == b) == (b == a) == equal


@pytest.mark.parametrize(
    ("pairs", "text"),
    [
        ([], "1"),
        ([(0, 3), (10, 999)], "0"),
        ([(0, 0)], "1"),
        ([(3, 1), (2, -3)], "3/8"),
        ([(3, 1), (333333333333, 1)], "999999999999"),
        ([(10, 12)], "10^12"),
        ([(10, -12)], "10^-12"),
        ([(10, 12), (1, 5), (7, 2), (7, -2), (3, 1)], "3*10^12"),
        ([(2, 58), (4, -28)], "4"),
        ([(2, 57), (4, -29)], "2^57*4^-29"),
        ([(2, 2**200), (4, -(2**199))], f"2^{2**200}*4^-{2**199}"),
    ],
)
def test_only_short_numbers_are_multiplied_out(pairs, text):
    assert str(Product(pairs)) == text


def test_zero_times_anything_is_zero():
    assert Product([(0, 2), (3, 1)]) == Product.of(0)


@pytest.mark.parametrize(
    "text",
    ["", "-1", "01", "0^1", "2*0", "2^", "2^-0", "2**2", "2^2^2", "2*", "1/2^2", "0/1", "2 "],
)
def test_a_malformed_number_is_rejected(text):
    assert refusal(Field.number, field(text)) == (
        f'rejected: n: expected a number such as "3/8" or "100^32768", found {brief(text)}'
    )


def test_another_number_is_rejected():
    assert refusal(Field.equals, field("2^3"), Product.of(4)) == (
        'rejected: n: expected 4, found "2^3"'
    )


def test_the_limits_just_inside_and_outside():
    field("1" + "0" * 3999).equals(Product([(10, 3999)]))
    found = refusal(Field.number, field("1" + "0" * 4000))
    assert found == past("n", 4000, "characters in a number")

    field("*".join("2" * 512)).equals(Product([(2, 512)]))
    assert refusal(Field.number, field("*".join("2" * 513))) == past(
        "n", 512, "factors in a number"
    )

    cancelling = [(2**k, (-1) ** k) for k in range(1, 513)]
    field("2^256").equals(Product(cancelling))
    found = refusal(Field.equals, field("2^256*3"), Product([*cancelling, (3, 1)]))
    assert found == past("n", 512, "factors in a number")


def test_a_product_equals_only_a_product():
    assert Product.of(2) != "2"
