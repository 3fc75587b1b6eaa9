"""For each kind of certificate: its claim as a formula, and what that does and does not say."""

from collections.abc import Iterator
from fractions import Fraction

from cacsym.certificate import Json
from cacsym.report import mathml
from cacsym.report.document import Claim, rounded
from cacsym.report.markup import Markup
from cacsym.report.mathml import mi, mn, mo, number, sub, word

_SCOPES = {
    "almost-all-weights": "Almost all means all real weights outside a set of measure zero. One "
    "particular network, such as a trained one, may lie in that set.",
    "given-weights": "The claim is about the very weights that the certificate holds, read as "
    "exact rational numbers.",
}
_EXACTLY = "The bound is about computing the function exactly, not about approximating it."


def claim(data: Json, statement: str) -> Claim:
    title, formula, meaning = {
        "capacity": ("Depth against width", _width, _capacity_meaning),
        "rank": ("The rank of a matricization", _rank, _rank_meaning),
        "precision": ("Depth against width, at finite precision", _width, _precision_meaning),
        "approximation": ("Approximation by one hidden layer", _error, _approximation_meaning),
        "pieces": ("Linear pieces, and the width they force", _width, _pieces_meaning),
    }[data["kind"]]
    return Claim(title, quoted(statement, data), formula(data), list(meaning(data)))


def quoted(sentence: str, data: Json) -> str:
    """One of the checker's sentences, with the user's expression in it marked as code."""
    if expression := data["parameters"].get("expression"):
        for place in (" of {} on all of ", " f = {} is defined"):
            sentence = sentence.replace(place.format(expression), place.format(f"`{expression}`"))
    return sentence


def _between(quantity: Markup, claim: Json, name: str) -> Markup:
    least = number(claim[f"{name}_at_least"])
    if name == "rank" and claim["exact"]:
        return mathml.line(quantity, mo("="), least)
    if name == "rank":
        return mathml.line(least, mo("≤"), quantity, mo("≤"), number(claim["rank_at_most"]))
    return mathml.line(quantity, mo("≥"), least)


def _width(data: Json) -> Markup:
    depth = data["parameters"].get("against_depth", 1)
    width = word("shallow width") if depth == 1 else sub(mi("r"), mn(depth - 1))
    return _between(width, data["claim"], "width")


def _rank(data: Json) -> Markup:
    return _between(word("rank"), data["claim"], "rank")


def _error(data: Json) -> Markup:
    difference = mathml.fenced([mi("f"), mo("−"), mi("N")], "||")
    return mathml.line(difference, mo("≤"), number(data["claim"]["error_at_most"]))


def _capacity_meaning(data: Json) -> Iterator[str]:
    yield _SCOPES[data["claim"]["for"]]
    yield _why_wide(data)
    yield _EXACTLY


def _why_wide(data: Json) -> str:
    depth = data["parameters"]["against_depth"]
    other = "a shallow network" if depth == 1 else f"a network of depth {depth}"
    width = "its width" if depth == 1 else f"r_{depth - 1}, the width of its last hidden layer"
    return (
        "The output is given by a tensor of coefficients, which can be laid out as a matrix. For "
        f"{other}, that matrix has rank at most {width}. So a high rank forces a high width."
    )


def _rank_meaning(data: Json) -> Iterator[str]:
    yield _SCOPES[data["claim"]["for"]]
    yield (
        "The output is given by a tensor of coefficients, with one index for each input. The "
        "matricization lays it out as a matrix: some inputs index the rows, and the others the "
        "columns. Its rank measures how strongly the two groups interact."
    )


def _precision_meaning(data: Json) -> Iterator[str]:
    if data["claim"]["vacuous"]:
        yield "The excepted fraction is at least 1, so this claim holds but says nothing."
    yield (
        "Each weight takes its values in a finite set, as in a floating-point format. The fraction "
        "counts all points of that grid alike, and a trained network may be among those excepted."
    )
    yield _why_wide(data)
    yield f"{_EXACTLY} It says nothing about rounding while the network is evaluated."


def _approximation_meaning(data: Json) -> Iterator[str]:
    yield (
        "Here f is the target and N the network, whose weights are exact rationals. The bound, "
        f"about {rounded(Fraction(data['parameters']['epsilon']))}, holds at every point: it was "
        "proved box by box with ball arithmetic, not by sampling."
    )
    yield "It does not say that this many units are needed, nor cover evaluation in floating point."


def _pieces_meaning(_: Json) -> Iterator[str]:
    yield (
        "A ReLU unit in a single hidden layer adds at most one kink. So such a layer needs a unit "
        "for every kink of this network, whatever its real weights."
    )
    yield _EXACTLY
