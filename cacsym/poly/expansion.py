"""p(w) multiplied out: from its factors if it has any, else by Cauchy-Binet or by minors."""

from collections.abc import Iterator
from math import comb, factorial, isqrt

from flint import fmpq_mpoly

from cacsym.errors import LimitError
from cacsym.network import Conv, Convnet, Network, remove_weights
from cacsym.network.convnet import distinct_nodes, is_pair, preorder
from cacsym.network.matrices import Matrix
from cacsym.poly import bounded, pairs, structure
from cacsym.poly.bounded import BoundedRing, past
from cacsym.powers import Powers

MAX_SIZE = 2**16
MAX_DETERMINANT_SIZE = 12
MAX_MATRIX_OPERATIONS = 2**20
_MAX_ROW_SETS = 2**17


def expand(network: Network) -> fmpq_mpoly:
    """Every term of p, or a LimitError."""
    shape = network.shape
    if fewest_terms(network) > Powers.of(bounded.MAX_TERMS):
        raise LimitError(past(bounded.MAX_TERMS, "terms"))
    if pairs.size(shape) > Powers.of(MAX_SIZE):
        raise LimitError(past(MAX_SIZE, "rows in the minor"))
    if pairs.is_product(shape):
        return by_product(network)
    readers = filter(pairs.reads_pair, distinct_nodes(shape))
    small = all(pair.r <= MAX_DETERMINANT_SIZE for pair in pairs.pairs(shape))
    if network.inputs > 2 and small and all(conv.output_size == 1 for conv in readers):
        return by_blocks(network)
    if pairs.size(shape) > Powers.of(MAX_DETERMINANT_SIZE):
        raise LimitError(past(MAX_DETERMINANT_SIZE, "rows in a determinant"))
    splits = network.shared and network.inputs > 2
    if _has_few_row_sets(shape) and not splits:
        return by_cauchy_binet(network)
    return by_minors(network)


def fewest_terms(network: Network) -> Powers:
    """A lower bound on the number of terms, from the arms and the root alone.

    Zero all but r rows of each arm, and the product form is left. In it det(U')^e has the r!
    vertices of its Newton polytope, and e + 1 terms on an edge. Other rows give other terms.
    B has no minus signs, so every monomial of degree R in the root's row occurs.
    """
    shape = network.shape
    R = pairs.size(shape).at_most(bounded.MAX_TERMS**2)
    bounds = []
    if isinstance(shape, Conv) and not is_pair(shape.of):
        bounds.append((_choose(shape.shape.columns + R - 1, R), 1))
    for pool, r, places in pairs.pairs(shape):
        arms = sum(bool(top.children) for top in pool.children)
        if arms:
            choices = _choose(pool.output_size, r) if arms == 2 else 1
            arms, places = (1, 1) if network.shared else (arms, places)
            terms = max(factorial(min(r, 16)), R // r + 1) if r > 1 else 1
            bounds += [(terms, arms * places), (choices, places)]
    return Powers(bounds)


def _choose(n: int, k: int) -> int:
    """The binomial coefficient, or a smaller number that is also past the limit."""
    return min(comb(n, min(k, n - k, 16)), bounded.MAX_TERMS + 1)


def by_product(network: Network) -> fmpq_mpoly:
    """p from its product form, whose arms' determinants and B share no variable."""
    ring, R = BoundedRing(network), pairs.size(network.shape).at_most(MAX_SIZE)

    def factors() -> Iterator[fmpq_mpoly]:
        for top, places in structure.distinct_arms(ring.net):
            block = structure.arm_matrix(top, top.output_size, ring)
            yield ring.power(structure.determinant(block, ring), places * R // len(block))
        yield ring.product([ring.one, *structure.upper_tensor(ring.net, network.y, ring)])

    return ring.disjoint_product(factors())


def by_blocks(network: Network) -> fmpq_mpoly:
    """With r_1 = 1 the minor is a multiple of a Kronecker product, with one block for each pair."""
    ring, R = BoundedRing(network), pairs.size(network.shape).at_most(MAX_SIZE)

    def factors() -> Iterator[fmpq_mpoly]:
        for node, places in pairs.occurrences(ring.net):
            if pairs.reads_pair(node):
                block = structure.minor(Network(remove_weights(node)), node, ring)
                yield ring.power(structure.determinant(block, ring), places * R // len(block))
        yield ring.power(structure.upper_scale(ring.net, network.y, ring), R)

    return ring.disjoint_product(factors())


def by_cauchy_binet(network: Network) -> fmpq_mpoly:
    """The sum over sets S of R channels of  det (⊗U)_S · det (⊗V)_S · ∏_{a in S} B[a]."""
    ring = BoundedRing(network)
    B = structure.upper_tensor(ring.net, network.y, ring)
    U, V = _kronecker_products(network, ring)
    of_U = structure.maximal_minors(U, ring)
    of_V = of_U if U == V else structure.maximal_minors(V, ring)
    return ring.total(
        ring.product(sorted((ring.product(B[a] for a in S), of_U[S], of_V[S]), key=len))
        for S in of_U
        if of_U[S] and of_V[S]
    )


def by_minors(network: Network) -> fmpq_mpoly:
    ring = BoundedRing(network)
    blocks = _split_by_symmetry(minor(network, ring))
    return ring.product(structure.determinant(block, ring) for block in blocks)


def minor(network: Network, ring: BoundedRing) -> list[list[fmpq_mpoly]]:
    if structure.minor_cost(network.shape, MAX_MATRIX_OPERATIONS + 1) > MAX_MATRIX_OPERATIONS:
        raise LimitError(past(MAX_MATRIX_OPERATIONS, "multiplications for a matrix"))
    return [list(row) for row in structure.minor(network, ring.net, ring)]


def _has_few_row_sets(shape: Convnet) -> bool:
    """Whether Cauchy-Binet, which visits every set of up to R of the K channels, beats minors.

    Those make about K/(K-R+1) terms for each one that does not cancel.
    """
    R = pairs.size(shape).at_most(MAX_DETERMINANT_SIZE)
    channels = Powers((pair.pool.output_size, pair.places) for pair in pairs.pairs(shape))
    K = channels.at_most(_MAX_ROW_SETS)
    sets = sum(comb(K, k) for k in range(R + 1))
    return K > 1.4 * (K - R + 1) and sets <= _MAX_ROW_SETS


def _split_by_symmetry(A: Matrix) -> list[Matrix]:
    """Matrices whose determinants multiply to that of A.

    With shared weights, A commutes with the exchange of the network's halves. It then acts on the
    symmetric vectors and on the antisymmetric ones apart.
    """
    h = isqrt(len(A))
    twin = [b * h + a for a in range(h) for b in range(h)]
    if h < 2 or len(twin) != len(A) or [[A[i][j] for j in twin] for i in twin] != A:
        return [A]
    even = [i for i in range(len(A)) if i <= twin[i]]
    odd = [i for i in even if i != twin[i]]
    return [
        [[A[i][j] + A[i][twin[j]] if j in odd else A[i][j] for j in even] for i in even],
        [[A[i][j] - A[i][twin[j]] for j in odd] for i in odd],
    ]


def _kronecker_products(network: Network, ring: BoundedRing) -> list[Matrix]:
    """⊗ U'_j and ⊗ V'_j, with rows in the order of B's entries."""
    sides: list[Matrix] = [[[ring.one]], [[ring.one]]]
    for j, pair in enumerate(filter(is_pair, preorder(ring.net))):
        tops = pair.children[::-1] if pairs.is_swapped(network, j) else pair.children
        for side, top in enumerate(tops):
            block = structure.arm_matrix(top, pairs.narrowest(pair), ring)
            sides[side] = [ring.kronecker(a, b) for a in sides[side] for b in block]
    return sides
