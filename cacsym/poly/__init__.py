"""The polynomial p(w), from its closed form. docs/theory.md proves that form."""

from cacsym.poly import pickling as pickling
from cacsym.poly.core import Polynomial, polynomial

__all__ = ["Polynomial", "polynomial"]
