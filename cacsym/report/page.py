"""A report as HTML: one offline page, or a fragment for a notebook."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from pathlib import Path

from cacsym.report.document import (
    Block,
    Bullets,
    Chain,
    Claim,
    Drawn,
    Figure,
    Illustration,
    Lemma,
    Report,
    Table,
    Verbatim,
)
from cacsym.report.markup import Content, Markup, join, tag

#: The policy forbids scripts and every request, whatever the page should come to hold.
_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_SIGNS = {"<=": "≤", ">=": "≥", "*": "·", "x": "×", "-": "−"}
_NOTATION = re.compile(
    r"`(?P<code>[^`]*)`"
    r"|\^(?P<sup>-?\w+)"
    r"|(?<=\b[rUV])_(?P<sub>\w+)"
    r"|(?P<sign>[<>]=|\*|(?<=\d)x(?=\d)|(?<= )-(?= ))"
)


def page(report: Report) -> str:
    sections = (tag("section", tag("h2", title), _blocks(b, True)) for title, b in report.sections)
    title = tag("title", f"{report.claim.title}: a cacsym certificate")
    head = tag("head", _HEAD, title, _style("page.css"), _style("report.css"))
    header = tag(
        "header", tag("p", "cacsym certificate", class_="kicker"), _claim(report.claim, "h1")
    )
    main = tag("main", header, _meaning(report.claim), sections, class_="cacsym-report")
    return f"<!DOCTYPE html>\n{tag('html', head, tag('body', main), lang='en').text}\n"


def fragment(report: Report) -> str:
    """The claim and the first section are open, and the others fold away."""
    sections = (
        tag("details", tag("summary", title), _blocks(blocks, False), open=None if i else "")
        for i, (title, blocks) in enumerate(report.sections)
    )
    meaning = tag("details", tag("summary", "What this means"), _meaning(report.claim))
    parts = _style("report.css"), _claim(report.claim, "strong"), meaning, sections
    return tag("div", parts, class_="cacsym-report").text


def _style(name: str) -> Markup:
    return tag("style", Markup(Path(__file__).with_name(name).read_text("utf-8")))


def _claim(claim: Claim, heading: str) -> Content:
    badge = tag("span", "✓ verified", class_="badge checked")
    # The formula shrinks to fit: a number cut off at the edge would read as another number.
    characters = 2 + len(unescape(re.sub("<.*?>", "", claim.formula.text)))
    formula = tag("div", claim.formula, class_="parts", style=f"--characters:{characters}")
    box = tag("div", badge, formula, tag("p", _prose(claim.statement)), class_="claim")
    return tag(heading, claim.title), box


def _meaning(claim: Claim) -> Content:
    return [tag("p", _prose(sentences)) for sentences in claim.meaning]


def _blocks(blocks: Iterable[Block], linked: bool) -> Iterator[Content]:
    for block in blocks:
        match block:
            case str():
                yield tag("p", _prose(block))
            case Illustration():
                yield _caption("p", block.words, illustration=True)
            case Drawn():
                yield map(_figure, block.figures())
            case Bullets():
                yield tag("ul", (tag("li", _prose(item)) for item in block.items))
            case Verbatim():
                yield tag("pre", "\n".join(block.lines))
            case Table():
                head = tag("tr", (tag("th", cell) for cell in block.head))
                rows = (tag("tr", (tag("td", _prose(cell)) for cell in row)) for row in block.rows)
                yield tag(
                    "div", tag("table", tag("thead", head), tag("tbody", rows)), class_="part"
                )
            case Chain():
                yield tag("ol", (_lemma(lemma, linked) for lemma in block.lemmas), class_="lemmas")


def _figure(figure: Figure) -> Markup:
    parts = tag("div", (tag("div", part, class_="part") for part in figure.parts), class_="parts")
    caption = _caption("figcaption", figure.caption, figure.illustration) if figure.caption else ""
    return tag("figure", parts, caption)


def _caption(element: str, sentences: str, illustration: bool) -> Markup:
    mark = (tag("span", "illustration", class_="badge illustration"), " ") if illustration else ()
    return tag(element, mark, _prose(sentences))


def _lemma(lemma: Lemma, linked: bool) -> Markup:
    notes: list[Content] = [[_prose(source), " "] for source in lemma.sources()]
    for i, name in enumerate(lemma.uses):
        code = tag("code", name)
        notes += [", " if i else "Uses ", tag("a", code, href=f"#{name}") if linked else code]
    return tag(
        "li",
        tag("code", lemma.name, class_="name"),
        " ",
        tag("span", lemma.status, class_=f"badge {lemma.status}"),
        tag("p", _prose(lemma.statement)),
        tag("p", notes, "." * bool(lemma.uses), class_="notes") if notes else "",
        id=lemma.name if linked else None,
    )


def _prose(sentences: str) -> Markup:
    """
    >>> _prose("r_1 >= 2^-1, not `2^x`").text
    'r<sub>1</sub> &#8805; 2<sup>&#8722;1</sup>, not <code>2^x</code>'
    """
    pieces: list[Content] = []
    end = 0
    for found in _NOTATION.finditer(sentences):
        kind = str(found.lastgroup)
        inside = found[kind].replace("-", "−") if kind == "sup" else found[kind]
        pieces += (
            sentences[end : found.start()],
            _SIGNS[inside] if kind == "sign" else tag(kind, inside),
        )
        end = found.end()
    return join([pieces, sentences[end:]])
