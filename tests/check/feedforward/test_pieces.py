import json

import pytest

from cacsym.check import check_text, limits
from tests.support.forgery import changed, layer, malformed_copies, pieces_certificate, verdict


def shallow(*units):
    """Each unit is (v, w, b), for v relu(w x + b)."""
    outer, inner, biases = zip(*units, strict=True)
    return [layer([[w] for w in inner], biases, "relu"), layer([outer], [0], "linear")]


def teeth(k):
    first, middle = (layer([row] * 2, [0, "-1/2"], "relu") for row in ([1], [2, -4]))
    return [first, *[middle] * (k - 1), layer([[2, -4]], [0], "linear")]


TWO_OUTPUTS = [teeth(1)[0], layer([[1, 0], [2, -4]], [0, 0], "linear")]
COUNTS = {
    "a constant": ([layer([[0]], [3], "linear")], 1),
    "a line": ([layer([[2]], [3], "linear")], 1),
    "a linear top below zero": ([layer([[2]], [-1], "linear")], 1),
    "a ReLU top": ([layer([[2]], [-1], "relu")], 2),
    "a kink at 0": (shallow((1, 1, 0)), 1),
    "a kink at 0, from the left": (shallow((1, -1, 0)), 1),
    "a kink at 1": (shallow((1, 1, -1)), 1),
    "a kink at 1, from the left": (shallow((1, -1, 1)), 1),
    "kinks outside": (shallow((1, 1, "1/2"), (1, 1, "-3/2")), 1),
    "kinks that cancel": (shallow((1, 2, -1), (-2, 1, "-1/2")), 1),
    "collinear neighbours": (shallow((1, 2, -1), (-1, -2, 1)), 1),
    "a kink twice": (shallow((1, 2, -1), (1, -2, 1)), 2),
    "a unit that is not read": (shallow((0, 3, -1), (1, 3, -2)), 2),
    "constant units": (shallow((1, 0, 1), (1, 0, -1), (1, 0, 0)), 1),
    "a line that comes back": (shallow((1, 4, -1), (-2, 4, -2), (1, 4, -3)), 4),
    "kinks a hair apart": (shallow((1, 10**60, 1 - 10**59), (-1, 10**60, -(10**59))), 3),
    "a hidden linear layer": ([layer([[2]], [-1], "linear"), layer([[-1]], [0], "relu")], 2),
    "a peak that touches zero": ([teeth(1)[0], layer([[2, -4]], [-1], "relu")], 1),
    "a peak above zero": ([teeth(1)[0], layer([[2, -4]], ["-9/10"], "relu")], 4),
    "a sawtooth": (teeth(5), 32),
}


@pytest.mark.parametrize(("network", "count"), COUNTS.values(), ids=COUNTS)
def test_only_the_true_count_is_verified(network, count):
    assert verdict(pieces_certificate(network, count)).startswith("verified")
    for wrong in {count + 1, max(count - 1, 1)} - {count}:
        assert verdict(pieces_certificate(network, wrong)) == (
            f'rejected: claim.pieces: expected {count}, found "{wrong}"'
        )


def test_the_claim_is_about_output_y():
    proof = check_text(json.dumps(pieces_certificate(TWO_OUTPUTS, 2, y=1)))
    assert proof.statement == (
        "Output 1 of this network has exactly 2 linear pieces on [0,1], so one hidden ReLU layer "
        "with a linear top needs width at least 1 to equal it there."
    )
    assert "exactly 1 linear piece on" in verdict(pieces_certificate(TWO_OUTPUTS, 1, y=0))
    assert verdict(pieces_certificate(TWO_OUTPUTS, 2, y=0)).startswith("rejected: claim.pieces")
    for y in (-1, 2):
        assert verdict(pieces_certificate(TWO_OUTPUTS, 2, y=y)).startswith("rejected: parameters.y")


def test_a_number_may_have_any_spelling():
    certificate = changed(pieces_certificate(teeth(3), 8), "claim.pieces", "2^3")
    assert verdict(certificate).startswith("verified")


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("claim.width_at_least", "8", "claim.width_at_least: expected 7"),
        ("claim.for", "almost-all-weights", "claim.for"),
        ("parameters.network.layers", [], "layers: expected at least one layer"),
        ("parameters.network.layers.0", layer([], [], "relu"), "expected at least one row"),
        ("parameters.network.layers.0.weights.1", ["1", "1"], "weights[1]: expected a list of 1"),
        ("parameters.network.layers.1.weights.0", ["2"], "weights[0]: expected a list of 2"),
        ("parameters.network.layers.1.biases", ["0"], "biases: expected a list of 2"),
        ("parameters.network.layers.0.activation", "tanh", "layers[0].activation"),
        ("parameters.network.layers.3.activation", "softmax", "layers[3].activation"),
        ("parameters.network.layers.0.weights.0.0", "0", "claim.pieces"),
        ("parameters.network.layers.1.biases.1", "-2", "claim.pieces"),
        ("parameters.network.layers.3.weights.0.1", "0", "claim.pieces"),
    ],
)
def test_a_changed_field_is_rejected_with_its_place(path, value, reason):
    found = verdict(changed(pieces_certificate(teeth(3), 8), path, value))
    assert found.startswith("rejected")
    assert reason in found


def test_every_field_is_checked():
    for copy in malformed_copies(pieces_certificate(teeth(1), 2)):
        assert verdict(copy).startswith("rejected"), copy


LONG = [layer([[2**1100]], [0], "linear")]


@pytest.mark.parametrize(
    ("limit", "needed", "network", "count", "what"),
    [
        ("MAX_FEEDFORWARD_WEIGHTS", 13, teeth(2), 4, "weights and biases"),
        ("MAX_FEEDFORWARD_WEIGHTS", 4 * 2 + 5, shallow(*[(1, 1, 0)] * 4), 1, "weights and biases"),
        ("MAX_PIECES_STEPS", 2 * (6 + 8 + 4) + 2 * (8 + 4), teeth(2), 4, "steps"),
        ("MAX_PIECES_STEPS", 3 + 2**2, LONG, 1, "steps"),
        ("MAX_PIECES_STEPS", 3 + 1, [layer([[1]], [2**510], "linear")], 1, "steps"),
        ("MAX_PIECES_STEPS", 3, [layer([[1]], [2**509], "linear")], 1, "steps"),
        ("MAX_PIECES_STEPS", 3 + 2 * 2**2, [layer([[2**1100]], [0], "relu")], 1, "steps"),
        ("MAX_VALUE_BITS", 1102, LONG, 1, "bits in a value"),
    ],
)
def test_each_limit_just_inside_and_outside(monkeypatch, limit, needed, network, count, what):
    monkeypatch.setattr(limits, "MAX_SHORT_BITS", 0)  # in fractions, which cost the most
    certificate = pieces_certificate(network, count)
    monkeypatch.setattr(limits, limit, needed)
    assert verdict(certificate).startswith("verified")
    monkeypatch.setattr(limits, limit, needed - 1)
    assert verdict(certificate).startswith("over-limit: parameters.network")
    assert verdict(certificate).endswith(f"limit of {needed - 1:,} {what}")


def test_files_made_to_be_expensive_are_refused():
    assert verdict(pieces_certificate(teeth(2000), 2**2000)).endswith("6,000,000 steps")
    growing = [layer([[10**3999]], [0], "linear")] * 1000
    assert verdict(pieces_certificate(growing, 1)).endswith("32,768 bits in a value")
