"""The closed form of the AFP's polynomial p: a product if r_0 ≤ M, and otherwise a determinant."""

from typing import NamedTuple

from cacsym.check.arithmetic.products import Product
from cacsym.check.values.facts import Fact
from cacsym.check.values.models import DeepModel


class PolynomialForm(NamedTuple):
    fact: Fact
    size: Product  #: of the matrix whose determinant is p
    degree: Product
    determinant_power: Product | None  #: of each lowest matrix's, in the product form


def polynomial_form(model: DeepModel, is_polynomial: Fact) -> PolynomialForm:
    """Each entry of the matrix is linear in every convolution, and there are 2N - 1 of those."""
    r, N_half = model.r, model.N_half
    size = Product([(r, N_half)])
    degree = size.times(Product.of(4 * N_half - 1))
    power = Product([(r, N_half - 1)]) if model.r_0 <= model.M else None
    lemma = "polynomial_determinant_form" if power is None else "polynomial_product_form"
    fact = Fact(lemma, is_polynomial, r=r, N_half=N_half, degree=degree, determinant_power=power)
    return PolynomialForm(fact, size, degree, power)
