"""Trained models: those of the tests, and public ones."""

import json
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest
from math import floor, log
from statistics import median

from benchmarks import measure
from benchmarks.figures.bench import MODELS, Bench, Proof, Row, external
from cacsym.powers import Powers

_MNIST = MODELS / "mnist-tree-16.safetensors"
_CHOW_LIU = MODELS / "chow-liu-16.safetensors"
_MANY_VARIABLES = 100


def bits(proof: Proof) -> float:
    """The information that a claim in nats states, rounded down."""
    return floor(Fraction(proof.claim.get("information_at_least", 0)) / log(2) * 1000) / 1000


def headlines(bench: Bench) -> Iterator[Row]:
    proof = bench.prove("rank", _MNIST, "--rows", "checkerboard:28")
    yield proof.row("A tree of width 16 on MNIST", f"Rank {proof.bounds('rank')}")
    proof = bench.prove("certify", _MNIST, "--nats", 1)
    result = f"A mixture within one nat has {proof.bounds('width')} components"
    yield proof.row("The same", result)
    proof = bench.prove("certify", MODELS / "quad-graph-16.safetensors")
    yield proof.row("cirkit's quad graph on 8×8 digits", f"Shallow width {proof.bounds('width')}")
    pruned = MODELS / "chow-liu-16-masked.safetensors"
    proof = bench.prove("distance", _CHOW_LIU, pruned, "--norm", "tv")
    result = f"Total variation {proof.bounds('distance')}"
    yield proof.row("A Chow-Liu tree against its pruned twin", result)
    state = MODELS / "heisenberg-50.safetensors"
    proof = bench.prove("certify", state, "--against", "self", "--epsilon", "1/100")
    result = f"Widest bond within 1%: {proof.bounds('width')}"
    yield proof.row("A Heisenberg ground state on 50 sites", result)


def others(bench: Bench) -> Iterator[Row]:
    proof = bench.prove("rank", MODELS / "chow-liu-32.safetensors", "--rows", "even")
    yield proof.row("`rank` of `chow-liu-32`", proof.bounds("rank"))
    digits = MODELS / "cirkit-digits-8x8.network.safetensors", "--rows", "checkerboard:8"
    proof = bench.prove("rank", *digits, "--epsilon", "1/100")
    yield proof.row("`rank` of `cirkit-digits-8x8` within 1%", proof.bounds("rank"))
    digits = MODELS / "digits-tree-16.safetensors", "--rows", "checkerboard:8"
    proof = bench.prove("rank", *digits, "--nats", 1)
    yield proof.row("`rank --nats` of `digits-tree-16`", f"{bits(proof)} bits")
    rounded = MODELS / "chow-liu-16-bfloat16.safetensors"
    proof = bench.prove("distance", _CHOW_LIU, rounded, "--norm", "tv")
    yield proof.row("Total variation of `chow-liu-16` in bfloat16", proof.bounds("distance"))
    model = MODELS / "torch-mlp-2d.onnx"
    target = json.loads(model.with_suffix(".answers.json").read_text())["target"]
    proof = bench.prove("approximate", target, "--network", model)
    yield proof.row("The error of `torch-mlp-2d.onnx`", proof.bounds("error"))
    if network := external("CACSYM_ACAS"):
        diagonal = "--from=-0.328422877,-0.5,-0.5,-0.5,-0.5", "--to=0.679857769,0.5,0.5,0.5,0.5"
        proof = bench.prove("pieces", network, *diagonal)
        yield proof.row("`pieces` along a diagonal of ACAS Xu", str(proof.claim.get("pieces")))


def zoo(bench: Bench) -> Iterator[Row]:
    """Two PSDDs to a line, and then what holds of all."""
    if not (folder := external("CACSYM_ZOO")):
        return
    cells, shares, runs, exact = [], [], [], 0
    for path in sorted(folder.glob("*.psdd")):
        proof = bench.prove("rank", path, "--rows", "even", formally=path.stem == "book")
        print(f"{path.stem}: {proof.bounds('rank')}, {proof.times}", file=sys.stderr)
        runs.append(proof.made)
        if proof.claim.get("exact"):
            exact += 1
            continue
        cells.append((f"`{path.stem}`", proof.bounds("rank")))
        variables = int(measure.call("inputs.count_variables", path, timeout=60).output)
        if variables >= _MANY_VARIABLES:
            least = Powers.parse(proof.claim.get("rank_at_least", "1"))
            shares.append(least.log2() / Powers.parse(proof.claim.get("rank_at_most", "2")).log2())
    for left, right in zip_longest(cells[::2], cells[1::2], fillvalue=("", "")):
        yield (*left, *right)
    share = f"Median share of the logarithm, from {_MANY_VARIABLES} variables on"
    yield "Others, all exact", str(exact), share, f"{median(shares):.0%}"
    slowest, megabytes = max(runs, key=lambda run: run.seconds), max(r.megabytes for r in runs)
    yield "Longest proof", slowest.time, "Most memory", f"{megabytes:,.0f} MB"
