import pytest

from cacsym import Certificate, InputError, NoProofError, explain
from cacsym.check import limits
from cacsym.report import certificate_html
from tests.report.samples import report, sample


@pytest.fixture
def path(tmp_path):
    sample("figure-2").save(tmp_path / "figure-2.json")
    return tmp_path / "figure-2.json"


def overclaimed():
    return sample("figure-2").text.replace('"width_at_least": "4"', '"width_at_least": "5"')


def test_text_is_the_default(cli, path):
    assert cli("explain", path) == (0, report("figure-2", "text"), "")
    assert cli("explain", path, "--format", "html", "-o", "-").out == report("figure-2", "html")


@pytest.mark.parametrize(
    ("name", "options", "format"),
    [
        ("a.html", [], "html"),
        ("a.HTM", [], "html"),
        ("a.md", [], "markdown"),
        ("a.tex", [], "latex"),
        ("a.txt", [], "text"),
        ("html", [], "text"),
        ("a.txt", ["--format", "markdown"], "markdown"),
    ],
)
def test_the_extension_or_the_option_chooses_the_format(cli, path, name, options, format):
    assert cli("explain", path, "-o", path.with_name(name), *options) == (0, "", "")
    assert path.with_name(name).read_text() == report("figure-2", format)


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda path, _: path.write_text(overclaimed()), 1),
        (lambda path, _: path.write_text(path.read_text()[:500]), 2),
        (lambda path, _: path.unlink(), 2),
        (lambda _, patch: patch.setattr(limits, "MAX_VALUES", 10), 3),
    ],
)
def test_it_refuses_as_verify_does(cli, path, monkeypatch, damage, code):
    damage(path, monkeypatch)
    result = cli("explain", path, "-o", path.with_name("a.html"))
    assert (result.code, result.out, result.err.count("\n")) == (code, "", 1)
    assert cli("verify", path).code == code
    assert not path.with_name("a.html").exists()


def test_the_certificate_is_not_overwritten(cli, path):
    assert cli("explain", path, "-o", path).code == 2
    assert path.read_text() == sample("figure-2").text


def test_bad_arguments(cli, path):
    assert cli("explain", path, "--format", "pdf").code == 2
    assert cli("explain", path.parent).code == 2
    with pytest.raises(InputError, match="text, markdown, html or latex"):
        explain(path, "pdf")
    with pytest.raises(InputError, match="a Certificate or a path"):
        explain(sample("figure-2").data)


@pytest.mark.parametrize("present", [explain, certificate_html])
def test_a_certificate_object_is_not_taken_on_trust(present):
    with pytest.raises(NoProofError, match="width_at_least"):
        present(Certificate(overclaimed(), "Width 5."))
    assert "Width 5." not in present(Certificate(sample("figure-2").text, "Width 5."))
