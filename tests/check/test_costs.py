"""What release 1.1.0 accepted stays accepted: no file costs more than it did there."""

import json
import random
from math import prod

import pytest

from cacsym.check import check_text, limits
from cacsym.check.core import meter
from cacsym.check.core.fields import Field
from cacsym.check.core.table import stages_for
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
#: In release 1.1.0: the allowance, the work, the most entries at a time, and balls in one tensor.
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
def test_a_certificate_needs_no_more_and_is_allowed_no_less(monkeypatch, name):
    """Nor does it get by with far less, which would mean that some work has become free."""
    (allowance, work, entries, balls), then = costs(CERTIFICATES[name], monkeypatch), COSTS[name]
    assert allowance >= then[0]
    assert 0.9 * then[1] <= work <= then[1]
    assert entries <= then[2]
    assert then[3] / 2 <= balls <= then[3]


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
