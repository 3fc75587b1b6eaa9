"""An output holds what its name says, and one that cannot be kept is refused before any work."""

import ctypes
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from safetensors.numpy import load_file

import cacsym
from cacsym.feedforward import save_feedforward, sawtooth
from cacsym.sweep.job import perform
from cacsym.sweep.processes import Processes

ROOT = Path(__file__).parents[2]
#: Each way to write a file, with an extension that suits it.
WRITERS = [
    ("certify 1,2,2 -o", ".json"),
    ("rank 1,2,2 --rows even -o", ".json"),
    ("precision 1,2,2 --bits 8 -o", ".json"),
    ("distance net.json net.json -o", ".json"),
    ("approximate x --epsilon 1/10 -o", ".json"),
    ("pieces relu.json -o", ".json"),
    ("flatten net.json -o", ".safetensors"),
    ("polynomial 1,2,2 -o", ".tex"),
    ("explain done.json -o", ".html"),
    ("verify done.json --junit", ".xml"),
    ("verify done.json --summary", ".md"),
    ("crosscheck --junit", ".xml"),
    ("build sweep/m.toml --csv", ".csv"),
    ("build sweep/m.toml --latex", ".tex"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, data):
    monkeypatch.chdir(tmp_path)
    shutil.copy(data / "weights/trained-quad-tree-2x4.json", "net.json")
    shutil.copy(ROOT / "examples/sawtooth-4.json", "relu.json")
    shutil.copy(ROOT / "certificates/figure-2_shared.json", "done.json")
    os.mkdir("sweep")
    Path("sweep/m.toml").write_text("[[set]]\nname = 'a'\nrs = [1, 2, 2]\n")


@pytest.fixture
def no_work(monkeypatch):
    """Any command that starts its job ends in a fault."""
    monkeypatch.setattr("typer.core.TyperCommand.invoke", lambda *_: 1 / 0)


@pytest.fixture
def lock():
    """Takes a folder's write permission away. Root first gives up its right to ignore that."""
    if os.name != "posix" or (os.geteuid() == 0 and sys.platform != "linux"):
        pytest.skip("needs folders that this user cannot write")
    locked, is_root = [], os.geteuid() == 0
    if is_root:  # capget(2): the version and thread, then the effective set and five more words
        libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0)
        libc.capget(header, before := (ctypes.c_uint32 * 6)())
        libc.capset(header, (ctypes.c_uint32 * 6)(before[0] & ~2, *before[1:]))  # DAC_OVERRIDE

    def lock(name):
        locked.append(path := Path(name).absolute())
        path.mkdir(exist_ok=True)
        path.chmod(0o555)
        with pytest.raises(PermissionError):
            (path / "proof").touch()

    yield lock
    if is_root:
        libc.capset(header, before)
    for path in locked:
        path.chmod(0o755)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(cli, command, *more):
    before = everything()
    code, out, err = cli(*command.split(), *more)
    assert (code, out, everything()) == (2, "", before)
    return err


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(("command", "extension"), WRITERS)
def test_what_cannot_be_kept_is_refused_before_any_work(cli, lock, command, extension):
    assert cli(*command.split(), f"new{extension}").code == 4
    for wrong in (
        ".docx",
        ".JPG",
        ".npz",
        f"{extension}.gz",
        ".xml" if "csv" in command else ".csv",
    ):
        assert "end the name in" in refusal(cli, command, f"new{wrong}")
    assert "no such folder" in refusal(cli, command, f"absent/new{extension}")
    assert "too long" in refusal(cli, command, "n" * 300 + extension)
    lock("locked")
    assert "takes no new file" in refusal(cli, command, f"locked/new{extension}")
    os.symlink(f"locked/new{extension}", "link")
    assert "takes no new file" in refusal(cli, command, "link")


@pytest.mark.usefixtures("no_work")
@pytest.mark.parametrize(("command", "extension"), WRITERS)
def test_a_read_only_file_is_not_replaced_even_by_root(cli, command, extension):
    (kept := Path(f"kept{extension}")).write_text("mine")
    kept.chmod(0o444)
    assert "the file is read-only" in refusal(cli, command, kept)


@pytest.mark.parametrize(
    "save",
    [
        lambda path: cacsym.Certificate.load("done.json").save(path),
        lambda path: cacsym.save_network([1, 2, 2], path),
        lambda path: save_feedforward(sawtooth(2), path),
    ],
)
def test_the_functions_keep_the_same_rules(save):
    for name in ("a.json", "a.txt", "a.cert", "a-0.01", "a"):
        save(name)
        assert json.loads(Path(name).read_text())
    Path("a.json").chmod(0o444)
    before = everything()
    for name, reason in ("a.json", "read-only"), ("a.onnx", r"end the name in \.json"):
        with pytest.raises(cacsym.InputError, match=reason):
            save(name)
    assert everything() == before


@pytest.mark.parametrize("options", [[], ["--epsilon", "1/2"]])
def test_flatten_writes_the_compact_file(cli, options):
    for name in ("n.json", "n.safetensors"):
        assert cli("flatten", "net.json", *options, "-o", name).code == 0
        cacsym.save_network(name, f"{name}.again.json")
    assert "network" in load_file("n.safetensors")
    assert Path("n.safetensors.again.json").read_text() == Path("n.json.again.json").read_text()


@pytest.mark.parametrize(
    ("command", "name", "format"),
    [
        ("polynomial 1,2,2", "p.json", "json"),
        ("polynomial 1,2,2", "p.tex", "latex"),
        ("explain done.json", "f.HTM", "html"),
        ("explain done.json", "f.md", "markdown"),
    ],
)
def test_the_name_chooses_the_format_and_no_option_belies_it(cli, command, name, format):
    expected = cli(*command.split(), "--format", format).out
    for more in ["-o", name], ["--format", format, "-o", "any.txt"]:
        assert cli(*command.split(), *more).code == 0
        assert Path(more[-1]).read_text() == expected
    assert "the format is text" in refusal(cli, command, "--format", "text", "-o", name)


def test_an_export_is_refused_before_any_certificate_is_read(cli, lock):
    theory, root = cacsym.export_isabelle("done.json", "out")
    theory.chmod(0o444)
    assert "read-only" in refusal(cli, "export isabelle done.json -o out")
    root.chmod(0o444)
    lock("locked")
    reasons = {"out": "read-only", "locked": "no new file", "locked/a/b": "no new file"}
    for output, reason in (reasons | {"net.json": "not a folder", "new.thy": "a folder"}).items():
        assert reason in refusal(cli, "export isabelle absent.json -o", output)


@pytest.mark.parametrize("protected", ["file", "folder"])
def test_a_sweep_proves_nothing_that_it_cannot_write(lock, monkeypatch, protected):
    monkeypatch.setattr(Processes, "run", lambda self, job: perform(job))
    manifest = Path("sweep/m.toml")
    sets = "[[set]]\nname = 'a'\nrs = [1, 2, 2]\n[[set]]\nname = 'b'\nrs = [1, {}, 2]\n"
    manifest.write_text(sets.format(3) + "[[set]]\nname = 'c'\nrs = [1, 1, 1]")
    built = cacsym.build(manifest, jobs=1)
    manifest.write_text(sets.format(4))
    if protected == "folder":
        lock("sweep")
    else:
        for outcome in built:
            outcome.path.chmod(0o444)
    monkeypatch.setattr("cacsym.claims.capacity.seal_best", None)  # a proof would be a fault
    before = everything()
    for force, first in (False, "up-to-date"), (True, "error"):
        outcomes = cacsym.build(manifest, prune=True, force=force, jobs=1)
        assert [outcome.status for outcome in outcomes] == [first, "error", "error"]
        assert ("read-only" if protected == "file" else "no new file") in outcomes[1].message
    assert everything() == before
