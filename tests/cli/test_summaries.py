import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import cacsym
from cacsym.cli import summaries
from cacsym.cli.summaries import junit_xml, markdown

RESULTS = [
    ("a.json", "verified", "fine"),
    ("b.json", "rejected", "false"),
    ("c.json", "unreadable", "broken"),
    ("d.json", "too-large", "partly"),
]
TEXTS = [
    '<img src=x> & "quotes" ]]> &amp;',
    "a | b \\| c `code` *bold* _it_ ~~no~~ $x$ \\",
    "[link](https://example.org) ![image](x) @someone #1",
]


def cells(text):
    """The table's cells as a Markdown parser reads them, which must be as plain text."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    inline = [t.children for i, t in enumerate(tokens) if i and tokens[i - 1].type == "td_open"]
    assert {child.type for children in inline for child in children} == {"text"}
    return ["".join(child.content for child in children) for children in inline]


def test_junit_has_a_case_for_each_result():
    suite = ElementTree.fromstring(junit_xml("t", RESULTS, "note")).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("4111")
    tags = [case[0].tag for case in suite.findall("testcase")]
    assert tags == ["system-out", "failure", "error", "skipped"]
    assert suite.findtext("system-out") == "note"


@pytest.mark.parametrize("text", TEXTS)
def test_users_text_stays_text(text):
    results = [(text, "rejected", text)]
    case = ElementTree.fromstring(junit_xml("t", results)).find("testsuite/testcase")
    assert case.get("name") == case[0].get("message") == case[0].text == text
    assert cells(markdown("t", results)) == [text, "rejected", text]


def test_control_characters_and_undecodable_names_are_spelled_out():
    results, spelled = [("a\n\x00\x1b\udcff", "rejected", "x")], r"a\n\x00\x1b\udcff"
    root = ElementTree.fromstring(junit_xml("t", results).encode())
    assert root.find("testsuite/testcase").get("name") == spelled
    assert cells(markdown("t", results))[0] == spelled


def test_a_long_summary_keeps_its_failures(monkeypatch):
    monkeypatch.setattr(summaries, "MAX_ROWS", 4)
    assert "more" not in markdown("t", RESULTS)
    monkeypatch.setattr(summaries, "MAX_ROWS", 2)
    text = markdown("t", RESULTS)
    assert cells(text)[::3] == ["b.json", "c.json"]
    assert text.startswith("## t: 1 verified, 1 rejected, 1 unreadable, 1 too-large\n")
    assert text.endswith("2 more are not listed.\n")


def test_a_long_cell_is_cut():
    full = "x" * summaries.MAX_CELL
    assert cells(markdown("t", [(full, "verified", f"{full}x")]))[::2] == [full, f"{full}..."]


def test_verify_writes_both_even_when_it_fails(cli, tmp_path):
    good, bad, xml, summary = (tmp_path / name for name in ("a.json", "b.json", "r.xml", "r.md"))
    cacsym.certify([2, 3, 2, 2]).save(good)
    bad.write_text(good.read_text().replace('"width_at_least": "4"', '"width_at_least": "5"'))
    code, out, _ = cli("verify", tmp_path, "--json", "--junit", xml, "--summary", summary)
    assert code == 1
    assert [row["verdict"] for row in json.loads(out)] == ["verified", "rejected"]
    assert "width_at_least" in ElementTree.parse(xml).findtext("testsuite/testcase/failure")
    assert cells(summary.read_text())[:2] == [str(bad), "rejected"]
    assert cli("verify", good).code == 0


@pytest.mark.parametrize("option", ["--junit", "--summary"])
def test_a_file_that_cannot_be_written_is_bad_usage(cli, tmp_path, option):
    cacsym.certify([1, 2, 2]).save(tmp_path / "a.json")
    for target in ("-", tmp_path / "absent" / "file"):
        code, _, err = cli("verify", tmp_path, option, target)
        assert (code, len(err.splitlines())) == (2, 1)
