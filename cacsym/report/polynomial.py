"""p(w), for the certificates that carry it: those with the AFP's whole chain."""

from collections.abc import Iterator

from cacsym.certificate import Json
from cacsym.network import Network
from cacsym.report import mathml
from cacsym.report.circuits import Circuit
from cacsym.report.document import Block, Drawn, Figure, Illustration, Section, Table, Verbatim
from cacsym.report.markup import Markup
from cacsym.report.mathml import fenced, line, mi, mn, mo, number, operator, sub, sup, under

#: The most occurrences of variables in a product that is written out.
MAX_WRITTEN = 200

_LISTED = (
    "The same product in the weights, which are numbered from the root downwards, each matrix row "
    "by row."
)


def polynomial_section(circuit: Circuit) -> Section:
    p, pairs = circuit.evidence["polynomial"], circuit.shape.inputs // 2
    r = min(p["layers"][0]["shape"])
    if p["form"] == "product":
        power = p["determinant_power"]
        power = power if power.isdigit() else f"({power})"
        closed = f"prod(j < {pairs}) (det U_j det V_j)^{power} * prod(a) B[a]"
    else:
        closed = "det(kron(U_j)^T diag(B) kron(V_j))"
    facts = [p[key] for key in ("size", "degree", "variables", "value_at_witness")]
    blocks: list[Block] = [
        "p(w) is a minor of the matricization, as a polynomial in the weights w. The lower bound "
        "holds wherever p(w) is not 0.",
        Drawn(lambda: [Figure(_closed_form(p, pairs))], [Verbatim([f"p(w) = {closed}"])]),
        f"U_j and V_j are the first {r} columns of the two layer-0 matrices under the j-th lowest "
        "pool. B is the tensor of the layers above those pools.",
        Table(["Size of the minor", "Degree", "Variables", "Value at the witness"], [facts]),
    ]
    if p["form"] == "product" and int(p["variables"]) <= MAX_WRITTEN:
        blocks += _written_out(circuit)
    return Section("The polynomial p(w)", blocks)


def _closed_form(p: Json, pairs: int) -> list[Markup]:
    U, V = (sub(mi(name), mi("j")) for name in "UV")
    below = mi("j"), mo("<"), mn(pairs)
    if p["form"] == "determinant":
        left, right = (fenced([under("⨂", *below), matrix]) for matrix in (U, V))
        middle = [operator("diag"), fenced(mi("B"))]
        transposed = sup(left, mathml.word("T"))
        return [_p(), line(operator("det"), fenced([transposed, middle, right]))]
    determinants = fenced([operator("det"), U, operator("det"), V])
    return [
        _p(),
        line(under("∏", *below), sup(determinants, number(p["determinant_power"]))),
        line(mo("⋅"), under("∏", mi("a")), sub(mi("B"), mi("a"))),
    ]


def _p() -> Markup:
    return line(mathml.call("p", [mi("w")]), mo("="))


def _written_out(circuit: Circuit) -> Iterator[Block]:
    from cacsym.poly import listing, polynomial

    network = Network(circuit.shape, circuit.shared, circuit.y)
    if listing.length(network) > MAX_WRITTEN:
        return
    p = polynomial(network)

    def typeset() -> Iterator[Figure]:
        factors = p.sympy().as_ordered_factors()
        terms = [
            fenced(mathml.from_sympy(f)) if f.is_Add else mathml.from_sympy(f) for f in factors
        ]
        yield Figure([_p(), *map(line, terms)], _LISTED, illustration=True)

    first, *others = listing.written(p.factors())
    lines = [f"p(w) = {first}", *(f"     * {factor}" for factor in others)]
    yield Drawn(typeset, [Illustration(_LISTED), Verbatim(lines)])
