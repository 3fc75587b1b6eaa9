"""The tokens of a HOL term or type, free of layout, comments and the spelling of symbols."""

# mypy: disable-error-code="import-untyped"

import re
from collections.abc import Iterator

from isar_tools.source.lexer import IDENTIFIER_RE, Kind, iter_tokens
from isar_tools.source.symbols import SYMBOL_RE, decode, encode
from isar_tools.source.theory import COMMENT_MARKERS

Tokens = tuple[str, ...]

_ASCII = {
    "==>": "⟹",
    "-->": "⟶",
    "<->": "⟷",
    "=>": "⇒",
    "==": "≡",
    "~=": "≠",
    "<=": "≤",
    ">=": "≥",
    "~:": "∉",
    "!!": "⋀",
    "[|": "⟦",
    "|]": "⟧",
    "%": "λ",
    "&": "∧",
    "|": "∨",
    "~": "¬",
    ":": "∈",
    "ALL": "∀",
    "EX": "∃",
    "Un": "∪",
    "Int": "∩",
    "o": "∘",
}
_NAME = IDENTIFIER_RE.pattern
_TOKEN = re.compile(
    rf"'?{_NAME}(?:\.{_NAME})*"
    r"|==>|-->|<->|=>|[=~<>]=|~:|!!|\[\||\|\]|::|:=|\.\.<|\.\.|\$\$"
    rf"|(?:[0-9]+|{SYMBOL_RE.pattern}|\S)(?:\\<\^sub>[A-Za-z])?"
)


def term_tokens(text: str) -> Tokens:
    r"""Split inner syntax, and give each symbol its Unicode spelling.

    >>> term_tokens("%x. x <= 2 (* why *) & y")
    ('λ', 'x', '.', 'x', '≤', '2', '∧', 'y')
    >>> term_tokens(r"\<lambda>x. x\<le>2 ∧ y") == _
    True
    """
    plain = "".join(_without_comments(encode(text).replace("(*)", "( * )")))
    found = [decode(token) for token in _TOKEN.findall(plain)]
    kept = "|" if "case" in found else None  # there it parts the branches
    return tuple(token if token == kept else _ASCII.get(token, token) for token in found)


def _without_comments(text: str) -> Iterator[str]:
    marked = False
    for token in iter_tokens(text):
        if token.text in COMMENT_MARKERS:
            marked = True
        elif token.kind is Kind.COMMENT or (marked and token.kind is Kind.CARTOUCHE):
            marked = False
            yield " "
        else:
            yield token.text
