"""What version 2's rules cost. A number here may be lowered with its price, but never raised.

They are exact, so that no payment is dropped and no plan gets worse without notice.
"""

import json
import random
from math import prod

import pytest

from cacsym.check import check_text, limits, prices
from cacsym.check.arithmetic import meter
from cacsym.check.kinds import stages_for
from cacsym.check.read.fields import Field
from tests.support import builder, tensor_builder
from tests.support.forgery import (
    bends_certificate,
    given_error_certificate,
    layer,
    verdict,
    with_lemmas,
)
from tests.support.outcomes import past
from tests.support.samples import SAMPLES
from tests.support.spectra import BY_SPECTRUM, distance, draft, integers
from tests.support.tensor_builder import CUT, contraction

BITS = 2**14
#: A price, its arguments, and what it comes to.
PRICES = [
    ("allowance", [240, 480], 80_034_560),
    ("words", [BITS], 65),
    ("room", [9, 256, 256], 9),
    ("room", [9, 257, 1], 18),
    ("room", [9, 1, 257], 18),
    ("copying", [240], 240),
    ("parsing", [240], 30),
    ("skipping", [240, 480], 117_120),
    ("scanning", [240], 720),
    ("unit_vectors", [240], 1_920),
    ("probing", [240, 480], 462_720),
    ("gathering", [240, 480], 720),
    ("packs", [4, 3, 3], True),
    ("packs", [5, 3, 3], False),
    ("packed_combination", [240, 480], 3_616),
    ("sparse_combination", [240, 480, 3], 2_176),
    ("sparse_combination", [240, 480], 736),
    ("kronecker", [240, 480, 3], 691_936),
    ("kronecker", [240, 480], 231_136),
    ("matrix_product", [240, 480, 720, 3], 249_523_300),
    ("matrix_product", [240, 480, 720], 83_635_300),
    ("factoring", [240, 3], 17_288),
    ("factoring", [240], 1_928),
    ("splitting", [240, 480], 4_320),
    ("elimination", [240, 480], 1_209_600),
    ("integer_pivot", [240, 480, 3], 3_110_400),
    ("integer_pivot", [240, 480], 345_600),
    ("ball_allowance", [240], 400_005_760),
    ("spectrum_allowance", [240], 1_000_005_760),
    ("ball_room", [240, BITS], 4_080),
    ("ball_conversion", [240, BITS], 12_260),
    ("ball_contraction", [3, 48, 2, 7, BITS], 410_284),
    ("ball_contraction", [3, 48, 1, 7, BITS], 213_745),
    ("takes_all_pairs", [3, 4, 6], True),
    ("takes_all_pairs", [7, 2, 6], False),
    ("selection", [240, 480], 29_300),
    ("gram_schmidt", [240, 480, BITS], 27_734_400_100),
    ("diagonalising", [240, 480, 720], 21_355_200),
    ("planning", [[3, 5]], 114),
    ("elimination_of_long_entries", [240, 480, BITS], 3_054_800),
    ("loading", [240, 480, 720], 119_080),
    ("entrywise_contraction", [240, 480, 3], 350_020),
    ("entrywise_contraction", [240, 480], 119_620),
    ("packed_contraction", [240, 480, 720, 960], 2_436_253_540),
    ("packs_tensors", [1, 9, 9, 9], True),
    ("packs_tensors", [1, 2, 2, 2], False),
    ("packs_tensors", [1, 9, 2**16, 9], True),
    ("packs_tensors", [1, 9, 2**16 + 1, 9], False),
    ("matricizing", [240, 480, 720], 168_201_600),
    ("span", [240, 480], 116_160),
    ("integer_span", [240, 480], 8_160),
    ("long_fraction", [BITS], 1_024),
    ("network", [[9, 20, 30, 1]], 274),
    ("box", [240, 480, 720], 26_680),
]


@pytest.mark.parametrize(("name", "arguments", "price"), PRICES)
def test_a_price(name, arguments, price):
    found = getattr(prices, name)(*arguments)
    assert (found, type(found)) == (price, type(price))


def rows_for(network, seed=0, size=9):
    generator, weights = random.Random(seed), []
    for indices in network["tensors"]:
        *others, columns = (network["sizes"][index] for index in indices)
        rows = range(prod(others))
        weights.append([[generator.randint(-size, size) for _ in range(columns)] for _ in rows])
    return weights


def weighted(network, seed=0):
    return network, [*map(integers, rows_for(network, seed))]


TRAIN = {
    "sizes": [2, 3, 2, 3, 2, 3, 2],
    "variables": [0, 1, 2, 3],
    "tensors": [[0, 4], [4, 1, 5], [5, 2, 6], [6, 3]],
}
RING = TRAIN | {"sizes": [*TRAIN["sizes"], 2]}
RING["tensors"] = [[7, 0, 4], *TRAIN["tensors"][1:3], [6, 3, 7]]
#: Index 0 is in more tensors than a plan looks at.
STAR = {"sizes": [3, *[2] * 23], "variables": [*range(1, 24)]}
STAR["tensors"] = [[0, index] for index in STAR["variables"]]
WIDE = {"sizes": [12, 30, 8], "variables": [0, 1], "tensors": [[0, 2], [2, 1]]}
IN_ORDER = [[0, 1], [4, 2], [5, 3]]


def contracted(network, rank, cut, size=9, **fields):
    order = IN_ORDER[: len(network["tensors"]) - 1]
    lower, weights = contraction(order, **fields), rows_for(network, size=size)
    return tensor_builder.rank(network, lower, CUT, rank, cut, weights, "even")


def purity(network, roots):
    lower = {"rule": "purity", "bound": "1", "roots": roots, "filters": []}
    return tensor_builder.rank(network, lower, CUT, 1, 4, rows_for(network), "even")


def compressed(columns):
    """The ends of the train are leaves with frames, and its middle is the core."""
    first = {"indices": [0], "tensors": [0], "frame": integers([[1, 0], [1, 2]])}
    last = {"indices": [3], "tensors": [3], "frame": integers([[1, 1], [0, 3]])}
    spectrum = {
        "rows": {"leaves": [first, {"indices": [2], "tensors": []}]},
        "columns": {"leaves": [{"indices": [1], "tensors": []}, last], **columns},
        "order": [[2, 0], [6, 4], [1, 3], [8, 5], [7, 9]],
        "basis": integers([[1] * len(columns.get("kept", range(6)))]),
    }
    claim = {"rank_at_least": "1", "rank_at_most": "4", "exact": False}
    evidence = {"lower": BY_SPECTRUM, "upper": CUT, "spectrum": spectrum}
    parameters = {"rows": "even", "epsilon": "1/2"}
    return with_lemmas(draft("approximate-rank", *weighted(TRAIN), parameters, claim, evidence))


def tent(slope):
    hidden = layer([[slope, 0], [slope, 1]], [0, f"-{slope}/2"], "relu")
    layers = [hidden, layer([["2/3", "-4/3"]], [0], "linear")]
    return bends_certificate(layers, 2, "1/9", [["0", "1/2", "1"]], ["0", "0"], ["1", "0"])


_SMOOTH = [layer([[1]] * 4, [0] * 4, "tanh"), layer([[1] * 4] * 3, [0] * 3, "logistic")]
_LEAF = builder.conv([[1, 2], [3, 5]], builder.row(2))
_TWO_OUTPUTS = builder.rank(builder.conv([[1, 2], [3, 4]], _LEAF), 1, 1, given=True, y=1)
_TWO_OUTPUTS["evidence"]["lower"] |= {"rule": "purity", "bound": "1", "roots": [0], "filters": []}
CERTIFICATES = SAMPLES | {
    "ring": contracted(RING, 4, 8),
    "fixed": contracted(RING, 2, 8, fixed=[[0, 1]], modulus=101),
    "packed": contracted(WIDE, 8, 8, modulus=101),
    "deficient": contracted(WIDE | {"sizes": [3, 4, 2]}, 2, 2, size=2**600),
    "purity of a train": purity(TRAIN, [5]),
    "purity of output 1": with_lemmas(_TWO_OUTPUTS),
    "all lines": compressed({}),
    "few lines": compressed({"kept": [[[0, 2], [1, 1]], [[0, 1]]]}),
    "train and ring": distance(weighted(TRAIN), weighted(RING), 0, 99),
    "stars": distance(weighted(STAR), weighted(STAR, 1), 0, 10**9),
    "long pieces": tent(3**1400),
    "short pieces": tent(3**700),
    "deep error": given_error_certificate("x^2", _SMOOTH, "9", norm="L1"),
}
#: The allowance, the work, the most entries at a time, and the most balls in one tensor.
COSTS = {
    "rank-positivity-leaves": (80_000_696, 241, 8, 0),
    "rank-purity": (400_000_072, 2_388, 36, 9),
    "tensors-shared": (80_000_120, 350, 12, 0),
    "tensors-part": (80_000_240, 3_022, 38, 0),
    "tensors-lossless": (80_000_408, 2_409, 21, 0),
    "approximate-rank": (1_000_000_288, 3_955, 16, 8),
    "approximate-capacity": (1_400_000_288, 7_526, 26, 12),
    "distance": (400_000_096, 1_026, 4, 2),
    "pieces-within": (6_000_000, 21, 0, 0),
    "approximation-given": (10_000_000, 360, 0, 0),
    "approximation-C1": (10_000_000, 1_100, 0, 0),
    "ring": (80_001_440, 3_634, 96, 0),
    "fixed": (80_001_440, 1_237, 54, 0),
    "packed": (80_008_184, 3_773, 696, 0),
    "deficient": (80_000_456, 321_518, 150, 0),
    "purity of a train": (400_000_960, 10_427, 162, 81),
    "purity of output 1": (400_000_144, 1_504, 8, 4),
    "all lines": (1_000_000_960, 4_513, 30, 24),
    "few lines": (1_000_000_960, 7_000, 36, 18),
    "train and ring": (400_002_160, 10_090, 70, 24),
    "stars": (400_006_624, 43_335, 30, 18),
    "long pieces": (6_000_000, 289, 0, 0),
    "short pieces": (6_000_000, 25, 0, 0),
    "deep error": (10_000_000, 416, 0, 0),
}


def costs(certificate, monkeypatch):
    most, limit = {"matrix entries at a time": 0, "balls in one tensor": 0}, meter.limit

    def watched(amount, allowed, what):
        if what in most:
            most[what] = max(amount, most[what])
        limit(amount, allowed, what)

    monkeypatch.setattr(meter, "limit", watched)
    work = check_text(json.dumps(certificate)).work
    field = Field(certificate)
    return stages_for(field).read(field)[1].allowance, work, *most.values()


@pytest.mark.parametrize("name", COSTS)
def test_what_a_certificate_costs(monkeypatch, name):
    assert costs(CERTIFICATES[name], monkeypatch) == COSTS[name]


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("ring", "evidence.lower"),
        ("purity of a train", "evidence.lower"),
        ("all lines", "evidence"),
        ("distance", "evidence"),
    ],
)
def test_too_much_work_is_blamed_on_the_evidence(monkeypatch, name, place):
    for limit in filter(lambda key: "WORK" in key, dir(limits)):
        monkeypatch.setattr(limits, limit, 0)
    assert verdict(CERTIFICATES[name]) == past(place, 0, "units of work")
