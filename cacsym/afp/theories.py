"""What one theory file declares.

isar-tools cuts the file into commands and names its constants, types and locales. This adds the
definitions that carry no name, the several facts of one lemma, and what each of them states.
"""

# mypy: disable-error-code="import-untyped"

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from isar_tools.project.names import Entity, entities
from isar_tools.source.keywords import CommandKind
from isar_tools.source.lexer import Kind, Token
from isar_tools.source.symbols import decode, encode
from isar_tools.source.theory import Theory, parse_theory, significant, unquote

from cacsym.afp.tokens import Tokens, term_tokens
from cacsym.errors import InputError, LimitError

MAX_WORDS = 2000
MAX_BLOCKS = 32
#: A statement is written out with the blocks around it, and again for each name that it declares.
MAX_TOKENS_A_CHARACTER = 4

_SYNONYMS = {"theorem": "lemma", "corollary": "lemma", "proposition": "lemma", "primrec": "fun"}
_KINDS = {"fact": "lemma", "constant": "definition"}
_ROLES = ("fixes", "assumes", "defines", "shows", "obtains", "includes", "if", "for", "where")
_PROPOSITIONS = ("assumes", "shows", "where")
_SKIPPED = ("sorry", "\\<proof>")
_QUOTED = (Kind.STRING, Kind.CARTOUCHE)


class Scope(NamedTuple):
    """A place in the entry, which decides what a name means there."""

    theory: str
    locale: str
    position: int


class StatementPart(NamedTuple):
    """One term or word of a statement, with the keyword and the label that it stands under."""

    role: str
    label: str
    tokens: Tokens


@dataclass(frozen=True, eq=False)
class Declaration:
    """A lemma, definition, type or locale."""

    name: str
    kind: str
    command: str
    scope: Scope
    line: int
    parts: tuple[StatementPart, ...]
    notation: str = ""
    constructors: tuple[str, ...] = ()
    instance_of: str = ""  #: the type on which this defines an overloaded operator
    unproved: str = ""  #: what is wrong with its proof, if anything

    @property
    def subject(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def place(self) -> str:
        return f"{self.scope.theory}.thy:{self.line}"

    @property
    def words(self) -> list[str]:
        return [token for part in self.parts for token in part.tokens]

    @property
    def equations(self) -> list[Tokens]:
        return [part.tokens for part in self.parts if part.role == "where"]

    @property
    def digest(self) -> str:
        lines = [self.command, *(" ".join((part.role, *part.tokens)) for part in self.parts)]
        return sha256("\n".join(lines).encode()).hexdigest()[:32]


class TheoryFile(NamedTuple):
    imports: list[str]
    declarations: list[Declaration]
    holes: list[str]  #: each `sorry` and axiom, with its place


def read_theory(name: str, text: str) -> TheoryFile:
    """The declarations of the theory `name`, in order."""
    theory = parse_theory(encode(text))
    if theory.tokens and theory.tokens[-1].kind is Kind.ERROR:
        line = theory.lines.line(theory.tokens[-1].start)
        raise InputError(f"{name}.thy:{line}: a comment, string or cartouche is never closed")
    if theory.header is None:
        raise InputError(f"{name}.thy: expected text with a theory header, found no header")
    holes = [
        f"{name}.thy:{_line(theory, i)}: {decode(command.name)}"
        for i, command in enumerate(theory.commands)
        if command.name in (*_SKIPPED, "axiomatization", "oracle")
    ]
    imports = [imported.text for imported in theory.header.imports]
    declarations, tokens = [], 0
    for found in _declarations(name, theory):
        declarations.append(found)
        tokens += len(found.constructors) + len(found.words)
        if tokens > MAX_TOKENS_A_CHARACTER * len(text):
            limit = f"{MAX_TOKENS_A_CHARACTER} tokens of statements for each character of the file"
            raise past_limit(found.place, limit)
    return TheoryFile(imports, declarations, holes)


def past_limit(place: str, limit: str) -> LimitError:
    return LimitError(f"{place}: past the limit of {limit}; name a copy of the entry as published")


def _line(theory: Theory, position: int) -> int:
    line: int = theory.lines.line(theory.start(theory.commands[position]))
    return line


def _declarations(name: str, theory: Theory) -> Iterator[Declaration]:
    commands = list(_commands(name, theory))  # checks the limits, before isar-tools works
    found = entities(theory, name, Path(name))
    named = {i: list(group) for i, group in groupby(found, lambda entity: entity.command_index)}
    unproved = dict(_unproved(theory))
    within = cache(lambda block: StatementPart("within", "", term_tokens(" ".join(block))))
    for position, keyword, words, locale, blocks in commands:
        command = _SYNONYMS.get(keyword, keyword)
        instance_of = next((b[1] for b in blocks if b[0] == "instantiation" and b[1:]), "")
        bound = named.get(position, [])
        members = tuple(entity.name for entity in bound if entity.member)
        for own, kind, parts, notation in _bindings(command, words, bound):
            yield Declaration(
                name=decode(own),
                kind=kind,
                command=command,
                scope=Scope(name, locale, position),
                line=_line(theory, position),
                parts=(*map(within, blocks), *parts),
                notation=decode(notation),
                constructors=members if command == "datatype" else (),
                instance_of=instance_of,
                unproved=unproved.get(position, ""),
            )


def _commands(
    name: str, theory: Theory
) -> Iterator[tuple[int, str, list[Token], str, list[Tokens]]]:
    """Each command's position, keyword, other words, locale, and the other blocks around it.

    Those blocks belong to the statement: `context assumes False begin` would void any lemma.
    """
    opened: list[str | Tokens] = []  # a locale by its name, any other block by its opening words
    for position, command in enumerate(theory.commands):
        words = list(significant(command.tokens(theory.tokens)))
        if len(words) > MAX_WORDS or len(opened) > MAX_BLOCKS:
            limit = f"{MAX_WORDS:,} words in a command, inside {MAX_BLOCKS} blocks"
            raise past_limit(f"{name}.thy:{_line(theory, position)}", limit)
        texts = [word.text for word in words]
        words = words[texts.index(command.name) + 1 if command.name in texts else 1 :]
        while words[1:] and words[0].text == "%":  # a document tag
            words = words[2:]
        locale = next((block for block in reversed(opened) if isinstance(block, str)), "")
        if words[3:] and (words[0].text, words[1].text) == ("(", "in"):
            locale, words = unquote(words[2]).strip("-"), words[4:]
        opens = command.kind is CommandKind.THY_DECL_BLOCK and texts[-1] == "begin"
        blocks = [block for block in opened if not isinstance(block, str)]
        yield position, command.name, words[:-1] if opens else words, locale, blocks
        if opens and (command.name == "locale" or (command.name == "context" and len(words) == 2)):
            opened.append(unquote(words[0]))
        elif opens and (words[1:] or command.name != "context"):
            opened.append((command.name, *map(unquote, words[:-1])))
        elif opens:
            opened.append(locale)
        elif command.name == "end" and opened:
            opened.pop()


def _unproved(theory: Theory) -> Iterator[tuple[int, str]]:
    """The position of each statement whose proof has a gap, and what the gap is."""
    for block in theory.goal_blocks():
        if not block.closed:
            yield block.statement, "its proof is never finished"
        for position in range(block.statement, block.stop):
            if (step := theory.commands[position].name) in (*_SKIPPED, "oops"):
                line = _line(theory, position)
                yield block.statement, f"its proof has {decode(step)} in line {line}"


def _bindings(
    command: str, words: Sequence[Token], bound: Sequence[Entity]
) -> Iterator[tuple[str, str, list[StatementPart], str]]:
    """The name, kind, statement and notation of each thing that a command declares."""
    if command == "lemma":
        parts = _parts(words, "shows")
        for label in dict.fromkeys(part.label for part in parts if part.role == "shows"):
            yield label, "lemma", [p for p in parts if p.role != "shows" or p.label == label], ""
        opening = [unquote(word) for word in _without_annotations(words)][:3]
        if opening[2:] and opening[1] == ":" and opening[2] in _ROLES:  # `name: assumes ...`
            yield opening[0], "lemma", parts, ""
    elif bound:
        parts = _parts(words, "head")
        if [part.tokens for part in parts if part.role == "head"] == [(bound[0].name,)]:
            parts = parts[1:]  # a bare name before `where` adds nothing
        own = [entity for entity in bound if not entity.member]
        yield from ((e.name, _KINDS.get(e.kind, e.kind), parts, e.notation) for e in own)
    elif command in ("definition", "abbreviation"):
        parts = _parts(words, "where")
        for _, label, tokens in parts[:1]:
            overloaded = not tokens[0].isidentifier() or {"+", "*"} & set(tokens[1:2])
            yield label if overloaded and label else tokens[0], "definition", parts, ""


def _parts(words: Sequence[Token], role: str) -> list[StatementPart]:
    """A statement without its attributes, `(is ...)` patterns, quotes and separators."""
    words = list(_without_annotations(words))
    parts, label, after_colon = [], "", False
    for word, following in zip(words, [*words[1:], None], strict=False):
        tokens = term_tokens(unquote(word)) if word.kind in _QUOTED else (decode(word.text),)
        if following is not None and following.text == ":":
            label = "" if word.text in (*_ROLES, "and", "|") else unquote(word)
        if word.text in _ROLES:
            role, label = word.text, ""
        elif word.text in ("and", "|") and role in _PROPOSITIONS:
            label = ""
        elif tokens and ":" not in (word.text, following and following.text):
            is_type = after_colon and word.kind in _QUOTED
            spelled = tuple("×" if is_type and token == "*" else token for token in tokens)
            parts.append(StatementPart(role, label, spelled))
        after_colon = word.text == "::"
    return parts


def _without_annotations(words: Sequence[Token]) -> Iterator[Token]:
    depth = 0
    for word, following in zip(words, [*words[1:], None], strict=False):
        pattern = word.text == "(" and following is not None and following.text == "is"
        if depth or pattern or word.text == "[":
            depth += (word.text in ("(", "[")) - (word.text in (")", "]"))
        else:
            yield word
