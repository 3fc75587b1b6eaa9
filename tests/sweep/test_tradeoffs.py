"""Models by errors, as one table and as curves."""

import re
from pathlib import Path

import numpy as np
import pytest

from cacsym.kinds.summaries import Summary
from cacsym.powers import Powers
from cacsym.sweep import Outcome
from cacsym.sweep.latex import as_latex
from tests.report.tex import paper, typeset

pytestmark = pytest.mark.usefixtures("in_process")

MODELS = "kind = 'rank'\nrows = [0]\ngrid.network = ['_flat.npy', 'steep$x$.npy']\n"


def in_two_columns(folder, tables):
    source = paper("amsmath,array,longtable", f"Text.\n{tables}")
    return typeset(folder, source.replace("{article}", "[twocolumn]{article}"))


@pytest.fixture
def study(manifest, tmp_path):
    np.save(tmp_path / "_flat.npy", np.diag([4, 3, 2, 1]))
    np.save(tmp_path / "steep$x$.npy", np.diag([1000, 30, 1, 0]))
    return manifest(MODELS + "grid.epsilon = [0.5, '1/100', 'much']", MODELS)


def test_models_and_errors_give_one_table_that_fits_two_columns(study, cli, tmp_path):
    text = in_two_columns(tmp_path, cli("build", study, "--latex", "-").out)
    assert len(re.findall(r"Table \d", text)) == 1
    assert "Network Weights Exact 0.01 0.5 much" in text
    assert re.search(r"flat.npy 16 4 4 2 error steep\$x\$.npy \d+ 3 2 1 error", text)


def test_the_plot_names_each_model(study, cli, tmp_path):
    cli("build", study, "--plot", tmp_path / "curves.svg")
    texts = re.findall("<!-- (.*) -->", (tmp_path / "curves.svg").read_text())
    assert {"_flat.npy", "steep$x$.npy", "0.01", "0.5", "rank"} <= set(texts)
    assert "at least" not in texts


def test_a_plot_in_nats_says_what_it_bounds_and_from_which_side(study, manifest, cli, tmp_path):
    cli("build", manifest(MODELS + "grid.nats = [0, 1]"), "--plot", tmp_path / "curves.svg")
    texts = re.findall("<!-- (.*) -->", (tmp_path / "curves.svg").read_text())
    assert {"nonnegative rank", "at least"} <= set(texts)
    assert "at most" not in texts


@pytest.mark.parametrize(
    ("name", "cause"), [("a.pdf", "no set bounds one at an error"), ("a.txt", ".pdf, .svg or .png")]
)
def test_a_plot_that_cannot_be_drawn_is_refused_before_any_work(
    name, cause, cli, manifest, tmp_path
):
    code, _, err = cli("build", manifest("rs = [1, 2, 2]"), "--plot", tmp_path / name)
    assert (code, cause in err, list(tmp_path.glob("*.json"))) == (2, True, [])


def test_many_errors_and_long_bounds_still_fit_and_are_rounded_outwards(tmp_path):
    claim = {"width_at_least": "3^100*5^7", "width_at_most": "3^200*7^9"}
    outcomes = [
        Outcome(
            Path(f"{model}-{n}.json"),
            "built",
            0,
            "",
            "approximate-capacity",
            {"network": Path(f"a-model-with-a-long-name-{model}.json"), "epsilon": f"{n}/100"},
            claim,
            Summary(
                caption="Widths.", weight_count=10**6, error=Powers.parse(f"{n}/100").fraction()
            ),
        )
        for model in range(3)
        for n in range(1, 10)
    ]
    tables = as_latex(outcomes)
    assert tables.count("$2^{174.7}$ to $2^{342.3}$") == 27
    assert len(re.findall(r"Table \d", in_two_columns(tmp_path, tables))) == 1
