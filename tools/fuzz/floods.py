"""Inputs that ask for far more work than their size suggests. Chance does not find these."""

import io
import zipfile
from collections.abc import Callable
from functools import partial

from tools.fuzz import drivers
from tools.fuzz.sandbox import Case


def _file(name: str, text: str, *command: str) -> Case:
    return Case(drivers.cacsym, (*command, name), {name: text.encode()})


def _weights(text: str, network: str) -> Case:
    return _file("w.txt", text, "certify", network, "--shared", "--budget=8", "--weights")


def _archive(method: int, head: bytes) -> Case:
    """One member, in which a gigabyte of zeros follows the head."""
    file = io.BytesIO()
    archive = zipfile.ZipFile(file, "w", method, compresslevel=1)
    with archive, archive.open("W0.npy", "w") as member:
        member.writelines([head, *[bytes(2**20)] * 1024])
    arguments = "certify", "1,2,2", "--weights=w.npz"
    return Case(drivers.cacsym, arguments, {"w.npz": file.getvalue()})


def _certificate(text: str) -> Case:
    return Case(drivers.verify, ("c.json",), {"c.json": text.encode()})


def _manifest(text: str) -> Case:
    return Case(drivers.manifest, ("m.toml",), {"m.toml": f"[[set]]\n{text}".encode()})


def _theory(body: str) -> Case:
    text = f"theory DL_T imports Main begin\n{body}\nend"
    return Case(drivers.theories, (".",), {"DL_T.thy": text.encode()})


def _term(text: str) -> Case:
    return Case(drivers.term, ("term.txt",), {"term.txt": text.encode()})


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
_GRID = "\ngrid.budget = {from = 1, to = 99999}"

FLOODS: list[Callable[[], Case]] = [
    lambda: _certificate("[" * 10**7),
    lambda: _certificate("[" + '{"a":0},' * 3_900_000 + "0]"),
    lambda: Case(drivers.cacsym, ("certify", "," * 120_000 + "."), {}),
    lambda: _file("n.json", '{"conv": [1, 1], "of": ' * 300_000 + "0" + "}" * 300_000, "certify"),
    lambda: _file("n.json", "[" + "[]," * 30_000_000 + "0]", "certify"),
    lambda: _weights("1e3999 " * 1_441_200, "1,1200,1200"),
    lambda: _weights("1e-3999 " * 1_441_200, "1,1200,1200"),
    lambda: _weights("11\n" * 30_000_000, "1,2,2"),
    lambda: _archive(zipfile.ZIP_DEFLATED, b"\x93NUMPY\2\0\xff\xff\xff\xff"),
    lambda: _archive(zipfile.ZIP_BZIP2, b"\x93NUMPY\1\0"),
    lambda: _file("n.json", _layer("1e3999", 1_400_000), "pieces"),
    lambda: _file(
        "n.json",
        '{"format": "cacsym-certificate", "layers": 0, "kind": ' + "[" * 9999 + "]" * 9999 + "}",
        "pieces",
    ),
    lambda: _manifest("a." * 50_000 + "a = 1"),
    lambda: _manifest("[" + "a." * 500_000 + "a]"),
    lambda: _manifest(f'inputs = "{"1" * 10**6}"{_GRID}'),
    lambda: _manifest(f"rs = [{{from = 1, to = 99999}}{f', {2**255}' * 129}]"),
    lambda: _manifest(f"rs = [{{from = 1, to = 99999}}{', 2' * 129}]"),
    lambda: _theory(_numbered("locale a{1} = a{0}\n", 70_000)),
    lambda: _theory("context fixes x begin\n" * 80_000),
    lambda: _theory("context fixes " + "x " * 200_000 + "begin\n" + 'lemma a: "x" ..\n' * 50_000),
    lambda: _theory('definition "lookup = lookup"\n' * 60_000),
    lambda: _theory("lemma " + _numbered('a{0}: "x" and ', 100_000) + '"x" ..'),
    lambda: _theory("lemma " + "%a " * 500_000 + '"x" ..'),
    lambda: _theory("fun " + _numbered("f{0} and ", 100_000) + 'lookup where "lookup = f1"'),
    lambda: _theory('lemma a: "x"\n' + 'proof - have "x"\n' * 80_000),
    *(partial(_term, text) for text in _TERMS),
    lambda: _weights("1e3999 " * 250_500, "1,500,500"),
    lambda: Case(drivers.cacsym, ("precision", "1,2,2", "--bits=5000", f"--loss=1/{_HARD}"), {}),
]
