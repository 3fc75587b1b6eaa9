"""What is fuzzed. A target has seeds, and makes a case of any bytes."""

import io
import json
import os
import re
import struct
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save

from tools.fuzz.failures import attempt

ROOT = Path(__file__).parents[2]
MAIN_THEORY = "DL_Fundamental_Theorem_Network_Capacity"


class Target(NamedTuple):
    """The input goes in the file `name`, or with no name its lines replace the `{}` of a command.

    Each command runs if those before it succeeded. `wrap` puts the input into a container, whose
    lengths and checksums chance would never get right. `beside` holds files that never change.
    """

    commands: Sequence[str]
    seeds: Sequence[bytes]
    name: str = ""
    wrap: Callable[[bytes], bytes] = bytes
    beside: Mapping[str, bytes] = {}

    def attempt(self, data: bytes) -> int:
        """The last command's exit code, unless there is a failure."""
        files = {**self.beside, self.name: self.wrap(data)} if self.name else self.beside
        for command in self.commands:
            lines = iter(os.fsdecode(data).replace("\0", "").split("\n"))  # a shell passes no NUL
            words = [w.format(next(lines, "")) if "{}" in w else w for w in command.split()]
            if code := attempt(words, files):
                return code
        return 0


def read(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def npy(data: bytes) -> bytes:
    """The input is the header's line, then the entries."""
    return b"\x93NUMPY\2\0" + struct.pack("<I", data.find(b"\n") + 1) + data


def npz(data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("flat.npy"), npy(data), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def safetensors(header: bytes) -> bytes:
    return struct.pack("<Q", len(header)) + header + _ENTRIES


def compact(data: bytes) -> bytes:
    """The input is a compact file's network and, after an empty line, its top matrix in JSON."""
    network, _, rows = data.partition(b"\n\n")
    texts = {"network": network, "0": rows or b"[[1, -1]]"}
    arrays = {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
    return save(arrays | {"1": np.eye(2, dtype=np.float16), "2": np.tri(2)})


def theory(body: bytes) -> bytes:
    return b"theory %b imports Main begin\n%b\nend" % (MAIN_THEORY.encode(), body)


def term(text: bytes) -> bytes:
    """A theory in which the cross-check must evaluate this term."""
    return theory(b'definition "id_matrix = (%b)"' % text)


def _uses(network: str) -> list[str]:
    """Commands that take a network, so that a bad one which was let through comes to light."""
    uses = "certify --budget=8", "rank --rows=even --budget=8"
    return [f"{use} {network}" for use in uses]


def _theory(seeds: Sequence[bytes], wrap: Callable[[bytes], bytes] = theory) -> Target:
    return Target(["crosscheck --afp ."], seeds, f"{MAIN_THEORY}.thy", wrap)


def _weights(name: str, seeds: Sequence[bytes], wrap: Callable[[bytes], bytes] = bytes) -> Target:
    network = f"1,2,2 --weights={name}"
    return Target([*_uses(network), f"flatten {network} -o flat.json"], seeds, name, wrap)


_V1 = "tests/frozen/v1"
_CERTIFICATES = read(f"{_V1}/certificates/*.json", "certificates/*.json")
_KINDS = [json.loads(certificate)["kind"] for certificate in _CERTIFICATES]
_CIRCUITS = read(f"{_V1}/networks/shapes.json", f"{_V1}/networks/weights.json", "tests/data/br*")
_LAYERS = read(f"{_V1}/networks/relu.json", f"{_V1}/networks/sigmoids.json", "examples/saw*.json")
_ENTRIES = struct.pack("<10d", 1, 2, -3, 0.25, 0, 1e-3, 7, 1, 1, -1)
_ARRAYS = [
    b"{'descr': '%b', 'fortran_order': False, 'shape': (10,)}\n%b" % (kind, _ENTRIES[-10 * size :])
    for kind, size in ((b"<f8", 8), (b">f4", 4), (b"<f2", 2), (b"<i8", 8), (b"|u1", 1))
]
_TENSORS = [
    b'{"W0": {"dtype": "F64", "shape": [2, 2, 2], "data_offsets": [0, 64]},'
    b' "W1": {"dtype": "I64", "shape": [1, 1, 2], "data_offsets": [64, 80]}}'
]
_CELLS = [b"1", b"2", b"-3", b"0.25", b"0", b"1e-3", b"7", b"1/3", b"1", b"-1"]
_TABLES = [
    b",".join(_CELLS),
    b";".join(_CELLS).replace(b".", b","),
    b"index,value\r\n" + b"".join(b'%d,"%b"\r\n' % row for row in enumerate(_CELLS)),
]
_NAMED = b'{"W0": [[[1, 2], [-3, 0.25]], [[0, 1e-3], [7, "1/3"]]], "W1": [[[1, -1]]]}'
_TRAIN = b"""{"sizes": {"a": 2, "h": 2, "b": 2}, "variables": ["a", "b"], "tensors": [
  {"indices": ["a", "h"], "name": "A", "values": [[1, 2], [3, "1/2"]]},
  {"indices": ["h", "b"], "values": [[1, 0], [0.25, -1]]}]}"""
_LEAF = b'{"conv": [2, 2], "of": {"input": 2}}'
_PAIR = b'{"conv": [1, 2], "of": {"pool": [%b, %b]}}' % (_LEAF, _LEAF)
_PSDD = b"psdd 5\nL 0 0 1\nL 1 0 -1\nT 2 2 2 -0.2\nT 3 2 2 -2.3\nD 4 1 2 0 2 -0.693 1 3 -0.693\n"
_EXPRESSIONS = (
    b"0.5\nabs(x - 1/2) + sqrt(x + 1)*exp(-x^2)",
    b"1/2\nmax(sin(pi*x), cos(y))/log(e + 2) - min(tanh(x), 1e-3)**2",
)
_LEMMAS = b"""lemma (in deep_model_correct_params_y) %tag witness_det [simp]: fixes n :: nat
  assumes small: "n < r" and \\<open>0 < n\\<close> shows a: "r > 0" (is "?p") and "N_half > 0"
proof - show ?p using small by simp qed auto
context assumes "True" begin definition twice (infixl "++" 65) where "twice = 2" end
theorem fundamental_theorem_network_capacity: obtains x where "x = twice" sorry"""
_TERMS = (
    "λp q. mat p q (λ(i, j). if i = j ∧ (∀k<2. k ∉ {3, 4}) then 1 else 0 :: real)",
    "λp q. let v = vec p (λi. i div 2 ^ q) in case [0..<p] of [] ⇒ v $ 0 | x # y ⇒ (y @ [x]) ! 0",
    "λp q. foldr (λx y. x * y - 1 / 3) (map (Suc ∘ fst) (zip [1] (replicate q p))) (card {..<p})",
)
_TOY = read("tests/afp/Toy.thy")[0].partition(b"begin")[2].rpartition(b"end")[0]

TARGETS = {
    **{
        f"check-{kind}": Target(
            ["verify c.json"],
            [seed for seed, its in zip(_CERTIFICATES, _KINDS, strict=True) if its == kind],
            "c.json",
        )
        for kind in sorted(set(_KINDS))
    },
    "network": Target(_uses("n.json"), _CIRCUITS, "n.json"),
    "network-safetensors": Target(
        _uses("n.safetensors"), [_PAIR, _PAIR + b'\n\n[[0.1, "1/3"]]'], "n.safetensors", compact
    ),
    "region-graph": Target(_uses("g.json --width=2"), read("tests/data/region-graphs/*"), "g.json"),
    "tensor-network": Target(_uses("n.json"), [_TRAIN], "n.json"),
    "einsum": Target(_uses("--width=2 --input-size=2 -- {}"), [b"ai,ibj,jc->abc", b"aii,b->ab"]),
    "psdd": Target(_uses("c.psdd"), [_PSDD], "c.psdd"),
    "onnx": Target(["pieces n.onnx"], read("tests/data/models/*.onnx"), "n.onnx"),
    "rs": Target(["certify --budget=8 -- {}", "polynomial -- {}"], [b"1,2,3,2", b"[2, 2, 2]"]),
    "options": Target(
        [
            "precision --inputs={} --width={} --input-size={} --y={} --against-depth={}"
            " --bits={} --loss={}"
        ],
        [b"2^4\n3\n2\n0\n2\n16\n1/2"],
    ),
    "rows": Target(
        [f"rank {net} --budget=8 --rows={{}}" for net in ("1,2,3,2,2", "--inputs=2^64 --width=2")],
        [b"even", b"first-half", b"blocks:2", b"0,2,5", b"[1, 2]"],
    ),
    "features": Target(
        ["certify 1,3,3 --budget=8 --features={}"],
        [b"1,x,x^2", b"sin(pi*x), max(x, 1/2), exp(-x^2)/sqrt(2)"],
    ),
    "weights-txt": _weights("w.txt", [b" ".join(_CELLS), b"# weights\n" + b"\n".join(_CELLS)]),
    "weights-csv": _weights("w.csv", _TABLES),
    "weights-json": _weights("w.json", [_NAMED, b'[1, 2, -3, 0.25, 0, 1e-3, 7, "1/3", 1, -1]']),
    "weights-npy": _weights("w.npy", _ARRAYS, npy),
    "weights-npz": _weights("w.npz", _ARRAYS, npz),
    "weights-zip": _weights("w.npz", [npz(array) for array in _ARRAYS]),
    "weights-safetensors": _weights("w.safetensors", _TENSORS, safetensors),
    "inputs": Target(
        ["evaluate 1,2,2 --weights=w.json --on=x.json"],
        [b'[[1, "1/3"], [0.25, -2]]'],
        "x.json",
        beside={"w.json": _NAMED},
    ),
    "feedforward": Target(
        ["evaluate n.json --on=x.json", "pieces n.json"],
        _LAYERS,
        "n.json",
        beside={"x.json": b'["1/3"]'},
    ),
    "expression": Target(
        ["approximate --budget=20000 --epsilon={} -- {}"],
        _EXPRESSIONS,
    ),
    "manifest": Target(
        ["build m.toml --check --jobs=1"],
        read(f"{_V1}/manifest/*.toml"),
        "m.toml",
        beside={f"inputs/{p.name}": p.read_bytes() for p in ROOT.glob(f"{_V1}/manifest/inputs/*")},
    ),
    "theory": _theory([_LEMMAS, *re.split(rb"(?m)^(?=section)", _TOY)]),
    "term": _theory([text.encode() for text in _TERMS], term),
}
