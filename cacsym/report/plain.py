"""A report as text for a terminal, or as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from cacsym.report.document import (
    Block,
    Bullets,
    Chain,
    Drawn,
    Illustration,
    Lemma,
    Report,
    Table,
    Verbatim,
)

WIDTH = 88


def text(report: Report) -> str:
    claim = report.claim
    parts = [
        f"{claim.title}\n{'=' * len(claim.title)}",
        *map(_wrapped, [f"Verified. {claim.statement}", *claim.meaning]),
    ]
    for title, blocks in report.sections:
        parts += [f"{title}\n{'-' * len(title)}", *_as_text(blocks)]
    return "\n\n".join(parts) + "\n"


def markdown(report: Report) -> str:
    claim = report.claim
    parts = [f"# {claim.title}", f"> **Verified.** {_escaped(claim.statement)}"]
    parts += map(_escaped, claim.meaning)
    for title, blocks in report.sections:
        parts += [f"## {title}", *_as_markdown(blocks)]
    return "\n\n".join(parts) + "\n"


def _as_text(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case str():
                yield _wrapped(block)
            case Illustration():
                yield _wrapped(f"Illustration: {block.words}")
            case Drawn():
                yield from _as_text(block.instead)
            case Bullets():
                yield "\n".join(_wrapped(item, "  - ") for item in block.items)
            case Verbatim():
                yield "\n".join(f"    {line}" for line in block.lines)
            case Table():
                rows = [
                    [cell.replace("`", "") for cell in row] for row in (block.head, *block.rows)
                ]
                widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
                yield "\n".join(
                    f"    {'   '.join(map(str.ljust, r, widths))}".rstrip() for r in rows
                )
            case Chain():
                for i, lemma in enumerate(block.lemmas, 1):
                    lines = [_wrapped(sentence, "    ") for sentence in _body(lemma)]
                    yield "\n".join([f"{i:2}. {lemma.name} [{lemma.status}]", *lines])


def _as_markdown(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case str():
                yield _escaped(block)
            case Illustration():
                yield f"*Illustration:* {_escaped(block.words)}"
            case Drawn():
                yield from _as_markdown(block.instead)
            case Bullets():
                yield "\n".join(f"- {_escaped(item)}" for item in block.items)
            case Verbatim():
                yield "\n".join(["```text", *block.lines, "```"])
            case Table():
                rows = [block.head, ["---"] * len(block.head), *block.rows]
                yield "\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in rows)
            case Chain():
                yield "\n".join(
                    f"{i}. `{lemma.name}` (**{lemma.status}**). {_escaped(' '.join(_body(lemma)))}"
                    for i, lemma in enumerate(block.lemmas, 1)
                )


def _body(lemma: Lemma) -> list[str]:
    uses = [f"Uses {', '.join(f'`{name}`' for name in lemma.uses)}."] if lemma.uses else []
    notes = " ".join([*lemma.sources(), *uses])
    return [lemma.statement, notes] if notes else [lemma.statement]


def _wrapped(prose: str, prefix: str = "") -> str:
    return textwrap.fill(
        prose.replace("`", ""),
        WIDTH,
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _escaped(prose: str) -> str:
    r"""Code stays as it is; elsewhere, nothing is left that Markdown would interpret.

    >>> print(_escaped("2*3*5 < `x*y`"))
    2\*3\*5 \< `x*y`
    """
    pattern = r"(`[^`]*`)|[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(pattern, lambda found: found[1] or f"\\{found[0]}", prose)
