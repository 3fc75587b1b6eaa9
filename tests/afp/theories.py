"""Helpers for writing and changing small theories."""


def theory(body, name="T", imports="Main"):
    """The body starts in line 2."""
    return f"theory {name} imports {imports} begin\n{body}\nend\n"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def failures(result):
    return {f.subject: f for f in result.findings if f.verdict != "agrees"}
