"""The closed form as a formula over the network's matrices, in plain text or in LaTeX.

A layered network gets one line for each layer, any other tree one for each convolution. The
lines come from format strings: SymPy has no Kronecker product over an index, and its printer, at
0.08 ms for each symbol, would need minutes for the largest trees.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cacsym.network import Conv, Convnet, Network
from cacsym.network.convnet import is_pair
from cacsym.poly import pairs
from cacsym.poly.layout import Stage, places, stages
from cacsym.powers import Powers


@dataclass(frozen=True)
class Notation:
    """How each kind of formula is written: format strings."""

    equation: str
    condition: str
    index: str  #: the j-th of a family
    layer: str
    product: str
    pooled: str
    power: str
    times: str
    hadamard: str
    apply: str
    first_columns: str
    dets: str
    all_entries: str
    structured: str
    column: str = "{}[:, {}]"
    entry: str = "{}[{}]"
    bracket: str = "({})"


TEXT = Notation(
    equation="{} = {}",
    condition="{}   for {}",
    index="{}[{}]",
    layer="{}{}",
    product="prod({0} for j < {1})",
    pooled="prod({0} for i < {1})",
    power="{}**{}",
    times=" * ",
    hadamard=" * ",
    apply=" @ ",
    first_columns="{}[:, :{}]",
    dets="(det({}) * det({}))",
    all_entries="prod(B[a] for all a)",
    structured="det(kron(U[j] for all j).T @ diag(B) @ kron(V[j] for all j))",
)
LATEX = Notation(
    equation="{} &= {}",
    condition=r"{} \qquad ({})",
    index="{}_{{{}}}",
    layer="{}^{{({})}}",
    product=r"\prod_{{j < {1}}} {0}",
    pooled=r"\bigodot_{{i < {1}}} {0}",
    power="{}^{{{}}}",
    times=r" \cdot ",
    hadamard=r" \odot ",
    apply=r"\,",
    first_columns="{}[:, {{:}}{}]",
    dets=r"(\det {} \det {})",
    all_entries=r"\prod_{a} B_{a}",
    structured=r"\det\Bigl(\bigl(\bigotimes_j U_j\bigr)^{\mathsf T} \operatorname{diag}(B) "
    r"\bigl(\bigotimes_j V_j\bigr)\Bigr)",
)


def number(value: Powers, notation: Notation) -> str:
    factors = (factor.partition("^") for factor in str(value).split("*"))
    times = notation.times.replace(" * ", "*")
    return times.join(notation.power.format(b, e) if e else b for b, _, e in factors)


def equations(network: Network, notation: Notation) -> list[str]:
    """p(w), then the definitions that it needs."""
    layers = stages(network)
    if layers is None:
        return _Tree(network, notation).equations()
    return list(_layer_equations(network, layers, notation))


def _layer_equations(network: Network, layers: Sequence[Stage], n: Notation) -> Iterator[str]:
    ((_, r, half),) = pairs.pairs(network.shape)
    lowest = sum(stage.positions == network.inputs for stage in layers)

    def at(name: str, layer: int, position: str) -> str:
        named = n.layer.format(name, layer)
        return named if name == "W" and network.shared else n.index.format(named, position)

    def family(left: str, right: str, count: int, also: str = "") -> str:
        return n.condition.format(n.equation.format(left, right), f"j < {count}{also}")

    def pooled(layer: int, fan_in: int) -> str:
        if fan_in <= 2:
            both = n.hadamard.join(at("b", layer, j) for j in ("2j", "2j+1"))
            return at("b", layer, "j") if fan_in == 1 else n.bracket.format(both)
        return n.pooled.format(at("b", layer, f"{fan_in}j+i"), fan_in)

    U, V = (n.index.format(name, "j") for name in "UV")
    head = n.structured
    if pairs.is_product(network.shape):
        dets = _raised(n.dets.format(U, V), Powers.of(r, half - 1), n)
        head = n.product.format(dets, half) + n.times + n.all_entries
    yield n.equation.format("p(w)", head)
    for name, j in ((U, "2j"), (V, "2j+1")):
        yield family(name, _arm([at("W", l, j) for l in reversed(range(lowest))], r, n), half)
    top, roots = len(layers) - 1, layers[-1].positions
    root = at("b", top, "0") if roots == 1 else n.pooled.format(at("b", top, "i"), roots)
    root = root if roots == 1 else n.bracket.format(root)
    yield n.equation.format(n.index.format("B", "a"), n.entry.format(root, network.y))
    for l in range(top, lowest, -1):
        image = at("W", l, "j") + n.apply + pooled(l - 1, layers[l - 1].fan_in)
        yield family(at("b", l, "j"), image, layers[l].positions)
    a = n.index.format("a", "j")
    column = n.column.format(at("W", lowest, "j"), a)
    yield family(at("b", lowest, "j"), column, half, f", {a} < {layers[lowest].shape.columns}")


def _raised(base: str, exponent: Powers, n: Notation) -> str:
    written = number(exponent, n)
    if n is TEXT and not written.isdigit():
        written = n.bracket.format(written)
    return base if written == "1" else n.power.format(base, written)


def _arm(matrices: Sequence[str], r: int, n: Notation) -> str:
    product = n.apply.join(matrices) or "I"
    return n.first_columns.format(n.bracket.format(product) if matrices[1:] else product, r)


class _Tree:
    """The equations of any tree. Its matrices are A[0], A[1], ... in pre-order."""

    def __init__(self, network: Network, notation: Notation) -> None:
        self.network, self.n, self.places = network, notation, places(network)
        self.numbers = {(id(p.node), p.first_input): k for k, p in enumerate(self.places)}

    def equations(self) -> list[str]:
        n, shape = self.n, self.network.shape
        R, dets, arms, upper = pairs.size(shape), [], [], []
        for k, (node, _, first) in enumerate(self.places):
            A, b, j = n.index.format("A", k), n.index.format("b", k), first // 2
            if is_pair(node.of):
                r, a = pairs.narrowest(node.of), n.index.format("a", j)
                column = n.equation.format(b, n.column.format(A, a))
                upper.append(n.condition.format(column, f"{a} < {node.shape.columns}"))
                names = [n.index.format(name, j) for name in "UV"]
                dets.append(_raised(n.dets.format(*names), R * Powers.of(r, -1), n))
                for name, side in zip(names, self._sides(j), strict=True):
                    convs = pairs.arm(node.of.children[side])
                    matrices = [self._name("A", conv, first + side) for conv in convs]
                    arms.append(n.equation.format(name, _arm(matrices, r, n)))
            elif node.inputs > 1:
                upper.append(n.equation.format(b, A + n.apply + self._pooled(node.of, first)))
        head = n.times.join([*dets, n.all_entries]) if pairs.is_product(shape) else n.structured
        B = n.entry.format(self._pooled(shape, 0), self.network.y)
        named = [("p(w)", head), (n.index.format("B", "a"), B)]
        p, root = (n.equation.format(*sides) for sides in named)
        return [p, *arms, root, *upper]

    def _sides(self, j: int) -> tuple[int, int]:
        return (1, 0) if pairs.is_swapped(self.network, j) else (0, 1)

    def _name(self, letter: str, conv: Convnet, first: int) -> str:
        return self.n.index.format(letter, self.numbers[id(conv), first])

    def _pooled(self, top: Convnet, first: int) -> str:
        names, stack = [], [top]
        while stack:
            node = stack.pop()
            if isinstance(node, Conv):
                names.append(self._name("b", node, first))
                first += node.inputs
            else:
                stack += reversed(node.children)
        return self.n.bracket.format(self.n.hadamard.join(names)) if names[1:] else names[0]
