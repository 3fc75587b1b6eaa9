"""examples/digits.ipynb runs in a real kernel, and its results bear out its text."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "examples" / "digits.ipynb"

# One more cell, which reads the notebook's variables.
RESULTS = """
def bounds(certificate):
    return float(certificate.claim.distance_at_least), float(certificate.claim.distance_at_most)

print(dict(
    likelihoods=list(likelihoods.values()),
    exact_bits=[c.claim.rank_at_least.log2() for c in exact.values()],
    close=[int(c.claim.rank_at_least) for c in close.values()],
    needed=int(needed.claim.width_at_least),
    slack=[loss + math.log(count) - information for count, loss in fitted.items()],
    variation={name: bounds(c) for name, c in variation.items()},
    kl_is_infinite=kl.claim.infinite,
    verdicts=[verdict.verdict for verdict in verdicts],
))
"""


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook, media_type):
    return [o.data[media_type] for o in outputs(notebook) if media_type in o.get("data", {})]


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(RESULTS))
    folder = tmp_path_factory.mktemp("notebook")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        # Neither the user's own kernels nor their settings.
        patch.setenv("JUPYTER_DATA_DIR", str(folder))
        patch.setenv("IPYTHONDIR", str(folder))
        patch.delenv("MPLBACKEND", raising=False)
        return NotebookClient(notebook).execute(cwd=folder)


@pytest.fixture(scope="module")
def results(executed):
    return SimpleNamespace(**ast.literal_eval(outputs(executed)[-1].text))


def test_the_exact_bound_is_astronomical_before_any_training(results):
    assert results.likelihoods[-1] > results.likelihoods[0] + 20
    assert min(results.exact_bits) > 30


def test_training_raises_the_bound_in_nats(results):
    before, early, after = results.close
    assert 1 == before < early < after
    assert results.needed >= 10


def test_no_fitted_mixture_beats_the_bound(results):
    assert min(results.slack) > 0


def test_rounding_costs_less_than_pruning(results):
    assert results.variation["rounded"][1] < results.variation["pruned"][0]
    assert results.kl_is_infinite


def test_the_certificates_verify(results):
    assert results.verdicts == ["verified"] * 5


def test_certificates_and_plots_are_displayed(executed):
    [certificate] = shown(executed, "text/html")
    assert 'class="cacsym-report"' in certificate
    assert "nats" in certificate
    assert len(shown(executed, "image/png")) == 2


def test_the_saved_copy_is_one_clean_run():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert all(o.output_type != "error" and o.get("name") != "stderr" for o in outputs(notebook))


def test_its_links_lead_to_files():
    targets = re.findall(r"\]\((\.\./[^)#]*)", NOTEBOOK.read_text(encoding="utf-8"))
    assert targets
    assert [target for target in targets if not (NOTEBOOK.parent / target).exists()] == []
