"""How wide a shallower network must be, with p(w) where the proof is the AFP's."""

from collections.abc import Iterator

from cacsym.certificate import Capacity
from cacsym.certificate.circuits import PolynomialForm
from cacsym.network import Network
from cacsym.report import circuits, cp_rank, features, formulas, rival
from cacsym.report.document import (
    Block,
    Formula,
    Illustration,
    Section,
    Table,
    Verbatim,
    WordedClaim,
)
from cacsym.report.kinds import EXACTLY
from cacsym.report.witness import weights_section

MAX_WRITTEN = 200  #: occurrences of variables in a p(w) that is written out


def claim(document: Capacity) -> WordedClaim:
    depth, proved = document.parameters.against_depth, document.claim
    scope, explanation = circuits.SCOPES[proved.scope]
    meaning = [explanation, *rival.meaning(document, depth), EXACTLY]
    if proved.width_at_most is not None:
        meaning.append(
            f"The width that suffices, {proved.width_at_most}, is that of a shallow network with "
            "unshared weights. One that shares its weights computes only symmetric functions of "
            "its inputs, so it may fail at every width. The lower bound holds for both."
        )
    condition = f"{rival.purpose(depth, circuits.subject(document))}, {scope}"
    most = proved.width_at_most if depth == 1 else None
    return WordedClaim(
        rival.width(depth) if depth > 1 else rival.shallow_width(document, most is not None),
        condition,
        meaning,
        expression=features.listed(document),
        least=proved.width_at_least,
        most=most,
        title="The CP rank" if document.parameters.tensor_network else "",
    )


def sections(document: Capacity) -> Iterator[Section]:
    yield circuits.network_section(document)
    yield weights_section(document)
    yield from features.sections(document)
    if document.evidence.polynomial:
        yield _polynomial_section(document, document.evidence.polynomial)
    yield from cp_rank.sections(document)


def _polynomial_section(circuit: Capacity, p: PolynomialForm) -> Section:
    facts = [str(fact) for fact in (p.size, p.degree, p.variables, p.value_at_witness)]
    blocks: list[Block] = [
        "p(w) is a minor of the matricization, as a polynomial in the weights w. The AFP's bound "
        "holds wherever p(w) is not 0.",
        *_closed_form(p, circuit.shape.inputs // 2),
        Table(["Size of the minor", "Degree", "Weights", "Value at the witness"], [facts]),
    ]
    if p.form == "product" and p.variables <= MAX_WRITTEN:
        blocks += _written_out(circuit.network)
    return Section("The polynomial p(w)", blocks)


def _closed_form(p: PolynomialForm, pairs: int) -> Iterator[Block]:
    if p.form == "determinant":
        line = "p(w) = det(U^T diag(B) V)"
        yield Formula(formulas.determinant_form(), [Verbatim([line])])
        yield (
            "Each of the lowest pools has two layer-0 matrices under it. U is the Kronecker "
            "product of the left ones, and V of the right ones. B is the tensor of the layers "
            "above those pools, for this output, and diag(B) has its entries on the diagonal, in "
            "the order of U's rows."
        )
        return
    power, size = str(p.determinant_power), str(p.size)
    exponent = power if power.isdigit() else f"({power})"
    line = f"p(w) = (prod(j < {pairs}) (det U_j det V_j)^{exponent}) * (prod(a = 1..{size}) B_a)"
    yield Formula(formulas.product_form(pairs, power, size), [Verbatim([line])])
    side = min(p.layers[0].shape)
    yield (
        f"U_j and V_j are the leading {side}x{side} blocks of the two layer-0 matrices under "
        "lowest pool j, counted from 0. The B_a are the entries of the tensor of the layers above "
        "those pools, for this output."
    )


def _written_out(network: Network) -> Iterator[Block]:
    from cacsym.poly import listing, polynomial

    if listing.length(network) > MAX_WRITTEN:
        return
    first, *others = factors = listing.written(polynomial(network).factors())
    lines = [f"p(w) = {first}", *(f"     * {factor}" for factor in others)]
    yield Illustration(
        "The same product in the weights. They are numbered from 0 as in the AFP: the top matrix "
        "row by row, then each subnetwork below it in turn. A shared matrix is numbered once."
    )
    yield Formula(formulas.written_out(factors), [Verbatim(lines)])
