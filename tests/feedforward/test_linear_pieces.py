import json
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings

from cacsym.check import limits
from cacsym.errors import InputError, LimitError
from cacsym.feedforward import (
    FeedForward,
    Layer,
    Piece,
    evaluate,
    linear_pieces,
    pieces,
    save_feedforward,
    sawtooth,
    segments,
)
from cacsym.feedforward.provers import plan_pieces
from tests.support import reference


@settings(max_examples=150)
@given(reference.networks(("relu", "relu", "linear"), ("linear", "relu")))
def test_the_pieces_tile_the_interval_match_the_network_and_are_maximal(network):
    y = network.outputs - 1
    found = linear_pieces(network, y=y)
    assert (found[0].start, found[-1].end) == (0, 1)
    for left, right in pairwise(found):
        assert left.start < left.end == right.start < right.end
        assert left.slope != right.slope
    for start, end, slope, intercept in found:
        for x in (start + (end - start) * Fraction(i, 7) for i in range(8)):
            assert evaluate(network, [x])[y] == slope * x + intercept
    certificate = pieces(network, y=y)
    assert certificate.claim["width_at_least"] == str(len(found) - 1)
    assert certificate.document.parameters == plan_pieces(network, y).parameters


@pytest.mark.parametrize("k", [1, 2, 10])
def test_the_sawtooth_doubles_its_pieces_with_each_layer(k):
    claim = pieces(sawtooth(k)).claim
    assert (claim["pieces"], claim["width_at_least"]) == (str(2**k), str(2**k - 1))


def test_one_unit_more_than_the_bound_suffices():
    found = linear_pieces(sawtooth(4))
    turns = [b - a for a, b in pairwise([0, *(piece.slope for piece in found)])]
    hidden = Layer([[1]] * len(found), [-piece.start for piece in found], "relu")
    assert linear_pieces(FeedForward([hidden, Layer([turns], [0], "linear")])) == found


@pytest.mark.parametrize(
    ("layer", "y", "message"),
    [
        (Layer([[1, 1]], [0], "linear"), 0, "one input, found 2"),
        (Layer([[1]], [0], "tanh"), 0, "need relu or linear, found tanh"),
        (Layer([[1], [2]], [0, 0], "softmax"), 0, "need relu or linear, found softmax"),
        (Layer([[1]], [0], "linear"), 1, "y: expected an output from 0 to 0"),
        (Layer([[1]], [0], "linear"), -1, "y: expected an integer, at least 0"),
    ],
)
def test_other_networks_are_refused(layer, y, message):
    with pytest.raises(InputError, match=message):
        pieces(FeedForward([layer]), y=y)


@pytest.mark.parametrize(
    ("limit", "needed", "network"),
    [
        ("MAX_STEPS", 60, sawtooth(2)),
        ("MAX_BITS", 1101, FeedForward([Layer([[2**1100]], [0], "linear")])),
    ],
)
def test_each_limit_just_inside_and_outside(monkeypatch, limit, needed, network):
    monkeypatch.setattr(limits, "MAX_SHORT_BITS", 0)  # in fractions, which cost the most
    monkeypatch.setattr(segments, limit, needed)
    assert linear_pieces(network)
    monkeypatch.setattr(segments, limit, needed - 1)
    with pytest.raises(LimitError, match=f"limit of {needed - 1:,}"):
        linear_pieces(network)


def test_a_piece_prints_as_a_formula_however_long():
    assert str(Piece(*map(Fraction, (0, 1, "1/2", -3)))) == "[0, 1]: 1/2*x - 3"
    assert str(Piece(*map(Fraction, (0, 1, 0, 10**5000)))) == "[0, 1]: 1" + "0" * 5000


def test_the_command(cli, tmp_path):
    network, certificate = tmp_path / "network.json", tmp_path / "certificate.json"
    save_feedforward(sawtooth(5), network)
    lines = cli("pieces", network, "-o", certificate).out.splitlines()
    assert "exactly 32 linear pieces" in lines[1]
    assert (lines[2], lines[-1]) == ("  [0, 1/32]: 32*x", "  and 16 more; --all lists them")
    assert cli("pieces", network, "--all").out.endswith("  [31/32, 1]: -32*x + 32\n")
    assert json.loads(cli("pieces", network, "-o", "-").out) == json.loads(certificate.read_text())
    assert cli("verify", certificate).code == 0
    assert cli("pieces", network, "--y", 1).code == 2
    save_feedforward(sawtooth(2000), network)
    assert cli("pieces", network).code == 3
