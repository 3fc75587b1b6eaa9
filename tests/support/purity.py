"""The purity by its definition, and networks to try it on."""

from fractions import Fraction

from flint import fmpq, fmpq_mat
from hypothesis import strategies as st

from cacsym.network import matricize
from cacsym.network.tensor_network import dense_tensor

partitions = st.sets(st.integers(0, 3))
BADLY_SCALED = Fraction(1, 10**30), 1, 10**30


def literal_matrix(network, rows):
    matrix = matricize(rows, dense_tensor(network))
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in matrix])


def literal_purity(matrix):
    gram = matrix * matrix.transpose()
    trace = sum(gram[i, i] for i in range(gram.nrows()))
    return sum(x * x for x in gram.entries()) / trace**2 if trace else None
