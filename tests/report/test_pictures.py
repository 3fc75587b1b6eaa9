"""The pictures, read back as XML."""

import re
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from io import BytesIO
from math import prod
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.image import imread

from cacsym import certify, explain, load_network
from cacsym.bounds.circuits.cut import minimum_cut
from cacsym.engine.placing import place
from cacsym.network import Conv, Input, Network, pool
from cacsym.network.convnet import preorder
from cacsym.network.partition import Partition
from cacsym.report import network_svg
from cacsym.report.layers import MAX_LAYERS, bands
from cacsym.report.pictures import BLUE, STATUS_COLOURS, circuit
from cacsym.report.pictures.lemmas import draw_lemmas
from cacsym.report.pictures.plots import Curve, draw_curves, draw_matrix
from tests.report.samples import SAMPLES, chain, report, sample
from tests.support.strategies import networks, row_sets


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
    lemmas = sample(name).proof.lemmas
    svg = draw_lemmas(lemmas)
    boxes = {"".join(t.text for t in node[2:]): node[1] for node in marked(svg, "lemma")}
    assert len(marked(svg, "arrow")) == sum(len(lemma.uses) for lemma in lemmas)
    for lemma in lemmas:
        box = boxes[lemma.name]
        assert box.get("fill") == STATUS_COLOURS[lemma.status]
        assert all(float(boxes[used].get("y")) < float(box.get("y")) for used in lemma.uses)


def test_a_plot_of_many_points_is_small_and_keeps_a_spike():
    x = [i / 20_000 for i in range(20_001)]
    svg = draw_curves("A spike", [Curve("f", x, [float(i == 12_345) for i in range(20_001)], BLUE)])
    assert len(svg) < 12_000
    curve = next(e for e in ElementTree.fromstring(svg).iter() if BLUE in e.get("style", ""))
    heights = list(map(float, re.findall(r"[ML] [\d.]+ ([\d.]+)", curve.get("d"))))
    assert max(heights) - min(heights) > 150


def test_a_small_change_in_a_large_value_is_plotted_and_labelled():
    svg = draw_curves("", [Curve("f", [0, 1], [10**20, 10**20 + Fraction(1, 10**9)], BLUE)])
    assert f"Vertical axis: less {10**20}, in units of 1e-9" in svg


def test_only_zero_is_blank_in_a_matrix_and_its_first_row_is_on_top():
    svg = draw_matrix([[10**400, 1], [-1, 0]], "m", with_entries=False)
    (image,) = (e for e in ElementTree.fromstring(svg).iter() if e.tag.endswith("image"))
    pixels = imread(BytesIO(b64decode(image.get("href").partition(",")[2])))
    assert float(image.get("transform").split()[3]) > 0
    assert (pixels[..., 3] > 0).tolist() == [[True, True], [True, False]]
    assert to_hex(pixels[0, 0]) == BLUE


def test_pages_are_the_same_from_threads_and_touch_no_setting():
    names = ["curve", "square", "figure-2"] * 2
    expected, settings = [report(name, "html") for name in names], matplotlib.rcParams.copy()
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda name: explain(sample(name), "html"), names)) == expected
    assert dict.__eq__(matplotlib.rcParams, settings)


def test_a_plot_refers_to_nothing_and_keeps_its_markers_and_words():
    svg = draw_curves("", [Curve("a < b", [0, 1, 2], [0, 4, 1], BLUE, style="o-")])
    elements = list(ElementTree.fromstring(svg).iter())
    assert [e for e in elements if {"id", "href", "clip-path"} & set(e.attrib)] == []
    markers = [e for e in elements if f"fill: {BLUE}" in e.get("style", "")]
    assert len({e.get("transform") for e in markers}) == 4  # one is in the legend
    places = {e.text: float(e.get("y")) for e in elements if e.tag.endswith("text")}
    assert places["a < b"] < places["4"] < places["3"]


def test_a_user_who_typesets_with_tex_still_gets_pictures():
    with matplotlib.rc_context({"text.usetex": True, "figure.autolayout": True}):
        assert ">target f</text>" in explain(sample("square"), "html")


def test_matplotlib_is_loaded_only_to_draw(tmp_path):
    sample("figure-2").save(tmp_path / "c.json")
    script = """if True:
        import sys, cacsym
        for format in "markdown", "latex", "html":
            html = cacsym.explain(sys.argv[1], format)
            print(*(m for m in ("sympy", "matplotlib", "matplotlib.pyplot") if m in sys.modules))
        print(html, end="")
    """
    command = [sys.executable, "-c", script, tmp_path / "c.json"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert out.split("\n", 3) == ["", "", "matplotlib", report("figure-2", "html")]


def test_the_manual_has_the_picture_that_its_command_makes():
    picture = Path(__file__).parents[2] / "docs/images/network.svg"
    assert picture.read_text() == network_svg([1, 2, 4, 4, 4], rows="even")


def test_the_tree_of_a_zero_tensor_is_drawn():
    certificate = certify(load_network("1,2,2,2", weights=[0] * 26), against="self")
    assert certificate.claim["width_at_most"] == "0"
    assert "The tree, with the bounds on each edge" in explain(certificate, "html")
