"""Inputs that ask for far more work than their size suggests. Chance does not find these."""

import io
import zipfile
from collections.abc import Callable
from functools import partial

from tools.fuzz.failures import attempt
from tools.fuzz.targets import TARGETS


def _send(target: str, text: str) -> int:
    return TARGETS[target].attempt(text.encode())


def _weights(text: str, network: str) -> int:
    arguments = "certify", network, "--shared", "--budget=8", "--weights=w.txt"
    return attempt(arguments, {"w.txt": text.encode()})


def _archive(method: int, head: bytes) -> int:
    """One member, in which a gigabyte of zeros follows the head."""
    file = io.BytesIO()
    archive = zipfile.ZipFile(file, "w", method, compresslevel=1)
    with archive, archive.open("W0.npy", "w") as member:
        member.writelines([head, *[bytes(2**20)] * 1024])
    return TARGETS["weights-zip"].attempt(file.getvalue())


def _manifest(text: str) -> int:
    return _send("manifest", f"[[set]]\n{text}")


def _numbered(template: str, count: int) -> str:
    return "".join(template.format(i, i + 1) for i in range(count))


def _layer(entry: str, count: int) -> str:
    row = f"{entry}," * count
    return f'{{"layers": [{{"weights": [[{row} 1]], "biases": [0], "activation": "relu"}}]}}'


_TERMS = (
    "let x = [0..<1000000] in length (map (λy. zip x x) [0..<100])",
    "length (map uminus (replicate 1000000 (2 ^ 49000)))",
    "length (map (λx. case x of Suc y ⇒ y) (replicate 1000000 (2 ^ 49000)))",
    "card (set (replicate 1000000 0))",
    "foldr (λy x. x y) [0..<1000000] Input",
    "let x = vec 99999 id; y = mat 0 99999 id in map (λz. y *⇩v x) [0..<99999]",
)
_HARD = (2**127 - 1) * (2**107 - 1) * (2**89 - 1)  # to factor
_NESTED = b'{"format": "cacsym-certificate", "layers": 0, "kind": %b}' % (b"[" * 9999 + b"]" * 9999)
_GRID = "\ngrid.budget = {from = 1, to = 99999}"

FLOODS: list[Callable[[], int]] = [
    lambda: _send("check-rank", "[" * 10**7),
    lambda: _send("check-rank", "[" + '{"a":0},' * 3_900_000 + "0]"),
    lambda: _send("rs", "," * 120_000 + "."),
    lambda: _send("network", '{"conv": [1, 1], "of": ' * 300_000 + "0" + "}" * 300_000),
    lambda: _send("network", "[" + "[]," * 30_000_000 + "0]"),
    lambda: _weights("1e3999 " * 1_441_200, "1,1200,1200"),
    lambda: _weights("1e-3999 " * 1_441_200, "1,1200,1200"),
    lambda: _weights("11\n" * 30_000_000, "1,2,2"),
    lambda: _archive(zipfile.ZIP_DEFLATED, b"\x93NUMPY\2\0\xff\xff\xff\xff"),
    lambda: _archive(zipfile.ZIP_BZIP2, b"\x93NUMPY\1\0"),
    lambda: attempt(("pieces", "n.json"), {"n.json": (_layer("1e3999", 1_400_000)).encode()}),
    lambda: attempt(("pieces", "n.json"), {"n.json": _NESTED}),
    lambda: _manifest("a." * 50_000 + "a = 1"),
    lambda: _manifest("[" + "a." * 500_000 + "a]"),
    lambda: _manifest(f'inputs = "{"1" * 10**6}"{_GRID}'),
    lambda: _manifest(f"rs = [{{from = 1, to = 99999}}{f', {2**255}' * 129}]"),
    lambda: _manifest(f"rs = [{{from = 1, to = 99999}}{', 2' * 129}]"),
    lambda: _send("theory", _numbered("locale a{1} = a{0}\n", 70_000)),
    lambda: _send("theory", "context fixes x begin\n" * 80_000),
    lambda: _send(
        "theory", "context fixes " + "x " * 200_000 + "begin\n" + 'lemma a: "x" ..\n' * 50_000
    ),
    lambda: _send("theory", 'definition "lookup = lookup"\n' * 60_000),
    lambda: _send("theory", "lemma " + _numbered('a{0}: "x" and ', 100_000) + '"x" ..'),
    lambda: _send("theory", "lemma " + "%a " * 500_000 + '"x" ..'),
    lambda: _send(
        "theory", "fun " + _numbered("f{0} and ", 100_000) + 'lookup where "lookup = f1"'
    ),
    lambda: _send("theory", 'lemma a: "x"\n' + 'proof - have "x"\n' * 80_000),
    *(partial(_send, "term", text) for text in _TERMS),
    lambda: _weights("1e3999 " * 250_500, "1,500,500"),
    lambda: attempt(("precision", "1,2,2", "--bits=5000", f"--loss=1/{_HARD}"), {}),
]
