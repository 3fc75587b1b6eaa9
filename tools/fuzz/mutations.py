"""Damage to bytes, to the words of a text, and to the values of a JSON or TOML document."""

import copy
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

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
    *("4^9007199254740992*2^-18014398509481982", "3^" + "9" * 3999, "9" * 3999 + "^2"),
    "0x" + "f" * 5000,
)
TEXTS = ("", " ", "\n", "\0", "\x1b[2J", "\ud800", "\udcff", "\ufeff", "é", "{0}", "%s", "a" * 5000)

_BYTES = (b"\0", b"\xff", b"\x80", b"\r", b"\xef\xbb\xbf", b"\xff\xfe", b"\xff" * 8, b"\0" * 8)
_WORD = re.compile(r"\\<\^?\w+>|\w+|\s+|.", re.DOTALL)
_MAX_LENGTH = 2**20


@dataclass(frozen=True)
class Raw:
    """Text that goes into a document as it is, since no library would write it."""

    text: str


def rounds(rng: Random) -> range:
    """Mostly one change, so that a case gets past the first guard."""
    return range(rng.choice((1, 1, 1, 1, 2, 2, 3, 6)))


def numeral(rng: Random) -> str:
    return rng.choice(NUMERALS) if rng.random() < 0.5 else str(rng.choice(INTEGERS))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def mutate_bytes(rng: Random, data: bytes) -> bytes:
    result = bytearray(data)
    for _ in rounds(rng):
        start = rng.randint(0, len(result))
        stop = start + rng.choice((1, 1, 2, 4, 8, 64))
        match rng.randrange(7):
            case 0:
                result[start : start + 1] = [b ^ 1 << rng.randrange(8) for b in result[start:][:1]]
            case 1:
                result[start:stop] = rng.randbytes(stop - start)
            case 2:
                odd = rng.choice(_BYTES)
                result[start : start + rng.choice((0, len(odd)))] = odd
            case 3:
                del result[start:stop]
            case 4:
                del result[start:]
            case 5:
                result[start:stop] *= rng.choice((2, 3, 100, 10_000))
            case _:
                result[start:start] = data[rng.randint(0, len(data)) :][:64]
    return bytes(result[:_MAX_LENGTH])


def mutate_text(rng: Random, text: str, vocabulary: Sequence[str] = ()) -> str:
    for _ in rounds(rng):
        words = _WORD.findall(text) or [""]
        at = rng.randrange(len(words))
        span = slice(at, at + rng.choice((1, 1, 2, 3, 8)))
        match rng.randrange(8):
            case 0 | 1:
                at = rng.choice([i for i, word in enumerate(words) if word.isdigit()] or [at])
                words[at] = numeral(rng)
            case 2:
                words[at] = rng.choice(words)
            case 3:
                words[at] = rng.choice(vocabulary or TEXTS)
            case 4:
                words.insert(at, rng.choice((*vocabulary, *TEXTS)))
            case 5:
                del words[span]
            case 6:
                words[span] *= rng.choice((2, 3, 30, 120, 20_000))
            case _:
                left, right = rng.choice(("()", "[]", "{}", '""', "‹›", ("(*", "*)"), ("-", "")))
                depth = rng.choice((1, 2, 200, 490, 20_000))
                words[span] = [left * depth, *words[span], right * depth]
        text = "".join(words)[:_MAX_LENGTH]
    return text


def mutate_document(rng: Random, document: Any, write: Callable[[Any], str]) -> bytes:
    """A damaged file, which is usually still well formed."""
    if rng.random() < 0.1:
        return mutate_bytes(rng, encode(write(document)))
    if rng.random() < 0.1:
        return encode(mutate_text(rng, write(document)))
    root = [copy.deepcopy(document)]
    for _ in rounds(rng):
        _mutate_value(rng, root)
    return encode(write(root[0]))


def _slots(holder: Any) -> Iterator[tuple[Any, Any]]:
    """Each value's container and key."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _mutate_value(rng: Random, root: list[Any]) -> None:
    slots = list(_slots(root))
    # A field's name is drawn first, or the entries of long lists would take nearly every turn.
    name = rng.choice(list(dict.fromkeys(key for _, key in slots if isinstance(key, str))) or [0])
    namesakes = [(holder, key) for holder, key in slots if key == name]
    holder, key = rng.choice(namesakes if rng.random() < 0.6 else slots)
    if isinstance(holder[key], list) and holder[key] and rng.random() < 0.6:
        holder, key = rng.choice(list(_slots(holder[key])))
    old = holder[key]
    match rng.randrange(10):
        case 0 if holder is not root:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[rng.choice((str(name), *TEXTS))] = copy.deepcopy(old)
        case 2:
            donor, its_key = rng.choice(rng.choice((namesakes, slots)))
            holder[key] = copy.deepcopy(donor[its_key])
        case 3:
            holder[key] = _of_any_type(rng, old)
        case 4 | 5 if isinstance(old, int | str):  # everywhere, so that sizes still fit together
            new = _of_like_type(rng, old)
            for other, its_key in slots:
                if type(other[its_key]) is type(old) and other[its_key] == old:
                    other[its_key] = new
        case _:
            holder[key] = _of_like_type(rng, old)


def _of_like_type(rng: Random, old: Any) -> Any:
    match old:
        case bool():
            return not old
        case int():
            return rng.choice((old - 1, old + 1, *rng.sample(INTEGERS, 3), Raw(numeral(rng))))
        case float():
            return Raw(numeral(rng))
        case str():
            return mutate_text(rng, old) if rng.random() < 0.7 else numeral(rng)
        case [*items] if items:
            some = rng.choices(items, k=rng.choice((1, 2, 200)))
            if len(some) > 2:
                some = [Raw(to_json(some[0])[:2000])] * rng.choice((30, 130, 2000))
            return copy.deepcopy(rng.choice((items[::-1], items[1:], some, items + some)))
    return _of_any_type(rng, old)


def _of_any_type(rng: Random, old: Any) -> Any:
    depth = rng.choice((9, 300, 980, 50_000))
    left, right = rng.choice((("[", "]"), ('{"of": ', "}"), ("{a = ", "}")))
    nested = Raw(left * depth + "1" + right * depth)
    odd = (Raw(numeral(rng)), numeral(rng), rng.choice(TEXTS), Raw("1979-05-27"))
    return rng.choice((None, True, 0, 0.5, [], {}, [[]], [old], {"of": old}, nested, nested, *odd))


def to_json(value: Any, colon: str = ": ") -> str:
    """With " = " for the colon, this is a TOML value."""
    match value:
        case Raw(text):
            return text
        case list():
            return f"[{', '.join(to_json(item, colon) for item in value)}]"
        case dict():
            fields = (json.dumps(key) + colon + to_json(item, colon) for key, item in value.items())
            return f"{{{', '.join(fields)}}}"
    return json.dumps(value)


def to_toml(document: Any) -> str:
    fields = document if isinstance(document, dict) else {"set": document}
    return "".join(f"{json.dumps(k)} = {to_json(v, ' = ')}\n" for k, v in fields.items())
