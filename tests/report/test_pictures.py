"""The pictures, read back as XML."""

import re
from math import prod
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import load_network
from cacsym.bounds.cut import minimum_cut
from cacsym.bounds.partition import place
from cacsym.network import Conv, Input, Network, pool
from cacsym.network.convnet import preorder
from cacsym.network.partition import Partition
from cacsym.report import network_svg
from cacsym.report.document import Lemma
from cacsym.report.layers import MAX_LAYERS, bands
from cacsym.report.pictures import circuit
from cacsym.report.pictures.canvas import BLUE, STATUS_COLOURS
from cacsym.report.pictures.lemmas import draw_lemmas
from cacsym.report.pictures.plots import Curve, draw_curves
from tests.report.samples import SAMPLES, chain, sample
from tests.strategies import networks, row_sets


def marked(svg, kind):
    return [e for e in ElementTree.fromstring(svg).iter() if kind in e.get("class", "").split()]


def number(element):
    return int("".join(element.itertext()))


def tower(height):
    net = Input(2)
    for _ in range(height):
        net = Conv((2, 2), net)
    return Network(net)


@given(networks(), st.data())
def test_a_picture_shows_the_partition_and_a_cut_of_the_right_cost(network, data):
    rows = data.draw(row_sets(network))
    svg = network_svg(network, rows)
    inputs = marked(svg, "input")
    assert list(map(number, inputs)) == list(network.variables or range(network.inputs))
    assert sorted(number(e) for e in inputs if e[0].get("fill") == BLUE) == rows
    cost, cut = minimum_cut(place(network, Partition.parse(rows, network.inputs)))
    assert str(prod(map(number, marked(svg, "cut")))) == str(cost)

    convolutions = sum(isinstance(node, Conv) for node in preorder(network.shape))
    assert len(marked(svg, "convolution")) == convolutions
    assert sum(band.convolutions for band in bands(cut)) == convolutions
    assert sum(band.cuts for band in bands(cut)) == len(marked(svg, "cut"))


def test_merged_layers_lose_nothing_and_leave_the_cut_apart():
    _, cut = minimum_cut(place(load_network(inputs=2**64, width=2), Partition(f"blocks:{2**30}")))
    found = bands(cut)
    assert [layer for band in found for layer in band.layers] == list(range(65))
    assert sum(band.convolutions for band in found) == 2**65 - 1
    assert [(band.name, band.cuts) for band in found if band.cuts] == [("31", 2**33)]


@pytest.mark.parametrize("network", [chain(5000), load_network(inputs=2**128, width=4096)])
def test_large_networks_have_small_pictures(network):
    assert marked(network._repr_svg_(), "layer")
    assert len(network._repr_svg_()) < 10_000


def test_the_limits_of_a_drawing():
    def wide(inputs):
        return Network(Conv((1, 2), pool(*[Input(2)] * inputs)))

    for make, limit in (wide, circuit.MAX_INPUTS), (tower, circuit.MAX_HEIGHT):
        assert marked(network_svg(make(limit)), "convolution")
        assert marked(network_svg(make(limit + 1)), "layer")
    assert len(bands(place(tower(MAX_LAYERS), Partition("even")))) == MAX_LAYERS
    assert len(bands(place(tower(MAX_LAYERS + 1), Partition("even")))) < MAX_LAYERS


@pytest.mark.parametrize("name", SAMPLES)
def test_each_lemma_stands_below_those_it_uses(name):
    lemmas = [Lemma(**lemma) for lemma in sample(name).data["lemmas"]]
    svg = draw_lemmas(lemmas).text
    boxes = {"".join(t.text for t in node[2:]): node[1] for node in marked(svg, "lemma")}
    assert len(marked(svg, "arrow")) == sum(len(lemma.uses) for lemma in lemmas)
    for lemma in lemmas:
        box = boxes[lemma.name]
        assert box.get("fill") == STATUS_COLOURS[lemma.status]
        assert all(float(boxes[used].get("y")) < float(box.get("y")) for used in lemma.uses)


def test_a_plot_of_many_points_is_small_and_keeps_a_spike():
    points = [(i / 20_000, float(i == 12_345)) for i in range(20_001)]
    svg = draw_curves("A spike", [Curve("f", points, BLUE)]).text
    assert len(svg) < 12_000
    assert len(set(re.findall(r" ([\d.]+)", marked(svg, "curve")[0].get("d")))) == 2


def test_the_manual_has_the_picture_that_its_command_makes():
    picture = Path(__file__).parents[2] / "docs/images/network.svg"
    assert picture.read_text() == network_svg([1, 2, 4, 4, 4], rows="even")
