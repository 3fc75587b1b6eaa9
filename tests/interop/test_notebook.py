"""examples/digits.ipynb runs in a real kernel, and its results bear out its text."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "examples" / "digits.ipynb"

# One more cell, which reads the notebook's variables.
RESULTS = """
def ranks(certificates):
    return [(int(c.claim.rank_at_least), int(c.claim.rank_at_most)) for c in certificates.values()]

print(dict(
    losses=list(losses.values()),
    exact=ranks(exact),
    approximate=ranks(approximate),
    width=width,
    width_needed=int(needed.claim.width_at_least),
    distance=float(distance.claim.distance_at_most),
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


def test_the_exact_rank_ignores_training(results):
    assert results.losses[-1] < results.losses[0] - 1
    assert set(results.exact) == {(256, 256)}


def test_training_raises_the_approximate_rank(results):
    (_, before), *_, (after, after_at_most) = results.approximate
    assert before < 16
    assert 3 * before <= after <= after_at_most < 128


def test_a_narrow_shallow_network_comes_within_a_tenth(results):
    assert 0 < results.distance <= 0.1
    assert 4 < results.width_needed <= results.width < 64


def test_the_certificates_verify(results):
    assert results.verdicts == ["verified"] * 6


def test_networks_certificates_and_plots_are_displayed(executed):
    [network] = shown(executed, "image/svg+xml")
    assert len(ElementTree.fromstring(network).findall(".//*[@class='input']")) == 16
    [certificate] = shown(executed, "text/html")
    assert 'class="cacsym-report"' in certificate
    assert "relative error" in certificate
    assert len(shown(executed, "image/png")) == 3


def test_the_saved_copy_is_one_clean_run():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert all(o.output_type != "error" and o.get("name") != "stderr" for o in outputs(notebook))


def test_its_links_lead_to_files():
    targets = re.findall(r"\]\((\.\./[^)#]*)", NOTEBOOK.read_text(encoding="utf-8"))
    assert targets
    assert [target for target in targets if not (NOTEBOOK.parent / target).exists()] == []
