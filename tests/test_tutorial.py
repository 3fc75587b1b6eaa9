"""The tutorial's pictures show the values that cacsym computes from the files on its page."""

from tools.tutorial import DOCS, pictures


def test_the_pictures_are_up_to_date():
    saved = {file: file.read_text(encoding="utf-8") for file in DOCS.glob("images/tutorial-*")}
    assert saved == pictures(), "run `python -m tools.tutorial`"
