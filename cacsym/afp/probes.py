"""The questions put to both sides: a HOL term for the AFP, and cacsym's own answer to it."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from flint import fmpq

from cacsym import network as ours
from cacsym.afp.values import Plain, Value
from cacsym.poly import polynomial

#: The AFP's equations build the whole tensor; `Case.is_small` bounds the work of that.
MAX_WORK = 150_000
MAX_INPUTS = 32


class Case(NamedTuple):
    """The parameters of the AFP's locale."""

    rs: tuple[int, ...]
    shared: bool = False
    y: int = 0

    @property
    def is_small(self) -> bool:
        N, widest = 2 * ours.N_half(self.rs), max(self.rs)
        return N <= MAX_INPUTS and max(self.rs[-1] ** N, N) * widest**2 * (widest + N) <= MAX_WORK

    def __str__(self) -> str:
        sharing = "shared" if self.shared else "unshared"
        return f"rs = {','.join(map(str, self.rs))}, {sharing}, y = {self.y}"


BUILT_IN = (
    *(Case((2, 3, 2, 2), shared, y) for shared in (False, True) for y in (0, 1)),
    Case((1, 1, 1)),
    Case((3, 2, 3), y=2),
    Case((1, 4, 3), shared=True),
    Case((1, 2, 2, 3)),
    Case((2, 2, 3, 2), shared=True, y=1),
    Case((1, 2, 1, 2)),
    Case((1, 1, 2, 2, 1, 1)),
    Case((2, 1, 3, 2, 2), y=1),
    Case((1, 2, 2, 2, 2), shared=True),
    *(Case((1, *[100] * 17), shared) for shared in (False, True)),
    Case((2, *range(66, 1, -1)), y=1),
)


class Probe(NamedTuple):
    definition: str  #: the AFP's definition that the term tests
    term: str
    answer: object  #: cacsym's


class Batch(NamedTuple):
    """Probes that share the locale's parameters. In their terms, `w` is the function `seeded`."""

    name: str
    parameters: Mapping[str, Value]
    probes: Iterator[Probe]  #: cacsym computes each answer as the probe is drawn


def seeded(index: int) -> fmpq:
    """A nonzero rational that depends on the index alone, on every machine."""
    sign, numerator, denominator = sha256(f"cacsym {index}".encode()).digest()[:3]
    return fmpq((-1) ** sign * (1 + numerator % 97), 1 + denominator % 7)


def _weights(count: int) -> list[fmpq]:
    return [seeded(i) for i in range(count)]


def general_batch() -> Batch:
    """Definitions outside the locale, on arguments that no deep model gives them."""
    return Batch("general", {}, chain(_matrices(), _lopsided()))


def _matrices() -> Iterator[Probe]:
    for rows, columns in ((2, 3), (3, 2), (3, 3), (1, 1)):
        for make in (ours.id_matrix, ours.all1_matrix, ours.copy_first_matrix):
            yield Probe(make.__name__, f"{make.__name__} {rows} {columns}", make(rows, columns))
        matrix = ours.extract_matrix(_weights(rows * columns), rows, columns)
        yield Probe("extract_matrix", f"extract_matrix w {rows} {columns}", matrix)
    for dims in ([2, 3, 4], [3, 3], []):
        digits = [ours.digit_encode(dims, number) for number in range(30)]
        yield Probe("digit_encode", f"map (digit_encode {dims}) [0..<30]", digits)
    tensor = ours.Tensor((2, 3, 1, 4), tuple(_weights(24)))
    term = "(tensor_from_vec [2, 3, 1, 4] (map w [0..<24]))"
    yield Probe("lookup", f"lookup {term} [1, 0, 0, 2]", tensor.lookup([1, 0, 0, 2]))
    for modes in ([0, 2], [0, 3], [1], [], [0, 1, 2, 3]):
        yield Probe("matricize", f"matricize (set {modes}) {term}", ours.matricize(modes, tensor))


def _lopsided() -> Iterator[Probe]:
    """Pools with unequal children, where sharing takes the larger count."""
    short = ours.Conv((2, 3), ours.Input(3))
    long = ours.Conv((2, 4), ours.Conv((4, 2), ours.Input(2)))
    for net in (ours.Pool(short, long), ours.Conv((1, 2), ours.pool(long, ours.Input(2), short))):
        for shared in (False, True):
            yield from _on_network(net, _spelled(net), shared)
    for Y, Z, M, N in ((2, 3, 2, 2), (1, 2, 3, 0)):
        shallow, term = ours.shallow_model(Y, Z, M, N), f"shallow_model {Y} {Z} {M} {N}"
        yield Probe("shallow_model", term, shallow)
        yield from _on_network(shallow, f"({term})", shared=N > 0)


def _spelled(net: ours.Convnet) -> str:
    """A network without weights, as a HOL term."""
    own = [str(tuple(net.shape))] if isinstance(net, ours.Conv) else []
    words = [*own, *map(_spelled, net.children)] or [str(net.output_size)]
    return f"({type(net).__name__} {' '.join(words)})"


def _on_network(net: ours.Convnet, spelled: str, shared: bool) -> Iterator[Probe]:
    count = ours.count_weights(shared, net)
    filled = ours.insert_weights(shared, net, _weights(count))
    term = f"(insert_weights {shared} {spelled} w)"
    yield Probe("count_weights", f"count_weights {shared} {spelled}", count)
    yield Probe("insert_weights", term[1:-1], filled)
    extracted = f"map (extract_weights {shared} {term}) [0..<{count}]"
    yield Probe("extract_weights", extracted, ours.extract_weights(shared, filled))
    yield from _on_weights(filled, term)


def _on_weights(net: ours.Convnet, term: str) -> Iterator[Probe]:
    sizes = ours.input_sizes(net)
    inputs = [[seeded(1000 * (k + 1) + i) for i in range(size)] for k, size in enumerate(sizes)]
    vectors = f"λk. Matrix.vec ({sizes} ! k) (λi. w (1000 * (k + 1) + i))"
    applied = f"evaluate_net {term} (map ({vectors}) [0..<{len(sizes)}])"
    yield Probe("evaluate_net", applied, ours.evaluate_net(net, inputs))
    yield Probe("tensors_from_net", f"tensors_from_net {term}", ours.tensors_from_net(net))


def case_batch(case: Case) -> Batch:
    parameters = {"rs": case.rs, "shared_weights": case.shared, "y": case.y}
    return Batch(str(case), parameters, _in_locale(*case))


def _in_locale(rs: tuple[int, ...], shared: bool, y: int) -> Iterator[Probe]:
    """The locale's numbers at any size, and the rest of its definitions if the case is small."""
    network = ours.Network(ours.deep_model(rs), shared, y)
    yield Probe("r", "r", ours.r(rs))
    yield Probe("N_half", "N_half", ours.N_half(rs))
    yield Probe("weight_space_dim", "weight_space_dim", count := network.weight_space_dim)
    if not Case(rs).is_small:
        return
    witness = ours.witness(rs)
    yield Probe("deep_model", "deep_model_l rs", network.shape)
    yield from _on_network(network.shape, "(deep_model_l rs)", shared)
    yield Probe("witness", "witness_l rs", witness)
    term, at_witness = f"map witness_weights [0..<{count}]", ours.extract_weights(shared, witness)
    yield Probe("witness_weights", term, at_witness)
    yield from _on_weights(witness, "(witness_l rs)")
    term = f"filter (λi. i ∈ rows_with_1) [0..<{rs[-1] ** ours.N_half(rs)}]"
    yield Probe("rows_with_1", term, ours.rows_with_1(rs))
    for name, weights in (("witness_weights", at_witness), ("w", _weights(count))):
        tensor = ours.tensors_from_net(ours.insert_weights(shared, network.shape, weights))[y]
        yield Probe("A'", f"A' {name}", ours.matricize(range(0, network.inputs, 2), tensor))
        value = polynomial(network).value([Fraction(str(weight)) for weight in weights])
        yield Probe("polynomial_f", f"polynomial_f {name}", value)


def plain(value: Value) -> Plain:
    """One of cacsym's objects, in the form that the evaluator gives its counterpart."""
    if isinstance(value, ours.Input):
        return ["Input", str(value.size)]
    if isinstance(value, ours.Conv):
        return ["Conv", plain(value.matrix or value.shape), plain(value.of)]
    if isinstance(value, ours.Pool):
        return ["Pool", *map(plain, value.children)]
    if isinstance(value, ours.Tensor):
        return [plain(value.dims), plain(value.vec)]
    return list(map(plain, value)) if isinstance(value, Sequence) else str(value)
