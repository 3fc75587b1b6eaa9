"""A sentence must be true as it stands, even of a network that is nearly its own rival."""

import re

import cacsym
from cacsym.network import tensors_from_net
from cacsym.sweep.latex import as_latex
from cacsym.sweep.outcomes import as_csv
from tests.report.samples import words


def test_a_network_of_depth_2_does_not_refute_its_own_bound(cli, data):
    result = cli("certify", data / "faults" / "depth2-permuted.json", "--against-depth", 2)
    assert (
        "a network of depth 2 that pools consecutive variables, in blocks of 2, needs width r_1 "
        "at least 25 in its last hidden layer"
    ) in result.out


def test_a_network_with_a_relu_top_does_not_refute_its_own_bound(cli, data):
    result = cli("pieces", data / "faults" / "relu-top.json")
    assert "one hidden ReLU layer with a linear top needs width at least 4" in result.out


def test_a_version_1_file_gets_the_whole_sentence_too(cli, data):
    frozen = data.parent / "frozen" / "v1" / "certificates"
    assert (
        "pools consecutive variables" in cli("verify", frozen / "against-depth-2_shared.json").out
    )
    assert "with a linear top" in cli("verify", frozen / "pieces.json").out


def test_a_certificate_that_powershell_redirected(cli, data):
    result = cli("verify", data / "faults" / "certificate_utf16.json")
    assert (result.code, ": verified: " in result.out) == (0, True)


def test_every_wording_against_a_depth_names_the_blocks(cli, data, tmp_path):
    """A network of depth 2 that pools blocks of 4 is narrower than the bound."""
    deep, rival = (data / "against-depth" / name for name in ("deep.json", "rival.json"))
    shapes = [cacsym.load_network(path).convnet() for path in (deep, rival)]
    assert tensors_from_net(shapes[0]) == tensors_from_net(shapes[1])
    manifest, certificate = tmp_path / "sweep.toml", tmp_path / "c.json"
    manifest.write_text(f"[[set]]\nname = 'c'\nnetwork = '{deep.as_posix()}'\nagainst-depth = 2")
    (outcome,) = cacsym.build(manifest, jobs=1)
    assert shapes[1].of.output_size < outcome.claim.width_at_least

    wordings = [outcome.message, outcome.summary.words, outcome.summary.rival, as_latex([outcome])]
    wordings += [as_csv([outcome]), cli("verify", certificate, "--summary", tmp_path / "s.md").out]
    wordings += [(tmp_path / "s.md").read_text(), cacsym.explain(certificate, "markdown")]
    wordings.append(words(cacsym.explain(certificate, "html")))
    for text in wordings:
        rivals = re.findall(r"(?:network of depth |depth-)\W?2[^.]*", text)
        assert rivals
        assert [rival for rival in rivals if not re.search(r"blocks? of \W?2", rival)] == []
