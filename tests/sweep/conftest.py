import pytest

from cacsym.sweep.job import perform
from cacsym.sweep.processes import Processes


@pytest.fixture
def manifest(tmp_path):
    """Write a manifest with one [[set]] for each text."""

    def write(*sets):
        path = tmp_path / "parameters.toml"
        path.write_text("".join(f"[[set]]\n{text}\n" for text in sets))
        return path

    return write


@pytest.fixture
def in_process(monkeypatch):
    """Spare a test that is not about workers the cost of starting them."""
    monkeypatch.setattr(Processes, "run", lambda self, job: perform(job))
    monkeypatch.setattr("cacsym.sweep.processes.cpu_count", lambda: 1)
