"""A representational layer: each guard, and what the sentence says of it."""

import pytest

from cacsym.check import limits
from tests.support import tensor_builder
from tests.support.builder import column, conv, pool, rank, row
from tests.support.forgery import changed, verdict
from tests.support.outcomes import assert_limit, past, verified
from tests.support.samples import SAMPLES, TINY, with_features

FUNCTIONS, GAUSSIANS = SAMPLES["capacity-features"], SAMPLES["rank-gaussians"]
FIELD, POINTS = "parameters.features", "evidence.points"
SINGULAR = f"{POINTS}: the features' values at these points may be a singular matrix"
#: Its inputs have the sizes 3 and 2, from the left.
UNEVEN = conv(
    [[1, 2]], pool(conv([[1, 0, 1], [0, 1, 1]], row(3)), conv([[1, 0], [1, 1]], column(2)))
)
UNEVEN_TENSORS = tensor_builder.CHAIN | {"sizes": [2, 3, 2]}


def functions(certificate, *texts, points=("0", "1")):
    return with_features(certificate, {"functions": list(texts)}, points=list(points))


def gaussians(certificate, *sizes):
    means = [list(map(str, range(size))) for size in sizes]
    return with_features(certificate, {"means": means, "deviations": [["1"] * n for n in sizes]})


def of_tensors(network):
    return tensor_builder.rank(network, tensor_builder.FLOW, tensor_builder.CUT, 2, 2)


@pytest.mark.parametrize(
    ("sample", "path", "value", "reason"),
    [
        (FUNCTIONS, POINTS, ["-1", "1"], SINGULAR),
        (FUNCTIONS, f"{FIELD}.functions.1", "2", SINGULAR),
        (FUNCTIONS, f"{FIELD}.functions.1", "sin(x)^2 + cos(x)^2", SINGULAR),
        (FUNCTIONS, POINTS, ["1"], f'{POINTS}: expected a list of 2, found ["1"]'),
        (
            FUNCTIONS, f"{FIELD}.functions.1", "1/(x-1)",
            f"{POINTS}: a feature may be undefined at one of these points: a divisor may be 0",
        ),
        (
            FUNCTIONS, f"{FIELD}.functions.1", "y",
            f'{FIELD}.functions[1]: expected a function of x alone, found "y"',
        ),
        (FUNCTIONS, f"{FIELD}.functions", [], f"{FIELD}.functions: expected a list of 2, found []"),
        (FUNCTIONS, FIELD, ..., 'evidence: unexpected field "points"'),
        (GAUSSIANS, POINTS, [], 'evidence: unexpected field "points"'),
        (GAUSSIANS, f"{FIELD}.means.0.1", "0", f"{FIELD}: variable 0 has two equal Gaussians"),
        (
            GAUSSIANS, f"{FIELD}.deviations.1.1", "2/4",
            f"{FIELD}: variable 1 has two equal Gaussians",
        ),
        (
            GAUSSIANS, f"{FIELD}.deviations.0.0", "0",
            f'{FIELD}.deviations[0][0]: expected a positive number, found "0"',
        ),
        *(
            (GAUSSIANS, path + at, [], f"{path}{place}: expected a list of 2, found []")
            for path in (f"{FIELD}.means", f"{FIELD}.deviations")
            for at, place in (("", ""), (".1", "[1]"))
        ),
        (SAMPLES["precision"], FIELD, {}, 'parameters: unexpected field "features"'),
    ],
    ids=range(17),
)  # fmt: skip
def test_rejected(sample, path, value, reason):
    assert verdict(changed(sample, path, value)) == f"rejected: {reason}"


@pytest.mark.parametrize("points", [("0", "1/9"), ("1/9", "0")])
def test_a_small_determinant_of_either_sign_will_do(points):
    assert verified(functions(TINY, "1", "x", points=points))


def test_functions_need_inputs_of_one_size():
    assert verified(functions(of_tensors(tensor_builder.CHAIN), "1", "x", "x^2", points="012"))
    for uneven in rank(UNEVEN, 2, 2), of_tensors(UNEVEN_TENSORS):
        assert verdict(functions(uneven, "1", "x")) == (
            f"rejected: {FIELD}.functions: the inputs must all have one size"
        )


@pytest.mark.parametrize(
    ("certificate", "sizes"),
    [
        (rank(UNEVEN, 2, 2), (3, 2)),
        (rank(UNEVEN, 2, 2, variables=[1, 0], partition="1"), (2, 3)),
        (of_tensors(UNEVEN_TENSORS), (2, 3)),
    ],
)
def test_gaussians_are_listed_by_variable(certificate, sizes):
    assert verified(gaussians(certificate, *sizes))
    assert verdict(gaussians(certificate, *sizes[::-1])).startswith(f"rejected: {FIELD}.means[0]")


def test_a_long_list_of_features_is_only_counted():
    longest = "x" + " " * 94 + "+0"
    assert f"hold the features 1, {longest} at" in verdict(functions(TINY, "1", longest))
    assert "hold the certificate's 2 features at" in verdict(functions(TINY, "1", longest + "0"))


def test_only_a_width_that_suffices_is_said_to_use_the_features():
    deeper = functions(SAMPLES["capacity-against-depth-2"], "1", "x")
    assert verdict(deeper).endswith("with the same features or any others.")


def test_a_mixture_is_not_said_of_the_real_function():
    assert verdict(functions(SAMPLES["tensors-mixture"], "1", "x")).endswith(
        "features. The distribution is that of the discrete variables, not of the real inputs."
    )


def test_the_limits(monkeypatch):
    assert_limit(monkeypatch, "MAX_APPROXIMATION_STEPS", 300, FUNCTIONS, POINTS, "units of work")
    monkeypatch.setattr(limits, "MAX_FEATURES", 1)
    assert verdict(FUNCTIONS) == past(f"{FIELD}.functions", 1, "features")
