import json
import os
from itertools import combinations
from unittest.mock import Mock

import pytest

from cacsym import check
from cacsym.check import Verdict, check_text, exit_code, limits, render, verdicts, verify
from tests.support.forgery import changed
from tests.support.samples import TINY

TEXT = json.dumps(TINY)
FILES = {
    "verified": TEXT,
    "over-limit": json.dumps(changed(TINY, "parameters.network.0.input", 10**6)),
    "unreadable": TEXT[:-1],
    "rejected": json.dumps(changed(TINY, "claim.rank_at_least", "3")),
}
CODES = {"fault": 4, "rejected": 1, "unreadable": 2, "over-limit": 3, "verified": 0}


def write(path, content=TEXT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def test_a_verified_file_says_what_it_rests_on(tmp_path):
    path = write(tmp_path / "a.txt")
    basis = "Lemmas relied on: 3 checked here, 1 proved in the AFP, 3 proved in Lean, "
    basis += "0 argued on paper."
    assert verify(path) == [(path, "verified", f"{check_text(TEXT).statement} {basis}")]


@pytest.mark.parametrize("name", FILES)
def test_each_verdict_through_the_command(cli, tmp_path, name):
    good, path = write(tmp_path / "a.json"), write(tmp_path / "b.json", FILES[name])
    result = cli("verify", good, path, good)
    assert result.code == CODES[name]
    lines = [line.split(": ")[:2] for line in result.out.splitlines()]
    assert lines == [[good, "verified"], [path, name], [good, "verified"]]


def test_the_gravest_verdict_decides():
    for size in range(1, 6):
        for names in combinations(CODES, size):
            found = [Verdict("", name, "") for name in names]
            assert exit_code(found) == exit_code(reversed(found)) == CODES[names[0]]


def test_verifying_nothing_is_no_success():
    assert exit_code(verify()) == 2


def test_folders_are_searched_at_any_depth_and_in_order(tmp_path):
    names = ["a/deep/z.json", "b.JSON", "c.json/d.json", "e.json"]
    for name in [*reversed(names), "notes.txt", "json"]:
        write(tmp_path / name)
    assert [v[:2] for v in verify(tmp_path)] == [(str(tmp_path / n), "verified") for n in names]


def test_an_empty_folder_or_a_missing_file_is_unreadable(tmp_path):
    write(tmp_path / "empty" / "sub" / "notes.txt")
    empty, missing = tmp_path / "empty", tmp_path / "missing.json"
    assert verify(empty, missing) == [
        (str(empty), "unreadable", "no certificate (*.json) in this folder"),
        (str(missing), "unreadable", "cannot read it: No such file or directory"),
    ]


def test_a_folder_that_cannot_be_listed_is_not_skipped(tmp_path, monkeypatch):
    write(tmp_path / "a.json")
    write(tmp_path / "locked" / "b.json")
    scandir = os.scandir

    def refuse(path):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        reason = f"cannot list the folder '{tmp_path / 'locked'}': Permission denied"
        assert verify(tmp_path) == [(str(tmp_path), "unreadable", reason)]


def test_linked_folders_are_searched_once_each(tmp_path):
    top = tmp_path / "top"
    write(top / "a.json")
    write(tmp_path / "elsewhere" / "b.json", FILES["rejected"])
    for name in "mzxbkq":
        (top / name).symlink_to(tmp_path / "elsewhere")
    for name in "up", "up again":
        (tmp_path / "elsewhere" / name).symlink_to(top)
    assert [found[:2] for found in verify(top)] == [
        (str(top / "a.json"), "verified"),
        (str(top / "b" / "b.json"), "rejected"),
    ]


@pytest.mark.parametrize(
    ("content", "verdict", "reason"),
    [
        (TEXT.encode("utf-8-sig"), "verified", "For almost all weights"),
        (b" " * 2**20 + TEXT.encode(), "verified", "For almost all weights"),
        (TEXT.encode() + b" " * 2**20 + b"]", "unreadable", "malformed JSON: Extra data"),
        (b"", "unreadable", "malformed JSON"),
        (TEXT.encode("utf-16"), "verified", "For almost all weights"),
        (TEXT.encode("utf-16")[:-1], "unreadable", "expected UTF-16-LE text, found a bad byte"),
        (b'{"\xff": 1}', "unreadable", "expected UTF-8 text, found a bad byte at 2"),
    ],
    ids=["mark", "long", "long tail", "empty", "UTF-16", "cut UTF-16", "Latin-1"],
)
def test_a_file_is_read_whole(tmp_path, content, verdict, reason):
    [found] = verify(write(tmp_path / "a.json", content))
    assert (found.verdict, found.reason[: len(reason)]) == (verdict, reason)


def test_the_limit_on_bytes(tmp_path, monkeypatch):
    path = write(tmp_path / "a.json")
    monkeypatch.setattr(limits, "MAX_BYTES", len(TEXT))
    assert verify(path)[0].verdict == "verified"
    monkeypatch.setattr(limits, "MAX_BYTES", len(TEXT) - 1)
    assert verify(path) == [(path, "over-limit", f"past the limit of {len(TEXT) - 1:,} bytes")]


@pytest.mark.parametrize(
    ("text", "wide"),
    [
        ('"😀"', True),
        ('"é"', True),
        (r'"\ud83d\ude00"', True),
        (r'"\u003c"', False),
        ('"u"', False),
    ],
)
def test_the_limit_on_text_that_is_large_in_memory(tmp_path, monkeypatch, text, wide):
    path, size = write(tmp_path / "a.json", text.encode("utf-8-sig")), len(text)
    monkeypatch.setattr(limits, "MAX_WIDE_CHARACTERS", size)
    assert verify(path)[0].verdict == "unreadable"
    monkeypatch.setattr(limits, "MAX_WIDE_CHARACTERS", size - 1)
    refused = (path, "over-limit", f"past the limit of {size - 1} characters for text beyond ASCII")
    assert (verify(path) == [refused]) == wide


def test_a_fault_in_the_checker_is_no_verdict_on_the_claim(tmp_path, monkeypatch):
    path = write(tmp_path / "a.json")
    monkeypatch.setattr(verdicts, "check_text", lambda text: {}["bug"])
    assert verify(path) == [(path, "fault", "a fault in cacsym: KeyError('bug')")]


def test_short_memory_is_a_limit_and_no_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(verdicts, "check_text", Mock(side_effect=MemoryError))
    [found] = verify(write(tmp_path / "a.json"))
    assert (exit_code([found]), found.reason[:13]) == (3, "out of memory")
    assert found.path == str(tmp_path / "a.json")


def test_rendering():
    found = [Verdict("é.json", "verified", "Yes."), Verdict("b: verified\n", "rejected", "No.")]
    assert render(found, False) == "é.json: verified: Yes.\n'b: verified\\n': rejected: No."
    assert render(found[1:], True) == (
        '[\n  {\n    "path": "b: verified\\n",\n    "verdict": "rejected",\n'
        '    "reason": "No."\n  }\n]'
    )


def test_every_public_name_exists():
    assert all(hasattr(check, name) for name in check.__all__)
