"""Prose as LaTeX. Its formulas are set as mathematics, and nothing else in it is interpreted.

The checker words its lemmas in ASCII, as `|f - N| <= 1/100`. A formula is a run of numbers and
one-letter names with signs between them. It is respelled sign by sign and never parsed, so
nothing is reordered.
"""

import re

from markupsafe import Markup

from cacsym.report.document import Table

_UNBROKEN = 16  #: characters of a word or a number, after which a line may break within it
_ACROSS = 80  #: characters in a row of a table, on the narrow page of the class `article`

_FUNCTIONS = "det|diag|kron|log|prod|sqrt|tr"
_NAME = (
    rf"(?:(?:{_FUNCTIONS})(?=[( ][A-Za-z(|]|_)|rs|[B-Zb-z]"
    r"|(?<=[a-z,] )A|A(?! (?!is )[A-Z]?[a-z])"  # not the article, which opens a sentence
    r"|(?<=[(\[])a|a(?=\]))(?:_(?:\d+|half|[a-z]))?(?:'(?=\())?"
)
_NUMBER = r"\d+(?:\.\d+)?(?:e[-+]?\d+)?(?:x\d+)*j?"
_ATOM = rf"(?<![\w'])(?<![A-Za-z]-)(?<![A-Za-z]\.)(?:{_NAME}|{_NUMBER})(?!\w|\.[a-z]\.)"
_TERM = rf"(?:[(\[|<]|~(?=-?\d)|(?<![\w-])-)*{_ATOM}[)\]|]*(?:>(?!=))?"
_BETWEEN = r" ?(?:[<>]=|[-+*/^=<]) ?| in (?=\[\d+\]\^)|, ?| (?!\()|"
_RUNS = re.compile(
    r"`(?P<code>[^`]*)`"
    r"|(?P<name>\b(?=\d*[a-f])[0-9a-f]{32,}\b"  # a digest
    r"|(?<![\w^])(?![A-Za-z]_(?:\w|\d+|half)\b|log_)[A-Za-z]\w*_\w+)"
    rf"|(?P<formula>{_TERM}(?:(?:{_BETWEEN}){_TERM})*)"
    r"|(?P<sign>[<>]=|\blog2\b)"  # between words
)
#: In the order in which they are applied.
_RESPELLINGS = {
    r"(?<=\d)x(?=\d)|(?<=\] )x(?= \[)": r"\\times ",
    r"(?<![\d.])1e\+?(-?)0*(\d+)": r"10^\1\2",
    r"(?<=\d)e\+?(-?)0*(\d+)": r"*10^\1\2",
    r"([_^])(-?[\w.]+)": r"\1{\2}",
    r"\^\(([^()]*)\)": r"^{\1}",
    r"_half|_\{half\}": r"_{\\mathrm{half}}",
    r"\^\{T\}": r"^{\\top}",
    r"\bR(?=\^)": r"\\mathbb{R}",
    r"\brs\b": r"\\mathit{rs}",
    r"sqrt\(([^()]*)\)": r"\\sqrt{\1}",
    r"prod\(([^()]*)\)": r"\\prod_{\1}",
    r"\b(det|log)(?![a-z])": r"\\\1",
    r"\b(diag|kron|tr)\b": r"\\operatorname{\1}",
    r"<(\w, \w)>": r"\\langle \1\\rangle ",
    r"\|\|": r"\\|",
    " in ": r" \\in ",
    "~": r"\\approx ",
    "<=": r"\\le ",
    ">=": r"\\ge ",
    r"\*": r"\\cdot ",
    r",(?! )": "{,}",
}
_TEXT = str.maketrans(
    {c: f"\\{c}" for c in "#$%&_{}"}
    | {c: f"{{{c}}}" for c in "[]`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
#: The typewriter font has each of these at its ASCII place. A space may be one of several.
_CODE = str.maketrans(
    {c: rf"\symbol{{{ord(c)}}}" for c in "#$%&_{}\\~^"}
    | {c: f"{{{c}}}" for c in "[]`<>-,'"}
    | {" ": "\\ "}
)


def prose(text: str) -> Markup:
    r"""
    >>> print(prose("A rank of 2^-1*10^3 at r_12, or 50%, in `x^2`"))
    A rank of $2^{-1}\cdot 10^{3}$ at $r_{12}$, or $50$\%, in \texttt{x\symbol{94}2}
    """
    written, end = [], 0
    for run in _RUNS.finditer(text):
        kind = str(run.lastgroup)
        written += [escape(text[end : run.start()]), _SETTERS[kind](run[kind])]
        end = run.end()
    return Markup("".join([*written, escape(text[end:])]))


def escape(text: str) -> str:
    return _ascii(text).translate(_TEXT)


def code(text: str) -> Markup:
    """In the typewriter font, as it stands. A line may break after a sign, or in a long word."""
    pieces = [_ascii(text)]
    if len(pieces[0]) > _UNBROKEN:
        pieces = re.findall(r"[^\W_]{0,15}(?:[\W_]|$)|.{8}", pieces[0])
    spelled = r"\allowbreak{}".join(piece.translate(_CODE) for piece in pieces if piece)
    return Markup(rf"\texttt{{{spelled}}}")


def columns(table: Table) -> Markup:
    """For a table: natural widths, or if those are too much, one width for the longest columns."""
    cells = zip(table.head, *table.rows, strict=True)
    lengths = [
        2 + max(len(re.sub("[`^_]", "", _shortened(cell))) for cell in column) for column in cells
    ]
    longest = max(lengths)
    while longest > _UNBROKEN + 2 and sum(min(n, longest) for n in lengths) > _ACROSS:
        longest -= 1
    specification = ""
    for i, length in enumerate(lengths):
        natural, ragged = ("l", "right") if i < table.labels else ("r", "left")
        wrapped = rf">{{\ragged{ragged}\arraybackslash}}p{{{(longest - 2) / 2}em}}"
        specification += natural if length <= longest else wrapped
    return Markup(specification)


def _formula(run: str) -> str:
    """A run of prose as inline mathematics. An unmatched bracket at either end stays outside."""
    if run[0] == "(" and run.count("(") > run.count(")"):
        return f"({_formula(run[1:])}"
    if run[-1] == ")" and run.count(")") > run.count("("):
        return f"{_formula(run[:-1])})"
    formula = _shortened(run)
    for sign, spelling in _RESPELLINGS.items():
        formula = re.sub(sign, spelling, formula)
    if len(run) > _UNBROKEN:
        formula = re.sub(r"(\{,\}|, |/(?=\d{16})|\d{8}(?=\d{8}))", r"\1\\allowbreak ", formula)
    return f"${formula}$"


def _shortened(formula: str) -> str:
    """The formula, with each long number that is a power of 2 written as one.

    >>> _shortened(f"3^{2**63} / {2**64}")
    '3^(2^63) / 2^64'
    """

    def power(found: re.Match[str]) -> str:
        raised, number = found[1], int(found[2])
        spelled = f"2^{number.bit_length() - 1}"
        return found[0] if number.bit_count() != 1 else f"^({spelled})" if raised else spelled

    return re.sub(r"(?<![.^-])(\^?)\b([1-9]\d{12,99})\b(?![\^x]|\.\d)", power, formula)


def _ascii(text: str) -> str:
    """The text with an escape for each character that is not printable ASCII."""
    return re.sub("[^ -~]", lambda found: ascii(found[0])[1:-1], text)


_SIGNS = {"<=": r"$\le$", ">=": r"$\ge$", "log2": r"$\log_2$"}
_SETTERS = {"code": code, "name": code, "formula": _formula, "sign": _SIGNS.__getitem__}
