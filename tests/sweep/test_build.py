import csv
import errno
import io
import json
import os
import shutil

import pytest

import cacsym
from cacsym.sweep import run
from tests.sweep.folders import FROZEN, contents, frozen_copy, statuses

pytestmark = pytest.mark.usefixtures("in_process")

A = "name = 'a'\nrs = [2, 3, 2, 2]\n"
B = "name = 'b'\nrs = [1, 2, 2]\n"


def test_every_kind_is_built_verified_and_then_skipped(tmp_path):
    path = frozen_copy(tmp_path / "sweep")
    built = cacsym.build(path)
    assert set(statuses(built)) == {"built"}
    assert {v.verdict for v in cacsym.verify(*(o.path for o in built))} == {"verified"}
    written = [o.path.stat().st_ino for o in built]
    for check in (True, False):
        again = cacsym.build(path, check=check)
        assert set(statuses(again)) == {"up-to-date"}
        assert [o.claim for o in again] == [o.claim for o in built]
    assert [o.path.stat().st_ino for o in built] == written


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("rs = [2,3,2,2]\nshared = true\ny = 1", "certify 2,3,2,2 --shared --y 1"),
        (
            "inputs = 8\nwidth = 4\ninput-size = 2\nagainst-depth = 2",
            "certify --inputs 8 --width 4 --input-size 2 --against-depth 2",
        ),
        ("kind = 'rank'\nrs = [1,3,2,2]\nrows = [3, 0]", "rank 1,3,2,2 --rows 0,3"),
        (
            "kind = 'precision'\nrs = [1,2,2]\nbits = 9\nloss = 0.1",
            "precision 1,2,2 --bits 9 --loss 1/10",
        ),
    ],
)
def test_a_set_gives_the_bytes_of_its_command(cli, manifest, text, command):
    (outcome,) = cacsym.build(manifest(text))
    assert outcome.path.read_text() == cli(*command.split(), "-o", "-").out


def _false_claim(path):
    data = json.loads(path.read_text())
    data["claim"]["width_at_least"] = "5"
    path.write_text(json.dumps(data, sort_keys=True))


@pytest.mark.parametrize(
    ("spoil", "status", "code"),
    [
        (lambda path: path.unlink(), "missing", 1),
        (lambda path: cacsym.certify([2, 3, 3, 2]).save(path), "stale", 1),
        (lambda path: cacsym.rank([2, 3, 2, 2], "even").save(path), "stale", 1),
        (_false_claim, "rejected", 1),
        (lambda path: os.truncate(path, 900), "unreadable", 2),
        (lambda path: os.truncate(path, 9), "unreadable", 2),
        (lambda path: os.truncate(path, 0), "unreadable", 2),
        (lambda path: path.write_bytes(path.read_bytes() + b"\xff"), "unreadable", 2),
    ],
)
def test_check_reports_what_build_repairs(cli, manifest, tmp_path, spoil, status, code):
    cacsym.build(path := manifest(A, B))
    sound = contents(tmp_path)
    spoil(tmp_path / "a.json")
    spoiled = contents(tmp_path)
    result = cli("build", path, "--check")
    assert (result.code, result.out.splitlines()[-1]) == (code, f"1 up-to-date, 1 {status}")
    assert contents(tmp_path) == spoiled
    assert statuses(cacsym.build(path)) == ["built", "up-to-date"]
    assert contents(tmp_path) == sound


def test_other_bytes_are_up_to_date_until_forced(manifest):
    (outcome,) = cacsym.build(path := manifest(A))
    text = outcome.path.read_text()
    outcome.path.write_text(json.dumps(json.loads(text), sort_keys=True))
    assert statuses(cacsym.build(path)) == ["up-to-date"]
    assert statuses(cacsym.build(path, force=True)) == ["built"]
    assert outcome.path.read_text() == text


def test_files_of_version_1_are_judged_like_any_other(manifest, tmp_path):
    path = manifest(A + "shared = true")
    for old in (FROZEN.parent / "certificates").glob("*2_shared.json"):
        shutil.copy(old, tmp_path / "a.json")
        (outcome,) = cacsym.build(path, check=True)
        assert outcome.status == ("up-to-date" if old.stem == "figure-2_shared" else "stale")
    shutil.copy(FROZEN.parent / "certificates" / "figure-2_shared.json", outcome.path)
    (outcome,) = cacsym.build(path)
    assert (outcome.status, int(outcome.claim.width_at_least)) == ("up-to-date", 4)
    assert json.loads(outcome.path.read_text())["version"] == 1


def test_changed_weights_make_a_file_stale(manifest, tmp_path):
    (tmp_path / "w.json").write_text(json.dumps(list(range(10))))
    cacsym.build(path := manifest(B + "weights = 'w.json'"))
    (tmp_path / "w.json").write_text(json.dumps(list(range(1, 11))))
    (outcome,) = cacsym.build(path, check=True)
    assert (outcome.status, "weights_sha256" in outcome.message) == ("stale", True)


def test_left_over_certificates_fail_a_check_and_go_only_when_pruned(cli, manifest, tmp_path):
    cacsym.build(manifest(A, B))
    path = manifest(A)
    assert cli("build", path).code == 0
    code, out, _ = cli("build", path, "--check")
    assert (code, out.splitlines()[-1]) == (1, "1 up-to-date, 1 left-over")
    assert statuses(cacsym.build(path, prune=True)) == ["up-to-date", "deleted"]
    assert set(contents(tmp_path)) == {"parameters.toml", "a.json"}


def test_the_users_files_are_never_flagged_or_deleted(manifest, tmp_path, data):
    shutil.copy(data / "bridge.json", tmp_path)
    (tmp_path / "notes.json").write_text('{"about": "cacsym-certificate"}')
    (tmp_path / "broken.json").write_text('{"conv": ')
    (tmp_path / "binary.json").write_bytes(bytes(100))
    (tmp_path / "empty.json").touch()
    (tmp_path / "pyproject.toml").write_text("[project]")
    (tmp_path / "below.json").mkdir()
    cacsym.certify([1, 2, 2]).save(below := tmp_path / "below.json" / "other.json")
    cacsym.approximate("x", "1/10", activation="relu").save(tmp_path / "fit.json")
    path = manifest("kind = 'pieces'\nnetwork = 'below.json/../fit.json'")
    before = contents(tmp_path)
    assert statuses(cacsym.build(path, prune=True)) == ["built"]
    assert statuses(cacsym.build(path, check=True)) == ["up-to-date"]
    assert before.items() <= contents(tmp_path).items()
    assert below.exists()


@pytest.mark.parametrize("content", ['{"input": 2}', "[1, 2", "x" * 500])
def test_a_users_file_in_the_way_is_not_overwritten(manifest, tmp_path, content):
    (tmp_path / "a.json").write_text(content)
    first, second = cacsym.build(manifest(A, B), force=True)
    assert (first.exit_code, second.status) == (2, "built")
    assert "is not a certificate" in first.message
    assert (tmp_path / "a.json").read_text() == content


def test_nor_is_one_that_appears_during_the_proof(manifest, tmp_path, monkeypatch):
    def seal(document):
        (tmp_path / "a.json").write_text("[1]")
        return cacsym.certificate.seal(document)

    monkeypatch.setattr("cacsym.claims.exact.seal", seal)
    assert statuses(cacsym.build(manifest(A))) == ["error"]
    assert (tmp_path / "a.json").read_text() == "[1]"


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_nothing_is_written_through_a_link(manifest, tmp_path):
    (tmp_path / "a.json").symlink_to(elsewhere := tmp_path / "elsewhere")
    assert statuses(cacsym.build(manifest(A))) == ["error"]
    assert not elsewhere.exists()


def test_a_set_may_not_read_where_another_writes(manifest):
    with pytest.raises(cacsym.InputError, match=r"set 2: reads A\.json"):
        cacsym.build(manifest(A, "network = 'A.json'"))


def test_prune_spares_the_certificates_of_a_second_manifest(manifest, tmp_path):
    cacsym.build(manifest(B).rename(tmp_path / "other.toml"))
    with pytest.raises(cacsym.InputError, match=r"other\.toml"):
        cacsym.build(manifest(A), prune=True)
    assert (tmp_path / "b.json").exists()


LIMIT = "inputs = '2^999'\nwidth = 2"
ERROR = "rs = [1, 0, 2]"
NO_PROOF = "kind = 'approximation'\nexpression = 'sin(9*x)'\nepsilon = 1e-9\nbudget = 1"
FAULT = "kind = 'rank'\nrs = [1, 2, 2]\nrows = 'even'"


@pytest.mark.parametrize(("count", "code"), [(0, 0), (1, 3), (2, 2), (3, 1), (4, 4)])
def test_failures_stop_nothing_and_the_gravest_sets_the_code(
    cli, manifest, tmp_path, monkeypatch, count, code
):
    monkeypatch.setattr("cacsym.claims.rank.seal_best", lambda *_, **__: 1 / 0)
    result = cli("build", manifest(*[LIMIT, ERROR, NO_PROOF, FAULT][:count], A))
    failures = ["1 over-limit", "1 error", "1 no-proof", "1 fault"][:count]
    assert (result.code, result.err) == (code, "")
    assert result.out.splitlines()[-1] == ", ".join(["1 built", *failures])
    assert set(contents(tmp_path)) == {"parameters.toml", "a.json"}


def test_a_full_disk_spoils_nothing_and_the_next_run_resumes(manifest, tmp_path, monkeypatch):
    cacsym.build(manifest(B + "shared = true"))
    stale = (tmp_path / "b.json").read_bytes()
    path, room = manifest(A, B, "rs = [1, 3, 3]"), [None]

    def fsync(descriptor):
        if not room:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        outcomes = cacsym.build(path)
    assert statuses(outcomes) == ["built", "error", "error"]
    assert os.strerror(errno.ENOSPC) in outcomes[1].message
    assert set(contents(tmp_path)) == {"parameters.toml", "a.json", "b.json"}
    assert (tmp_path / "b.json").read_bytes() == stale
    assert statuses(cacsym.build(path)) == ["up-to-date", "built", "built"]


ALMOST_ALL = "for almost all weights: "
SHALLOW = "unshared shallow network"
DEPTH_2 = "depth-2 network that pools consecutive variables in blocks of 2"
RELU = "one hidden ReLU layer with a linear top"
GRID = "kind = 'precision'\nrs = [1, 2, 2, 2, 2]\n"


@pytest.mark.parametrize(
    ("text", "words", "rival"),
    [
        (A + "shared = true", ALMOST_ALL + "unshared shallow width = 4", SHALLOW),
        ("rs = [1, 2, 4, 2]", ALMOST_ALL + "4 <= unshared shallow width <= 8", SHALLOW),
        (B + "weights = 'weights.txt'", "for given weights: unshared shallow width = 2", SHALLOW),
        (
            "rs = [1,2,4,4,2]\nagainst-depth = 2",
            ALMOST_ALL + "r_1 >= 16 in a depth-2 network that pools consecutive blocks of 2",
            DEPTH_2,
        ),
        (B + "kind = 'rank'\nrows = 'even'", ALMOST_ALL + "matricization rank = 2", ""),
        (
            GRID + "bits = 8",
            "on all but at most 0.12 of any 8-bit grid: shallow width >= 8",
            "shallow network",
        ),
        (
            GRID + "bits = 8\nagainst-depth = 2",
            "on all but at most 0.12 of any 8-bit grid: r_1 >= 2 at depth 2, pooling consecutive "
            "blocks of 2",
            DEPTH_2,
        ),
        (
            GRID + "bits = 4",
            "vacuous: the exceptions may fill a grid of 4-bit weights",
            "shallow network",
        ),
        (
            "kind = 'approximation'\nexpression = 'abs(x-1/2)'\nepsilon = 0.01\nactivation='relu'",
            "largest error <= 0.01 on [0,1] with hidden width 2",
            "",
        ),
        (
            "kind = 'pieces'\nnetwork = 'tent.json'",
            f"2 linear pieces on [0,1]: width >= 1 in {RELU}",
            RELU,
        ),
    ],
)
def test_each_row_states_its_conditions(cli, manifest, tmp_path, text, words, rival):
    shutil.copytree(FROZEN / "inputs", tmp_path, dirs_exist_ok=True)
    for status in ("built", "up-to-date"):
        out = cli("build", manifest(text), "--csv", results := tmp_path / "results.csv").out
        assert out.splitlines()[1].split(maxsplit=2)[1:] == [status, words]
        (row,) = csv.DictReader(io.StringIO(results.read_text()))
        assert (row["rival"], row["vacuous"] == "true") == (rival, words.startswith("vacuous"))


def test_the_released_csv_columns_keep_their_places(cli, manifest):
    header, row = cli("build", manifest(A), "--csv", "-").out.splitlines()
    assert header.startswith(
        "file,status,kind,network,expression,inputs,width,input-size,weights,shared,y,"
        "against-depth,rows,bits,loss,epsilon,activation,budget,for,width_at_least,width_at_most,"
        "paper_width_at_least,rank_at_least,rank_at_most,except_fraction,error_at_most,units,"
        "pieces,message,"
    )
    assert row.startswith('a.json,built,capacity,"2,3,2,2",,,,,,,,,,,,,,,almost-all-weights,4,4,,')


def test_csv_holds_the_results_and_keeps_text_as_text(cli, manifest, tmp_path):
    formula = 'kind = "approximation"\nexpression = "=1+1,\\"\\n\\u001b[2J"\nepsilon = 0.1'
    code, out, _ = cli("build", manifest(A, formula), "--csv", tmp_path / "results.csv")
    first, second = csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text()))
    assert (first["file"], first["network"], first["width_at_least"]) == ("a.json", "2,3,2,2", "4")
    assert (second["status"], second["expression"]) == ("error", "'=1+1,\" \\x1b[2J")
    assert (code, "\x1b" in out) == (2, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_csv_file_that_fails_late_takes_its_place_in_the_precedence(cli, manifest):
    arguments = "build", manifest(A), "--csv", "/dev/full"
    assert cli(*arguments, "--check").code == 1
    assert cli(*arguments).code == 2


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--check", "--prune"], 2),
        (["--check", "--force"], 2),
        (["--jobs", 0], 2),
        (["--jobs", run.MAX_JOBS], 0),
        (["--jobs", run.MAX_JOBS + 1], 3),
    ],
)
def test_options(cli, manifest, options, code):
    assert cli("build", manifest(A), *options).code == code
