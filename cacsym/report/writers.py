"""Fills the templates. Whatever a template inserts is escaped for its format, unless `Markup`.

Jinja escapes only HTML, so Markdown's escapes are here, and LaTeX's in `latex`.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cacsym.check import Lemma
from cacsym.report import formulas, latex
from cacsym.report.document import Block, Table
from cacsym.words import aligned, counted

_WIDTH = 88
_NOTATION = re.compile(
    r"`(?P<code>[^`]*)`"
    r"|\^(?P<superscript>-?\w+)"
    r"|(?<=\b[rBUV])_(?P<subscript>\w+)"
    r"|(?P<sign>[<>]=|\*|\|\||~(?=-?\d)|(?<=\d)x(?=\d)|(?<=\] )x(?= \[)"
    r"|(?<= )-(?= )|(?<![\w)])-(?=\d))"
)
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def render(template: str, /, **values: object) -> Markup:
    """The filled template. Its extension names the format."""
    environment = _environment(template.rpartition(".")[2])
    text = environment.get_template(template).render(values)
    return Markup(text.encode("ascii", "xmlcharrefreplace").decode())


@cache
def _environment(extension: str) -> Environment:
    escapers: dict[str, Callable[[str], str]] = {"txt": str, "md": _markdown, "tex": latex.escape}
    escape = escapers.get(extension, Markup.escape)

    def inserted(value: object) -> Markup:
        text = f"{round(value, 1):g}" if isinstance(value, float) else str(value)
        return value if isinstance(value, Markup) else Markup(escape(text))

    options: dict[str, Any] = {}
    if extension == "tex":  # braces are TeX's
        options = {"variable_start_string": "<<", "variable_end_string": ">>"}
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=inserted,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    environment.globals["headline"] = formulas.headline
    environment.filters |= {
        "aligned": _aligned,
        "code": latex.code,
        "counted": counted,
        "notation": _notation,
        "notes": _notes,
        "prose": latex.prose,
        "columns": latex.columns,
        "typeset": _typeset,
        "wrapped": _wrapped,
    }
    for kind in get_args(Block):
        environment.tests[kind.__name__] = lambda block, kind=kind: isinstance(block, kind)
    return environment


def _notes(lemma: Lemma, with_uses: bool = True) -> str:
    """The lemma's names elsewhere, and the lemmas that it uses."""
    uses = ", ".join(f"`{name}`" for name in lemma.uses if with_uses)
    notes = {
        "AFP theory: `{}`.": lemma.theory,
        "In Lean: `{}`.": lemma.theorem,
        "In the paper: `{}`.": lemma.paper,
        "Uses {}.": uses,
    }
    return " ".join(sentence.format(value) for sentence, value in notes.items() if value)


def _notation(prose: str) -> Iterator[tuple[str, str]]:
    """Prose in runs, each with its kind.

    >>> list(_notation("r_1 is `2^x`"))
    [('words', 'r'), ('subscript', '1'), ('words', ' is '), ('code', '2^x'), ('words', '')]
    """
    end = 0
    for found in _NOTATION.finditer(prose):
        kind = str(found.lastgroup)
        yield from [("words", prose[end : found.start()]), (kind, found[kind])]
        end = found.end()
    yield "words", prose[end:]


def _typeset(label: object) -> str:
    """A picture's label, with 2^64 and 3x2 in Unicode's signs."""
    raised = re.sub(r"\^(\d+)", lambda power: power[1].translate(_SUPERSCRIPTS), str(label))
    return re.sub(r"(?<=\d)x(?=\d)", "×", raised)


def _wrapped(prose: str, prefix: str = "") -> str:
    return textwrap.fill(
        prose.replace("`", ""),
        _WIDTH,
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _aligned(table: Table) -> list[str]:
    rows = [[cell.replace("`", "") for cell in row] for row in (table.head, *table.rows)]
    return aligned(rows, 3)


def _markdown(prose: str) -> str:
    r"""Code stays as it is; elsewhere, nothing is left that Markdown would interpret.

    >>> print(_markdown("2*3*5 < `x*y`"))
    2\*3\*5 \< `x*y`
    """
    pattern = r"(`[^`]*`)|[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(pattern, lambda found: found[1] or f"\\{found[0]}", prose)
