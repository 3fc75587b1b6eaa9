"""Pieces along any segment, and the width that comes within epsilon."""

from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import InputError
from cacsym.check import limits
from cacsym.feedforward import evaluate, linear_pieces, pieces, sawtooth
from tests.support import reference

points = st.lists(reference.numbers, min_size=3, max_size=3)
relus = reference.networks(["relu", "linear"], ["relu", "linear"], inputs=3)


@given(relus, points, points, st.sampled_from([0, 2048]))
def test_the_pieces_are_the_network_along_the_segment(network, start, end, short_bits):
    end[0] += start == end
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_SHORT_BITS", short_bits)  # in fractions, and in integers
        found = linear_pieces(network, start=start, end=end)
        assert pieces(network, start=start, end=end).claim.pieces == len(found)
    for piece in found:
        for t in piece.start, (2 * piece.start + piece.end) / 3, piece.end:
            point = [a + t * (b - a) for a, b in zip(start, end, strict=True)]
            assert evaluate(network, point)[0] == piece.slope * t + piece.intercept


def chords_on_a_grid(network, epsilon):
    """Greedily, from every triple of grid points."""
    graph = [(t, evaluate(network, [6 * t - 3])[0]) for t in (Fraction(i, 24) for i in range(25))]
    count = first = 0
    for last, (b, at_b) in enumerate(graph):
        if any(
            abs(at_m - at_a - (at_b - at_a) * (m - a) / (b - a)) > 2 * epsilon
            for (a, at_a), (m, at_m) in combinations(graph[first:last], 2)
        ):
            count, first = count + 1, last
    return count


@given(reference.networks(["relu"], depths=[1, 2, 3]), st.sampled_from(["1/100", "1/5", "2"]))
def test_no_grid_has_more_chords_and_no_function_more_than_its_kinks(network, epsilon):
    claim = pieces(network, start=-3, end=3, epsilon=epsilon).claim
    assert chords_on_a_grid(network, Fraction(epsilon)) <= claim.width_at_least < claim.pieces


@pytest.mark.parametrize(("epsilon", "width"), [("1/5", 15), ("1/4", 15), ("0.49", 7), ("1/2", 0)])
def test_the_sawtooth_needs_a_wide_layer_even_to_come_close(epsilon, width):
    claim = pieces(sawtooth(4), epsilon=epsilon).claim
    assert claim.width_at_least >= width if 0 < width < 15 else claim.width_at_least == width


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "1,2"}, "--from: expected a number for each of 1 inputs, found 2"),
        ({"start": 1}, "--from and --to are the same point"),
        ({"end": "a"}, "--to: expected"),
        ({"epsilon": 0}, "epsilon: expected a positive number"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        pieces(sawtooth(1), **options)


def test_the_command(cli, data):
    models = data / "models"
    assert "exactly 14 linear pieces on [0,1]" in cli("pieces", models / "torch-mlp-1d.onnx").out
    plane = models / "torch-mlp-2d.onnx"
    assert "give --from and --to" in cli("pieces", plane).err
    lines = cli("pieces", plane, "--from=0.5,-1", "--to=1").out.splitlines()
    assert "on the segment from (0.5, -1) to (1, 1)" in lines[1]
    assert lines[3].startswith("  about [0, ")
