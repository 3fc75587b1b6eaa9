"""What the `polynomial` command prints."""

import json
import textwrap
from typing import Any

from flint import fmpq, fmpq_mpoly

from cacsym.network import Network
from cacsym.network.weights import count_matrices
from cacsym.poly import indexed, layout, listing, pairs
from cacsym.powers import Powers

READABLE = 50_000  #: variables in a closed form that is still written factor by factor


def degree(network: Network) -> Powers:
    return Powers.of(count_matrices(False, network.shape)) * pairs.size(network.shape)


def is_listed(network: Network, limit: int) -> bool:
    """Whether p has factors, and they can be written with at most `limit` variables."""
    return pairs.is_product(network.shape) and listing.length(network) <= limit


def closed_form(network: Network, format: str) -> str:
    if format == "json":
        return _json(network, _closed_form_fields(network))
    if format == "latex":
        return "\n".join([closed_form_in_latex(network, READABLE), *_notes(network, "%")])
    if is_listed(network, READABLE):
        factors = listing.written(listing.factors(network))
        product = listing.join(factors, "\n  * ")
        lines = [f"(\n    {product}\n)"]
    else:
        head, *definitions = indexed.equations(network, indexed.TEXT)
        lines = [head, "where", *(textwrap.indent(line, "  ") for line in definitions)]
    return "\n".join([*lines, *_notes(network, "#")])


def closed_form_in_latex(network: Network, limit: int) -> str:
    """One `aligned` environment, with the factors written out if that takes at most `limit`."""
    if is_listed(network, limit):
        first, *others = map(listing.in_latex, listing.written(listing.factors(network)))
        lines = [f"p(w) ={{}}& {first}", *(rf"& \cdot {factor}" for factor in others)]
    else:
        lines = indexed.equations(network, indexed.LATEX)
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def expansion(network: Network, p: fmpq_mpoly, format: str) -> str:
    if format == "latex":
        return listing.in_latex(str(p))
    text = listing.from_flint(str(p))
    if format == "json":
        return _json(network, {"form": "expanded", "terms": len(p), "polynomial": text})
    return text


def value(network: Network, number: fmpq, format: str) -> str:
    if format == "json":
        return _json(network, {"form": "value", "value": str(number)})
    if format == "latex" and number.q != 1:  # SymPy prints no integer of over 4,300 digits
        return rf"{'-' * (number < 0)}\frac{{{abs(number.p)}}}{{{number.q}}}"
    return str(number)


def _closed_form_fields(network: Network) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "form": "product" if pairs.is_product(network.shape) else "determinant",
        "equations": indexed.equations(network, indexed.TEXT),
    }
    if is_listed(network, listing.MAX_LISTED):
        factors = listing.factors(network)
        fields["factors"] = [{"polynomial": text, "power": str(n)} for text, n in factors]
    return fields | layout.table(network)


def _json(network: Network, fields: dict[str, Any]) -> str:
    header = {
        **({"rs": network.rs} if network.rs else {}),
        "inputs": str(network.inputs),
        "shared_weights": network.shared,
        "y": network.y,
        "size": str(pairs.size(network.shape)),
        "degree": str(degree(network)),
        "variables": str(network.weight_space_dim),
    }
    return json.dumps(header | fields, indent=2)


def _notes(network: Network, comment: str) -> list[str]:
    """Comment lines. They come last, so that they hide nothing if a program joins the lines."""
    summary = (
        f"p(w) for output {network.y}: a determinant of size {pairs.size(network.shape)}, "
        f"of degree {degree(network)} in {network.weight_space_dim} variables"
    )
    return [f"{comment} {line}" for line in (summary, *layout.legend(network))]
