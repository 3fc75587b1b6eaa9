"""Reports on tensor networks: the picture shows what the certificate holds, and can be read."""

from itertools import combinations
from math import prod
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import TensorNetwork, boltzmann_machine, certify, explain, load_network, rank
from cacsym.network.partition import Partition
from cacsym.report import network_svg
from cacsym.report.pictures.placement import place
from cacsym.report.pictures.tensors import draw_tensors
from tests.report.samples import HOSTILE, words
from tests.support.strategies import tensor_networks

RING = "iaj,jbk,kcl,ldm,men,nfi->abcdef"


def marked(svg, kind):
    return [each for each in ElementTree.fromstring(svg).iter() if each.get("class") == kind]


def drawn(certificate):
    page = explain(certificate, "html")
    return page[page.index("<svg") : page.index("</svg>") + len("</svg>")]


def grid(side):
    def indices(row, column):
        across = [(row, k + 0.5) for k in (column - 1, column) if 0 <= k < side - 1]
        down = [(k + 0.5, column) for k in (row - 1, row) if 0 <= k < side - 1]
        return [(row, column), *across, *down]

    sites = list(np.ndindex(side, side))
    tensors = [(None, indices(*site)) for site in sites]
    return TensorNetwork.named(tensors, {i: 2 for _, each in tensors for i in each}, sites)


@given(tensor_networks(given=False), st.data())
def test_any_network_is_drawn_with_each_variable_and_a_cheapest_cut(network, data):
    rows = data.draw(st.sets(st.integers(0, network.inputs - 1), min_size=1))
    svg, _, cost = draw_tensors(network, Partition.listing(rows))
    assert "nan" not in svg
    assert len(marked(svg, "input")) == network.inputs

    def cost_of(sides):
        touched = [set(), set()]
        for variable, index in enumerate(network.variables):
            touched[variable in rows].add(index)
        for side, tensor in zip(sides, network.tensors, strict=True):
            touched[side].update(tensor.indices)
        return prod(network.sizes[index] for index in touched[0] & touched[1])

    assert cost == min(map(cost_of, np.ndindex(*[2] * len(network.tensors))))


def test_a_grid_is_drawn_as_a_grid_with_its_cut_and_paths():
    network = grid(5)
    points = np.reshape(place(network).tensors, (5, 5))
    assert np.abs(np.diff(points, axis=1) - 1).max() < 0.2
    assert np.abs(np.diff(points, axis=0) - 1j).max() < 0.2
    svg = drawn(rank(network, "left-half:5"))
    [[ticks]] = marked(svg, "cut")
    assert len(marked(svg, "path")) == ticks.get("d").count("M") == 5


@pytest.mark.parametrize("text", [RING, "boltzmann:5,3,2", "ijkl,ai,bj,ck,dl", "aij,bij,cij,dij"])
def test_no_two_marks_overlap(text):
    network = load_network(text, width=None if ":" in text else 2)
    placement = place(network)
    points = [*placement.indices, *([] if placement.layered else placement.tensors)]
    assert min(abs(a - b) for a, b in combinations(points, 2)) > 0.25


def test_large_networks_have_small_pictures():
    assert len(boltzmann_machine([100, 90])._repr_svg_()) < 50_000
    assert "1,681 tensors and 1,681 variables" in network_svg(grid(41), "even")


def test_names_stay_text():
    name = f"<b>\0{HOSTILE}"
    network = TensorNetwork.named([(name, [name, "i", "j"])], {name: 2, "i": 2, "j": 2}, [name])
    [tensor] = marked(network._repr_svg_(), "tensor")
    assert f"<b>?{HOSTILE}" in tensor[0].text


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
@pytest.mark.parametrize(
    ("prove", "phrases"),
    [
        (lambda: rank(load_network(RING, width=2), "0,1"), ["2 paths", "all the dimensions, 4"]),
        (
            lambda: rank(load_network(RING, width=2, shared=True), "even"),
            ["which share 1 array", "The witness is one choice", "contracted the network"],
        ),
        (
            lambda: certify(load_network("ai,bi,ci", weights=[np.eye(2)] * 3)),
            ["holds 3 arrays", "a sum of 2 such products"],
        ),
    ],
)
def test_the_sections_tell_of_the_evidence(prove, phrases, format):
    report = explain(prove(), format)
    text = words(report) if format == "html" else " ".join(report.replace("$", "").split())
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "output 0" not in text


def test_the_manual_has_the_picture_of_its_ring():
    svg = drawn(rank(load_network(RING, width=2, input_size=3), "first-half"))
    shown = (Path(__file__).parents[2] / "docs/images/ring.svg").read_text()
    for kind in ("tensor", "input", "path", "cut"):
        assert len(marked(shown, kind)) == len(marked(svg, kind)) > 0
