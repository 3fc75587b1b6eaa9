"""No output destroys an input, another output, or what a log already holds."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import cacsym
from cacsym.cli import app
from cacsym.cli.guard import INPUTS, OUTPUTS, Guarded

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and /dev/fd")

MANIFEST = """
[[set]]
name = "done"
network = "net.json"
[[set]]
name = "to-do"
rs = [1, 2, 2]
weights = "w.txt"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, data):
    monkeypatch.chdir(tmp_path)
    for name in ("certs/below", "afp/thys/Deep_Learning"):
        os.makedirs(name)
    shutil.copy(data / "bridge.json", "net.json")
    shutil.copy(ROOT / "examples" / "sawtooth-4.json", "relu.json")
    for name in ("done.json", "left-over.json", "certs/below/c.json"):
        shutil.copy(ROOT / "certificates" / "figure-2_shared.json", name)
    Path("w.txt").write_text("1 2 3 4 5 6 7 8 9 10")
    Path("m.toml").write_text(MANIFEST)
    Path("afp/thys/Deep_Learning/DL_Network.thy").write_text("theory DL_Network")
    Path("log").write_text("earlier\n")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def shell(line):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = ["sh", "-c", f'"$0" -m cacsym {line}', sys.executable]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


CLASHES = [
    ("certify net.json -o", "net.json"),
    ("certify 1,2,2 --weights w.txt -o", "w.txt"),
    ("rank net.json --rows even -o", "net.json"),
    ("precision net.json --bits 8 -o", "net.json"),
    ("polynomial 1,2,2 --weights w.txt -o", "w.txt"),
    ("flatten 1,2,2 --weights w.txt -o", "w.txt"),
    ("pieces relu.json -o", "relu.json"),
    ("explain done.json -o", "done.json"),
    ("verify done.json --summary", "done.json"),
    ("verify absent certs --junit", "certs/below/c.json"),
    ("verify certs --junit log --summary", "log"),
    ("verify certs --junit new --summary", "new"),
    ("crosscheck certs --summary", "certs/below/c.json"),
    ("crosscheck --afp afp --junit", "afp/thys/Deep_Learning/DL_Network.thy"),
    ("crosscheck --junit new --summary", "new"),
    ("build m.toml --latex", "m.toml"),
    ("build m.toml --csv new --latex", "new"),
    *(
        ("build m.toml --csv", name)
        for name in ("m.toml", "net.json", "w.txt", "done.json", "to-do.json", "left-over.json")
    ),
]


@pytest.mark.parametrize(
    "way", ["as it is", "by another path", pytest.param("link", marks=posix), "hard link"]
)
@pytest.mark.parametrize(("command", "file"), CLASHES)
def test_a_clash_is_refused_before_any_work(cli, command, file, way):
    output = {"as it is": file, "by another path": os.path.abspath(f"certs/../{file}")}.get(way)
    if way == "link":
        os.symlink(file, output := "alias")
    elif way == "hard link":
        Path(file).touch()
        os.link(file, output := "alias")
    before = everything()
    code, out, err = cli(*command.split(), output)
    assert (code, out, everything()) == (2, "", before)
    assert f"writing {output} would overwrite" in err


def test_an_earlier_result_is_replaced_even_in_a_verified_folder(cli):
    for _ in range(2):
        assert cli("verify", "certs", "--junit", "certs/r.xml", "--summary", "log").code == 0
    assert Path("log").read_text().startswith("## cacsym verify: 1 verified")


@posix
def test_a_device_may_take_several_outputs(cli):
    assert cli("verify", "certs", "--junit", os.devnull, "--summary", os.devnull).code == 0


@pytest.mark.parametrize("output", ["absent/c.json", "certs", "certs/"])
def test_no_proof_is_made_that_could_not_be_kept(cli, monkeypatch, output):
    monkeypatch.setattr(cacsym, "certify", None)
    code, _, err = cli("certify", "1,2,2", "-o", output)
    assert (code, "folder" in err) == (2, True)


@posix
@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("certify 1,2,2 -o /dev/stdout >> log", "cacsym-certificate"),
        ("certify 1,2,2 -o alias 2>> log", "cacsym-certificate"),
        ("verify certs --junit /dev/fd/3 --summary /dev/stderr 3>> log 2>&3", "</testsuites>\n## "),
    ],
)
def test_an_open_descriptor_is_appended_to(line, written):
    os.symlink("/dev/stderr", "alias")
    assert shell(line).returncode == 0
    assert Path("log").read_text().startswith("earlier\n")
    assert written in Path("log").read_text()


@posix
@pytest.mark.parametrize(
    "line",
    [
        "certify net.json -o - >> net.json",
        "verify certs --summary log >> log",
        "verify certs --junit log --summary /dev/fd/3 3>> log",
    ],
)
def test_a_redirection_counts_as_an_output(line):
    before, done = everything(), shell(line)
    assert (done.returncode, "would overwrite" in done.stderr, everything()) == (2, True, before)


@posix
def test_the_two_files_of_an_export_are_guarded(cli):
    theory, root = cacsym.export_isabelle("done.json", "out")
    for target in (theory, Path("done.json")):
        root.unlink()
        root.symlink_to(target.resolve())
        before = everything()
        code, _, err = cli("export", "isabelle", "done.json", "-o", "out")
        assert (code, "ROOT" in err, everything()) == (2, True, before)


def commands(group):
    for command in group.commands.values():
        yield from commands(command) if hasattr(command, "commands") else [command]


@pytest.mark.parametrize("command", list(commands(typer.main.get_command(app))), ids=str)
def test_the_guard_knows_every_parameter(command):
    """A new parameter that names a file goes into the guard's tables, and any other goes here."""
    no_files = {"N", "ROWS", "SHARE", "EXPRESSION", "E", "NAME", "ADDRESS", "POINT"}
    no_files |= {"1,x,x^2", "a=3,i=2", "cp-t|cp|tucker", "LOW:HIGH,...", "D", "frobenius|tv|kl"}
    assert isinstance(command, Guarded)
    texts = [parameter for parameter in command.params if parameter.type.name in ("str", "text")]
    assert texts
    for parameter in texts:
        assert parameter.metavar in INPUTS or parameter.metavar in no_files
        if "write" in parameter.help.lower():
            assert parameter.name in OUTPUTS
