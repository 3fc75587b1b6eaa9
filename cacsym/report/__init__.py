"""Certificates for people: as text, as Markdown, as one offline page, and in a notebook."""

import os
from collections.abc import Sequence
from typing import Literal

from cacsym import check
from cacsym.bounds.cut import minimum_cut
from cacsym.bounds.partition import place
from cacsym.bounds.steps import Step
from cacsym.certificate import Certificate
from cacsym.errors import InputError, NoProofError
from cacsym.network import Network
from cacsym.network.circuit import as_network
from cacsym.network.convnet import fold
from cacsym.network.partition import Partition, Rows
from cacsym.report import page, plain
from cacsym.report.document import Report
from cacsym.report.outline import outline
from cacsym.report.pictures.circuit import draw_circuit

__all__ = ["certificate_html", "explain", "network_svg"]

_WRITERS = {"text": plain.text, "markdown": plain.markdown, "html": page.page}


def explain(
    certificate: Certificate | str | os.PathLike[str],
    format: Literal["text", "markdown", "html"] = "text",
) -> str:
    """Verify a certificate or a certificate file, then present its proof.

    Raises `NoProofError` if it is rejected, `InputError` if it is unreadable, and `LimitError` if
    it is past a limit of the checker.

    >>> from cacsym import certify
    >>> explain(certify([2, 3, 2, 2])).splitlines()[0]
    'Depth against width'
    """
    if not isinstance(format, str) or format not in _WRITERS:
        raise InputError(f"format must be text, markdown or html, found {format!r:.60}")
    return _WRITERS[format](_verified(certificate))


def certificate_html(certificate: Certificate) -> str:
    """The HTML report as a fragment for a notebook. It has no ids, and styles only itself."""
    return page.fragment(_verified(certificate))


def network_svg(network: Network | Sequence[int], rows: Rows | None = None) -> str:
    """The network as an SVG picture: node by node if it is small, and otherwise by layer.

    With `rows`, as `rank` takes them, it shows that partition and a cheapest cut.
    """
    network = as_network(network)
    if rows is None:
        steps: Step = fold(network.shape, lambda node, below: Step(node, tuple(below)))
    else:
        _, steps = minimum_cut(place(network, Partition.parse(rows, network.inputs)))
    return draw_circuit(steps, network.y, network.variables).text


def _verified(source: Certificate | str | os.PathLike[str]) -> Report:
    """A Certificate is checked again, since anyone can construct one from any text."""
    if isinstance(source, str | os.PathLike):
        return outline(Certificate.load(source))
    if not isinstance(source, Certificate):
        raise InputError(f"expected a Certificate or a path, found {type(source).__name__}")
    try:
        statement = check.check_text(source.text).statement
    except check.Refusal as refusal:
        raise NoProofError(f"the certificate is {refusal.verdict}: {refusal}") from refusal
    return outline(Certificate(source.text, statement))
