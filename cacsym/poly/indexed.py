"""The closed form as a formula over the network's matrices, in plain text or in LaTeX.

A layered network gets one line for each layer, any other tree one for each convolution. The
lines come from format strings: SymPy has no Kronecker product over an index, and its printer, at
0.08 ms for each symbol, would need minutes for the largest trees.
"""

from collections.abc import Callable, Iterator, Sequence

from cacsym.network import Convnet, Network
from cacsym.network.convnet import factors, is_pair
from cacsym.poly import pairs
from cacsym.poly.layout import Stage, convolutions, stages
from cacsym.powers import Powers


class Notation:
    """A function or a string that writes each kind of formula: in plain text, or in LaTeX."""

    def __init__(self, latex: bool) -> None:
        def pick(in_text: str, in_latex: str) -> str:
            return in_latex if latex else in_text

        self.equation = pick("{} = {}", "{} &= {}").format
        self.condition = pick("{}   for {}", r"{} \qquad ({})").format
        self.index = pick("{}[{}]", "{}_{{{}}}").format
        self.layer = pick("{}{}", "{}^{{({})}}").format
        self.product = pick("prod({0} for j < {1})", r"\prod_{{j < {1}}} {0}").format
        self.pooled = pick("prod({0} for i < {1})", r"\bigodot_{{i < {1}}} {0}").format
        self.power = pick("{}**{}", "{}^{{{}}}").format
        self.long_power = pick("{}**({})", "{}^{{{}}}").format
        self.first_columns = pick("{}[:, :{}]", "{}[:, {{:}}{}]").format
        self.dets = pick("(det({}) * det({}))", r"(\det {} \det {})").format
        self.times = pick(" * ", r" \cdot ").join
        self.hadamard = pick(" * ", r" \odot ").join
        self.apply = pick(" @ ", r"\,").join
        self.all_entries = pick("prod(B[a] for all a)", r"\prod_{a} B_{a}")
        self.structured = pick(
            "det(kron(U[j] for all j).T @ diag(B) @ kron(V[j] for all j))",
            r"\det\Bigl(\bigl(\bigotimes_j U_j\bigr)^{\mathsf T} \operatorname{diag}(B) "
            r"\bigl(\bigotimes_j V_j\bigr)\Bigr)",
        )

    def raised(self, base: str, exponent: Powers) -> str:
        if str(exponent).isdigit():
            return base if str(exponent) == "1" else self.power(base, exponent)
        powers = (self.power(b, e) if e != 1 else str(b) for b, e in exponent.factors)
        return self.long_power(base, self.times(powers).replace(" * ", "*"))

    def arm(self, matrices: Sequence[str], r: int) -> str:
        """The first r columns of the product of these matrices."""
        return self.first_columns(_joined(self.apply, matrices) or "I", r)


TEXT, LATEX = Notation(latex=False), Notation(latex=True)


def equations(network: Network, write: Notation) -> list[str]:
    """p(w), then the definitions that it needs."""
    layers = stages(network)
    if layers is None:
        return _tree_equations(network, write)
    return list(_layer_equations(network, layers, write))


def _layer_equations(network: Network, layers: Sequence[Stage], write: Notation) -> Iterator[str]:
    ((_, r, half),) = pairs.pairs(network.shape)
    above_arms = sum(stage.positions == network.inputs for stage in layers)

    def at(name: str, layer: int, position: str) -> str:
        named = write.layer(name, layer)
        return named if name == "W" and network.shared else write.index(named, position)

    def family(left: str, right: str, count: int, also: str = "") -> str:
        return write.condition(write.equation(left, right), f"j < {count}{also}")

    def pooled(layer: int, fan_in: int) -> str:
        if fan_in > 2:
            return write.pooled(at("b", layer, f"{fan_in}j+i"), fan_in)
        positions = ["j"] if fan_in == 1 else ["2j", "2j+1"]
        return _joined(write.hadamard, [at("b", layer, j) for j in positions])

    U, V, a = (write.index(name, "j") for name in "UVa")
    dets = write.product(write.raised(write.dets(U, V), Powers.of(r, half - 1)), half)
    yield _p(network, [dets], write)
    for name, j in ((U, "2j"), (V, "2j+1")):
        yield family(name, write.arm([at("W", l, j) for l in reversed(range(above_arms))], r), half)
    top, roots = len(layers) - 1, layers[-1].positions
    root = at("b", top, "0") if roots == 1 else f"({write.pooled(at('b', top, 'i'), roots)})"
    yield write.equation(write.index("B", "a"), f"{root}[{network.y}]")
    for l in range(top, above_arms, -1):
        image = write.apply([at("W", l, "j"), pooled(l - 1, layers[l - 1].fan_in)])
        yield family(at("b", l, "j"), image, layers[l].positions)
    column, channels = f"{at('W', above_arms, 'j')}[:, {a}]", layers[above_arms].shape.columns
    yield family(at("b", above_arms, "j"), column, half, f", {a} < {channels}")


def _tree_equations(network: Network, write: Notation) -> list[str]:
    """The matrices are A[0], A[1], ... in pre-order, and b[k] is the output of A[k]."""
    placed = convolutions(network)
    numbers = {(id(node), first): k for k, (node, _, first) in enumerate(placed)}

    def pooled(top: Convnet, first: int) -> str:
        """The product of the highest convolutions below `top`, whose inputs start at `first`."""
        names = []
        for conv in factors(top):
            names.append(write.index("b", numbers[id(conv), first]))
            first += conv.inputs
        return _joined(write.hadamard, names)

    R, dets, arms, upper = pairs.size(network.shape), [], [], []
    for k, (node, _, first) in enumerate(placed):
        A, b = write.index("A", k), write.index("b", k)
        if is_pair(node.of):
            r, j = pairs.narrowest(node.of), first // 2
            U, V, a = (write.index(name, j) for name in "UVa")
            column = write.equation(b, f"{A}[:, {a}]")
            upper.append(write.condition(column, f"{a} < {node.shape.columns}"))
            dets.append(write.raised(write.dets(U, V), R * Powers.of(r, -1)))
            even = int(pairs.is_swapped(network, j))  # the side of the even variable
            for name, side in ((U, even), (V, 1 - even)):
                arm = pairs.arm(node.of.children[side])
                matrices = [write.index("A", numbers[id(conv), first + side]) for conv in arm]
                arms.append(write.equation(name, write.arm(matrices, r)))
        elif node.inputs > 1:
            upper.append(write.equation(b, write.apply([A, pooled(node.of, first)])))
    B = write.equation(write.index("B", "a"), f"{pooled(network.shape, 0)}[{network.y}]")
    return [_p(network, dets, write), *arms, B, *upper]


def _p(network: Network, determinants: Sequence[str], write: Notation) -> str:
    product = write.times([*determinants, write.all_entries])
    return write.equation("p(w)", product if pairs.is_product(network.shape) else write.structured)


def _joined(join: Callable[[Sequence[str]], str], items: Sequence[str]) -> str:
    """In brackets, if there are several."""
    return f"({join(items)})" if items[1:] else join(items)
