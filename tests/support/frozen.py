"""What must hold of each folder in tests/frozen, from version 2 on."""

import hashlib
import json
import shutil

import cacsym
from tests.support.forgery import paths
from tests.support.samples import SCHEMA


def require_unchanged(folder):
    lines = [
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(folder).as_posix()}"
        for file in folder.glob("*/**/*.*")
    ]
    assert sorted(lines) == sorted((folder / "SHA256SUMS").read_text().splitlines())


def require_opening(file, version, scratch):
    certificate = cacsym.Certificate.load(file)
    assert certificate.data["version"] == version
    SCHEMA.validate(certificate.data)
    assert certificate.statement in " ".join(cacsym.explain(certificate).split())
    certificate.save(scratch / "again.json")
    assert (scratch / "again.json").read_bytes() == file.read_bytes()


def words_in(files):
    """The names of all fields, and all values that are text."""
    return {
        word
        for file in files
        for path, value in paths(json.loads(file.read_text()))
        for word in (path.rpartition(".")[2], value)
        if isinstance(word, str)
    }


def require_building(folder, scratch):
    copy = shutil.copytree(folder, scratch / "copy") / "manifest"
    outcomes = cacsym.build(copy / "parameters.toml", jobs=1)
    assert [each.path.name for each in outcomes] == (copy / "names.txt").read_text().split()
    assert {each.status for each in outcomes} == {"built"}
