"""A small true certificate of each kind and rule. Between them they have every field."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator

from tests.support.builder import (
    capacity,
    column,
    conv,
    fundamental,
    model,
    named,
    pair,
    pool,
    precision,
    rank,
    row,
    seeded,
)
from tests.support.distributions import DISTRIBUTION_SAMPLES
from tests.support.edges import EDGE_SAMPLES
from tests.support.forgery import (
    approximation_certificate,
    bends_certificate,
    changed,
    given_error_certificate,
    grid,
    layer,
    pieces_certificate,
    with_lemmas,
)
from tests.support.given import GIVEN_SAMPLES
from tests.support.rivals import RIVAL_SAMPLES
from tests.support.spectra import SPECTRUM_SAMPLES
from tests.support.tensor_builder import TENSOR_SAMPLES

_SCHEMA = Path(__file__).parents[2] / "docs" / "certificate.schema.json"
SCHEMA = Draft202012Validator(json.loads(_SCHEMA.read_text()))

#: The smallest of all: the 2x2 identity matrix.
TINY = rank(pair([[1, 1]]), 2, 2)

_CLOSED = conv([[1, 2]], pool(pair([[1, 1], [2, 2]], close=[1, 1]), row(2)))
_WIDENED = conv(seeded(2, 3, 2), column(2), cut="column")
_PROBED = conv(
    seeded(1, 1, 3),
    pool(row(3, probes=2, seed=5), _WIDENED, rows=[1, 0], columns=[0, 1]),
)
_SPANNED = conv(
    [[1, 2]],
    pool(
        conv([[1, 1], [1, -1]], row(2), basis=True), conv([[1, 0], [3, 1]], column(2), basis=True)
    ),
)
_TWO_OUTPUTS = conv([[1, 0], [3, -2]], pool(row(2), column(2), columns=[1, 0]), rows=[0])
_SINGULAR = conv([[1, 2], [2, 4]], row(2), span=[1])
_TWICE = conv([[1, 0, 1], [0, 1, 1]], conv([[1, 2], [3, 1], [1, 1]], row(2)), basis=True)
_STACKED = conv([[1, 2]], pool(_TWICE, column(2)))
_TENT = [layer([[1], [1]], [0, "-1/2"], "relu"), layer([[2, -4]], [0], "linear")]


def _by_purity(certificate):
    """diag(1, 10, 100), whose filter makes it a multiple of the identity."""
    flat = {"index": 0, "side": "row", "rows": ["100 0 0", "0 10 0", "0 0 1"]}
    certificate["evidence"]["lower"] |= {"rule": "purity", "bound": "3"}
    certificate["evidence"]["lower"] |= {"roots": [0], "filters": [flat]}
    return with_lemmas(certificate)


def with_features(certificate, features, **evidence):
    certificate = changed(certificate, "parameters.features", features)
    return with_lemmas(certificate | {"evidence": certificate["evidence"] | evidence})


_GAUSSIANS = {"means": [["0", "1"], ["2", "2"]], "deviations": [["1", "1"], ["1/2", "3/2"]]}

SAMPLES = {
    "capacity-afp-product": fundamental([1, 2, 2]),
    "capacity-afp-determinant-shared": fundamental([2, 2, 3, 2], shared=True, y=1),
    "capacity-against-depth-2": capacity(
        model([1, 2, 2, 2, 2], depth=2), 4, None, depth=2, paper=4,
        rs=[1, 2, 2, 2, 2], partition="blocks:2",
    ),
    "capacity-entries": capacity(_CLOSED, 2, 4, "entries", variables=[1, 2, 0], partition="0,1"),
    "capacity-evaluation": capacity(_SPANNED, 2, 2, "evaluation", given=True),
    "capacity-positivity": capacity(_SPANNED, 2, 2, given=True, rule="positivity"),
    "rank-positivity-leaves": rank(_STACKED, 2, 2, given=True, rule="positivity"),
    "rank-cut-modulus": rank(_PROBED, 2, 3, modulus=101, partition="first-half"),
    "rank-centre": rank(_TWO_OUTPUTS, 2, 2, y=1, centre=0, rows=[1, 0], columns=[0, 1]),
    "rank-evaluation": rank(pair([[1, 0, -3]]), 2, given=True),
    "rank-span": rank(conv([[1, 1]], pool(_SINGULAR, column(2))), 1, given=True),
    "rank-purity": _by_purity(rank(pair([[1, 10, 100]]), 3, 3, given=True)),
    "capacity-features": with_features(
        capacity(pair([[1, 1]]), 2, 2), {"functions": ["1", "x^2"]}, points=["1", "2"]
    ),
    "rank-gaussians": with_features(rank(pair([[1, 1]]), 2, 2), _GAUSSIANS),
    "precision": precision(conv(named("all1", 1, 2), pool(row(2), column(2))), 2, 8),
    "approximation": approximation_certificate("4*x*(1 - x)", "1/2", _TENT, grid("xxx")),
    "pieces": pieces_certificate(_TENT, 2),
    **TENSOR_SAMPLES,
    **GIVEN_SAMPLES,
    **SPECTRUM_SAMPLES,
    **RIVAL_SAMPLES,
    **EDGE_SAMPLES,
    **DISTRIBUTION_SAMPLES,
    "pieces-within": bends_certificate(_TENT, 2, "1/10", [["0", "1/2", "1"]], ["1/4"], ["1"]),
    "approximation-given": given_error_certificate(
        "2*x", _TENT, "3", "2", ["1"], box=[["0", "1"]], epsilon="3"
    ),
    "approximation-L2": given_error_certificate("step(x - 1/3)", _TENT, "1", norm="L2"),
    "approximation-C1": given_error_certificate(
        "x^2", [layer([[1]], [0], "linear")], "3/2", "1", ["1"], norm="C1"
    ),
}  # fmt: skip
