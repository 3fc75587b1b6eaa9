"""The field `evidence.arithmetic`: the numbers in which the checker is to compute."""

from cacsym.certificate.parts import Part


class Residues(Part, frozen=True, tag_field="numbers", tag="residues"):
    modulus: int


class Integers(Part, frozen=True, tag_field="numbers", tag="integers"):
    """Exact, in FLINT."""


class Float64(Part, frozen=True, tag_field="numbers", tag="float64"):
    """Balls in NumPy's floats."""


class Balls(Part, frozen=True, tag_field="numbers", tag="balls"):
    """Arb's."""

    bits: int
