"""Damage that keeps a file nearly well formed: to one word, or to one JSON or TOML value."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

MAX_LENGTH = 2**17
INTEGERS = (
    *(-1, 0, 1, 2, 3, 4, 5, 7, 8, 16, 64, 129, 10**6, 10**9),
    *(2**31, 2**32 + 1, 2**53, 2**61 - 1, 2**63, 2**64, 2**128, 2**255, 2**256, -(2**63), 10**400),
)
#: Numbers as people and programs spell them, or nearly.
NUMERALS = (
    *("-0", "+1", "01", "1.", ".5", "2.0", "0.1", "1_0", "0x10", "1,5", "1,000", "٣", "²", "−1"),
    *("1e308", "1e-400", "1e999", "1e-999", "1e3999", "1e-3999", "1e999999999", "1e" + "9" * 30),
    *("NaN", "nan", "Infinity", "-inf", "1/3", "-1/2", "1/0", "0/0", "1e3999/7", "1e-3999/7"),
    *("9" * 3999, "9" * 4001, "9" * 5000, "0" * 5000 + "1", "0." + "3" * 3990, "1/" + "7" * 3999),
    *("2^64", "2^-1", "0^0", "0^-1", "1^" + "9" * 70, "2^" + "9" * 70, "9^9^9", "2**128", "2^129"),
    *("4^9007199254740992*2^-18014398509481982", "3^" + "9" * 3999, "0x" + "f" * 5000),
    *map(str, INTEGERS),
)
#: \udcff stands for the byte 0xff.
TEXTS = ("", " ", "\n", "\0", "\x1b[2J", "\\ud800", "\udcff", "\ufeff", "é", "%s", "a" * 5000)
_BRACKETS = ("()", "[]", '""', "‹›", ("(*", "*)"), ("-", ""), ('{"of": ', "}"), ("{a = ", "}"))
_WORD = re.compile(r"\\<\^?\w+>|\w+|\s+|.", re.DOTALL)


def mutate(rng: Random, data: bytes) -> bytes:
    """One change, so that the case gets past the first guard. Any bytes will do."""
    text = data.decode("utf-8", "surrogateescape")
    for read, write in (json.loads, json.dumps), (tomllib.loads, _toml):
        with suppress(ValueError, TypeError, RecursionError):  # not of this format, or a date
            if rng.random() < 0.7:
                return write(_change_value(rng, read(text))).encode()[:MAX_LENGTH]
    return _change_word(rng, text).encode("utf-8", "surrogateescape")[:MAX_LENGTH]


def _change_word(rng: Random, text: str) -> str:
    words = _WORD.findall(text) or [""]
    at = rng.randrange(len(words))
    span = slice(at, at + rng.choice((1, 1, 2, 3, 8)))
    number = rng.choice([i for i, word in enumerate(words) if word.isdigit()] or [at])
    match rng.randrange(8):
        case 0 | 1:
            words[number] = rng.choice(NUMERALS)
        case 2:  # everywhere, so that sizes still fit together
            new = rng.choice(NUMERALS)
            words = [new if word == words[number] else word for word in words]
        case 3:
            words[at] = rng.choice(words)
        case 4:
            words.insert(at, rng.choice(TEXTS))
        case 5:
            del words[span]
        case 6:
            words[span] *= rng.choice((2, 3, 30, 120, 20_000))
        case _:
            pair, depth = rng.choice(_BRACKETS), rng.choice((1, 2, 200, 490, 980, 10_000))
            words[span] = [pair[0] * depth, *words[span], pair[1] * depth]
    return "".join(words)


def _change_value(rng: Random, document: Any) -> Any:
    root = [document]
    slots = list(_slots(root))
    # The key is drawn first, or the entries of long lists would take nearly every turn.
    key = rng.choice(list(dict.fromkeys(key for _, key in slots)))
    namesakes = [holder for holder, its_key in slots if its_key == key]
    holder = rng.choice(namesakes)
    match rng.randrange(8), holder[key]:
        case 0, _ if holder is not root:
            del holder[key]
        case 1, _:
            holder[key] = json.loads(json.dumps(rng.choice(namesakes)[key]))
        case 2 | 3 | 4 | 5, int(old):
            holder[key] = rng.choice((old - 1, old + 1, not old, *rng.sample(INTEGERS, 3)))
        case 2 | 3 | 4 | 5, str(old):
            holder[key] = _change_word(rng, old)
        case 2 | 3 | 4 | 5, list(old):
            holder[key] = rng.choice((old[::-1], old[1:], old + old[:1], old[:1] * 130))
        case _, old:
            holder[key] = rng.choice((None, 0, 0.5, [], {}, [old], {"of": old}, *TEXTS[:2]))
    return root[0]


def _slots(holder: Any) -> Iterator[tuple[Any, Any]]:
    """The container and the key of each value."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _toml(document: Any) -> str:
    """TOML's inline values are JSON with = for the colon."""
    fields = document.items() if isinstance(document, dict) else [("set", document)]
    lines = (json.dumps({key: value}, separators=(",", "="))[1:-1] for key, value in fields)
    return "\n".join(lines)
