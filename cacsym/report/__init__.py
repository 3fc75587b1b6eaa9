"""Certificates for people: as text, Markdown or LaTeX, as one offline page, and in a notebook."""

import os
from collections.abc import Sequence
from typing import Literal

from cacsym.atomic import FilePath, write_atomically
from cacsym.bounds.circuits.cut import minimum_cut
from cacsym.certificate import Certificate
from cacsym.engine.placing import place
from cacsym.engine.steps import Step
from cacsym.errors import InputError
from cacsym.extensions import PICTURES, format_for
from cacsym.network import Network, TensorNetwork
from cacsym.network.circuit import as_network
from cacsym.network.convnet import fold
from cacsym.network.partition import Partition, Rows
from cacsym.report.document import Drawn, Report
from cacsym.report.outline import outline
from cacsym.report.pictures import Plot
from cacsym.report.pictures.circuit import draw_circuit
from cacsym.report.writers import render

__all__ = ["certificate_html", "explain", "network_svg", "save_plot"]

_TEMPLATES = {
    "text": "report.txt",
    "markdown": "report.md",
    "html": "report.html",
    "latex": "report.tex",
}


def explain(
    certificate: Certificate | str | os.PathLike[str],
    format: Literal["text", "markdown", "html", "latex"] = "text",
) -> str:
    """Verify a certificate or a certificate file, then present its proof.

    Raises `NoProofError` if it is rejected, `InputError` if it is unreadable, and `LimitError` if
    it is past a limit of the checker.

    >>> from cacsym import certify
    >>> explain(certify([2, 3, 2, 2])).splitlines()[0]
    'Depth against width'
    """
    if not isinstance(format, str) or format not in _TEMPLATES:
        raise InputError(f"format must be text, markdown, html or latex, found {format!r:.60}")
    return _written(_TEMPLATES[format], certificate)


def save_plot(certificate: Certificate | str | os.PathLike[str], path: FilePath) -> None:
    """Verify a certificate, and write the first plot of its report as `.pdf`, `.svg` or `.png`.

    Raises `InputError` if the report has no plot, and otherwise as `explain` does.
    """
    from cacsym.report.pictures.canvas import picture_file

    format = format_for(path, PICTURES)
    blocks = (block for section in _report(certificate).details for block in section.blocks)
    figures = (each for block in blocks if isinstance(block, Drawn) for each in block.figures())
    for figure in figures:
        plot = figure.pictures[figure.main] if figure.pictures and figure.main is not None else None
        if isinstance(plot, Plot):
            write_atomically(path, picture_file(plot.axes, format))
            return
    raise InputError(
        f"cannot write {os.fspath(path)}: this claim has no plot, as one with --epsilon, --nats or "
        "--against has; end the name in .html for its pictures, or in .tex (pdflatex makes a PDF "
        "from the .tex)"
    )


def certificate_html(certificate: Certificate) -> str:
    """The HTML report as a fragment for a notebook. It has no ids, and styles only itself."""
    return _written("notebook.html", certificate)


def network_svg(network: Network | TensorNetwork | Sequence[int], rows: Rows | None = None) -> str:
    """The network as an SVG picture: node by node if it is small, and otherwise by layer.

    With `rows`, as `rank` takes them, it shows that partition and a cheapest cut. A tensor
    network is drawn as its graph.
    """
    if isinstance(network, TensorNetwork):
        from cacsym.report.pictures.tensors import draw_tensors

        partition = None if rows is None else Partition.parse(rows, network.inputs)
        return str(draw_tensors(network, partition).picture)
    network = as_network(network)
    if rows is None:
        steps: Step = fold(network.shape, lambda node, below: Step(node, tuple(below)))
    else:
        _, steps = minimum_cut(place(network, Partition.parse(rows, network.inputs)))
    return str(draw_circuit(steps, network.y, network.variables))


def _written(template: str, source: Certificate | str | os.PathLike[str]) -> str:
    return str(render(template, report=_report(source)))


def _report(source: Certificate | str | os.PathLike[str]) -> Report:
    if isinstance(source, str | os.PathLike):
        source = Certificate.load(source)
    if not isinstance(source, Certificate):
        raise InputError(f"expected a Certificate or a path, found {type(source).__name__}")
    return outline(source)
