import tomllib
from pathlib import Path

import pytest

import cacsym
from cacsym import check
from cacsym.afp import comparison, statements
from cacsym.afp.entry import MAIN_THEORY, read_entry
from cacsym.afp.probes import Case
from tests.afp.theories import theory


@pytest.fixture(scope="session")
def cited():
    """The theory of each lemma that a certificate can cite from the AFP."""
    catalogues = Path(check.__file__).parent.rglob("lemmas.toml")
    files = [tomllib.loads(file.read_text("utf-8")) for file in catalogues]
    return {name: e["theory"] for file in files for name, e in file.items() if "theory" in e}


@pytest.fixture
def toy(tmp_path, monkeypatch, cited):
    """An entry made of Toy.thy and a stand-in for each cited lemma, whose statements are known."""
    folder = tmp_path / "afp" / "thys" / "Deep_Learning"
    folder.mkdir(parents=True)
    (folder / "Toy.thy").write_text(Path(__file__).with_name("Toy.thy").read_text())
    for home in {*cited.values(), MAIN_THEORY}:
        lemmas = [f'lemma {name}: "1 + 1 = 2"\n  by simp' for name in cited if cited[name] == home]
        (folder / f"{home}.thy").write_text(theory("\n".join(lemmas), home, imports="Toy"))
    known = {
        found.subject: statements.Known(*found.scope[:2], [found.digest])
        for found in read_entry(folder).declarations
    }
    for module in (statements, comparison):
        monkeypatch.setattr(module, "known_statements", lambda: known)
    quick = Case((2, 3, 2, 2), y=1), Case((1, 2, 3), shared=True)
    monkeypatch.setattr(comparison, "BUILT_IN", quick)
    return folder


@pytest.fixture
def saved(tmp_path):
    """Certify a network and save the certificate."""

    def save(source, against_depth=1, name="certificate.json", **options):
        network = cacsym.load_network(source, **options)
        cacsym.certify(network, against_depth=against_depth).save(tmp_path / name)
        return tmp_path / name

    return save
