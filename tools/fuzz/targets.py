"""One generator of cases for each kind of input. The seeds are the repository's own files."""

import json
import tomllib
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from math import prod
from random import Random
from typing import Any

from cacsym.check.envelope import KINDS
from tools.fuzz import binary, drivers, grammars
from tools.fuzz.drivers import ROOT, TOY
from tools.fuzz.floods import FLOODS
from tools.fuzz.mutations import (
    encode,
    mutate_bytes,
    mutate_document,
    mutate_text,
    numeral,
    to_json,
    to_toml,
)
from tools.fuzz.sandbox import Case

_MANIFEST = "tests/frozen/v1/manifest"
_SMALL_BUDGET = "--budget=8"
#: Networks, with the shapes of their named arrays. The second has a matrix of many floats.
_MODELS: dict[tuple[str, ...], dict[str, binary.Shape]] = {
    ("1,2,2",): {"W0": (2, 2, 2), "W1": (1, 1, 2)},
    ("1,8,8", "--shared"): {"W0": (8, 8), "W1": (1, 8)},
}
_ENTRIES = (0, 1, -2, 7, 0.25, -1e-3, "1/3", "0.1")
_ISAR = (
    *("theory ", "imports ", "begin ", "end ", "context ", "locale ", "lemma ", "definition "),
    *("fun ", "datatype ", "typedef ", "instantiation ", "abbreviation ", "where ", "and ", "by "),
    *("assumes ", "shows ", "fixes ", "sorry ", "oops ", "proof ", "qed ", "(in ", "(is ", "::"),
    *('"', '""', "(*", "*)", "\\<open>", "\\<close>", "\\<comment>", "\\<^sub>", "|", "%", ":"),
)
_LEMMAS = """theory DL_Fundamental_Theorem_Network_Capacity imports Toy begin
lemma (in deep_model_correct_params_y) %tag witness_det [simp]: fixes n :: nat
  assumes small: "n < r" and \\<open>0 < n\\<close> shows a: "r > 0" (is "?p") and "N_half > 0"
proof - show ?p using small by simp qed auto
context assumes "True" begin definition twice (infixl "++" 65) where "twice = 2" end
theorem fundamental_theorem_network_capacity: obtains x where "x = twice" sorry
end
"""


@cache
def _documents(*patterns: str) -> list[Any]:
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    readers: dict[str, Callable[[str], Any]] = {".json": json.loads, ".toml": tomllib.loads}
    return [readers[path.suffix](path.read_text("utf-8")) for path in paths]


@cache
def _certificates(kind: str) -> list[Any]:
    """The checker's test samples have every field between them, so they count three times."""
    samples = json.loads(json.dumps(list(import_module("tests.check.samples").SAMPLES.values())))
    return [c for c in 3 * samples + _documents("certificates/*.json") if c["kind"] == kind]


def _command(*arguments: str, **files: bytes) -> Case:
    """Each keyword names a file, with _ for the dot. A shell can pass no NUL and no surrogate."""
    passable = (encode(a).replace(b"\0", b"").decode("utf-8", "surrogateescape") for a in arguments)
    named = {name.replace("_", "."): content for name, content in files.items()}
    return Case(drivers.cacsym, tuple(passable), named)


def _json(rng: Random, document: Any) -> bytes:
    return mutate_document(rng, document, to_json)


def _sometimes(rng: Random, text: str, chance: float = 0.3) -> str:
    return mutate_text(rng, text) if rng.random() < chance else text


def certificate(kind: str, rng: Random) -> Case:
    seed = rng.choice(_certificates(kind))
    return Case(drivers.verify, ("c.json",), {"c.json": _json(rng, seed)})


def checker_expression(rng: Random) -> Case:
    """A sample's expression is replaced in its lemmas too. Some stay near enough to be verified."""
    seed = _certificates("approximation")[0]
    old, new = seed["parameters"]["expression"], grammars.expression(rng, rng.randint(1, 4))
    new = _sometimes(rng, rng.choice((new, f"{old} + 1e-9*{new}")))
    text = to_json(seed).replace(old, json.dumps(new)[1:-1])
    return Case(drivers.verify, ("c.json",), {"c.json": encode(text)})


def expression(rng: Random) -> Case:
    text = _sometimes(rng, grammars.expression(rng, rng.randint(1, 4)))
    epsilon = numeral(rng) if rng.random() < 0.2 else "0.5"
    activation = rng.choice(("relu", "tanh", "logistic"))
    options = f"--epsilon={epsilon}", f"--activation={activation}", "--budget=20000"
    return _command("approximate", *options, "--", text)


def _use(rng: Random) -> tuple[str, ...]:
    """A command that takes a network, so that a bad object which was let through comes to light."""
    others = ("rank", "--rows=even", _SMALL_BUDGET), ("polynomial",), ("flatten", "-o", "flat.json")
    return rng.choice(others) if rng.random() < 0.3 else ("certify", _SMALL_BUDGET)


def network_file(rng: Random) -> Case:
    seed = grammars.network(rng, rng.randint(1, 3), 4, inline=rng.random() < 0.5)
    if rng.random() < 0.3:
        seed = rng.choice(_documents("tests/data/bridge.json", "tests/data/weights/*2x4.json"))
    content = _json(rng, seed) if rng.random() < 0.8 else encode(to_json(seed))
    return _command(*_use(rng), "n.json", *["--shared"] * (rng.random() < 0.1), n_json=content)


def region_graph(rng: Random) -> Case:
    seed = rng.choice(_documents("tests/data/region-graphs/*.json"))
    return _command(*_use(rng), "g.json", f"--width={rng.randint(1, 3)}", g_json=_json(rng, seed))


def options(rng: Random) -> Case:
    """An rs list or its stand-ins, and every option that takes a number."""
    own = {
        "certify": {"--against-depth": "2", "--budget": "8"},
        "precision": {"--against-depth": "1", "--bits": "8", "--loss": "1/2"},
        "polynomial": {"--format": rng.choice(("text", "latex", "json"))},
    }
    rs = ",".join(str(rng.randint(1, 4)) for _ in range(rng.randint(3, 6)))
    networks = (
        {"": rs, "--y": "0"},
        {"": f"[{rs}]", "--inputs": "2^6"},
        {"--inputs": "16", "--width": "3", "--input-size": "2"},
    )
    command = rng.choice(list(own))
    values = own[command] | rng.choice(networks)
    for key in rng.sample(list(values), rng.randint(1, 2)):
        values[key] = mutate_text(rng, values[key])
    source = ["--", values.pop("")] if "" in values else []
    flags = [f"{key}={value}" for key, value in values.items()]
    return _command(command, *flags, *["--shared"] * rng.randint(0, 1), *source)


def rows(rng: Random) -> Case:
    seeds = ("even", "first-half", "blocks:2", "blocks:3", "0,2,5", "[1, 2]", "3 4 7")
    network = rng.choice((["1,2,3,2,2"], ["--inputs=2^64", "--width=2"]))
    text = mutate_text(rng, rng.choice(seeds), (*seeds, ",", ":"))
    return _command("rank", *network, f"--rows={text}", _SMALL_BUDGET)


def _nested(rng: Random, shape: binary.Shape) -> Any:
    return [_nested(rng, shape[1:]) for _ in range(shape[0])] if shape else rng.choice(_ENTRIES)


def _table(rng: Random, count: int, suffix: str) -> bytes:
    """Weights as a person or a spreadsheet saves them."""
    separator = rng.choice(",;" if suffix == "csv" else " \t")
    cells = [str(entry) for entry in _nested(rng, (count,))]
    if separator != "," and rng.random() < 0.4:
        cells = [cell.replace(".", ",") for cell in cells]
    if rng.random() < 0.2:
        cells = [f'"{cell}"' for cell in cells]
    labels = [f"w{i}" for i in range(count)]
    labelled = [[str(i), cell] for i, cell in enumerate(cells)]
    lines = rng.choice(([cells], [[cell] for cell in cells], [labels, cells], labelled))
    title = rng.choice(("", "", "# weights\n", "index,value\n", ",0\n"))
    text = title + rng.choice(("\n", "\r\n")).join(map(separator.join, lines))
    if rng.random() < 0.2:
        return mutate_bytes(rng, text.encode(rng.choice(("utf-8", "utf-16", "utf-32"))))
    return encode(mutate_text(rng, text, (",", ";", '"', "#", "\n", "0", "w1", "nan", "e", "/")))


def weights(suffix: str, rng: Random) -> Case:
    network, shapes = rng.choice(list(_MODELS.items()))
    count = sum(map(prod, shapes.values()))
    arrays = shapes if rng.random() < 0.7 else {"flat": (count,)}
    match suffix:
        case "json":
            named = {name: _nested(rng, shape) for name, shape in arrays.items()}
            content = _json(rng, named.get("flat", named))
        case "npy":
            content = binary.npy(rng, (count,))
        case "npz":
            content = binary.npz(rng, arrays)
        case "safetensors":
            content = binary.safetensors(rng, arrays)
        case _:
            content = _table(rng, count, suffix)
    return _command(*_use(rng), *network, f"--weights=w.{suffix}", **{f"w_{suffix}": content})


def inputs(rng: Random) -> Case:
    if rng.random() < 0.5:
        network, point = rng.choice(_feedforward_seeds()), _nested(rng, (1,))
    else:
        pool = {"pool": [{"input": 2, "variable": variable} for variable in (1, 2, 0)]}
        network, point = {"conv": _nested(rng, (2, 2)), "of": pool}, _nested(rng, (3, 2))
    arguments = "evaluate", "n.json", "--on=x.json", *["--json"] * rng.randint(0, 1)
    return _command(*arguments, n_json=encode(to_json(network)), x_json=_json(rng, point))


def _feedforward_seeds() -> list[Any]:
    layers = [
        {"weights": [[1], ["-1/2"]], "biases": [0, 0.25], "activation": "tanh"},
        {"weights": [[1, 2], [3, -4]], "biases": [1, 0], "activation": "logistic"},
        {"weights": [[1, 0], [-1, 1]], "biases": [0, 1], "activation": "softmax"},
    ]
    files = "examples/sawtooth-4.json", "certificates/sawtooth-4.json", f"{_MANIFEST}/*/tent.json"
    return [{"layers": layers}, {"layers": layers[:1]}, *_documents(*files)]


def feedforward(rng: Random) -> Case:
    command = rng.choice((["pieces"], ["evaluate", "--on=x.json"]))
    network = _json(rng, rng.choice(_feedforward_seeds()))
    return _command(*command, "n.json", n_json=network, x_json=b'["1/3"]')


def manifest(rng: Random) -> Case:
    files = {f"inputs/{p.name}": p.read_bytes() for p in (ROOT / _MANIFEST / "inputs").iterdir()}
    if rng.random() < 0.2:
        text = (ROOT / _MANIFEST / "parameters.toml").read_text("utf-8")
        content = encode(mutate_text(rng, text, ("grid.", "[[set]]\n", "[set.grid]\n", "=", ".")))
    else:
        [seed] = _documents(f"{_MANIFEST}/parameters.toml")
        sets = rng.sample(seed["set"], rng.randint(1, 2))
        content = mutate_document(rng, seed | {"set": sets}, to_toml)
    return Case(drivers.manifest, ("m.toml",), files | {"m.toml": content})


def theory(rng: Random) -> Case:
    texts = {"Toy": TOY.read_text("utf-8"), "DL_Fundamental_Theorem_Network_Capacity": _LEMMAS}
    files = {f"{name}.thy": encode(text) for name, text in texts.items()}
    name, text = rng.choice(list(texts.items()))
    as_text = rng.random() < 0.8
    content = encode(mutate_text(rng, text, _ISAR)) if as_text else mutate_bytes(rng, encode(text))
    return Case(drivers.theories, (".",), files | {f"{name}.thy": content})


def term(rng: Random) -> Case:
    text = _sometimes(rng, grammars.term(rng, rng.randint(1, 4)), 0.15)
    return Case(drivers.term, ("term.txt",), {"term.txt": encode(text)})


TARGETS: dict[str, Callable[[Random], Case]] = {
    **{f"check-{kind}": partial(certificate, kind) for kind in KINDS},
    "check-expression": checker_expression,
    "network": network_file,
    "region-graph": region_graph,
    "options": options,
    "rows": rows,
    **{
        f"weights-{suffix}": partial(weights, suffix)
        for suffix in ("txt", "csv", "json", "npy", "npz", "safetensors")
    },
    "inputs": inputs,
    "feedforward": feedforward,
    "expression": expression,
    "manifest": manifest,
    "theory": theory,
    "term": term,
}


def make_case(target: str, seed: int, number: int) -> Case:
    """Each case has a generator of its own, so it can be made again without those before it."""
    if target == "flood":
        return FLOODS[number]()
    return TARGETS[target](Random(f"{target} {seed} {number}"))
