"""Exact bounds on wide, trained models."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.targets.rows import Proof, Row, Setting, linear, prove, workload
from cacsym.powers import Powers

MODELS = Path("tests/data/models")


def blocks(setting: Setting) -> Iterator[Row]:
    def row(job: str, proof: Proof, key: str, bits: int) -> Row:
        found = proof.row(job, 30, 1000)
        least = Powers.parse(proof.claim.get(f"{key}_at_least", "0")).log2()
        most = Powers.parse(proof.claim.get(f"{key}_at_most", "0")).log2()
        measured = f"{found.measured}; 2^{least:.1f} to 2^{most:.1f}"
        return Row(job, f"{found.target}, at least 2^{bits}", measured, found.met and least >= bits)

    for name, rows, bits in ("mnist-tree-16", "checkerboard:28", 392), ("chow-liu-32", "even", 50):
        proof = prove(setting, "rank", MODELS / f"{name}.safetensors", "--rows", rows, seconds=30)
        yield row(f"`rank --rows {rows}`, `{name}`", proof, "rank", bits)
    proof = prove(setting, "certify", MODELS / "quad-graph-16.safetensors", seconds=30)
    yield row("`certify`, `quad-graph-16`", proof, "width", 60)
    chains, path = [], setting.scratch / "chain.safetensors"
    for inputs in 200, 2000:
        workload("wide_chain", path, inputs)
        chains.append(prove(setting, "rank", path, "--rows", "even", seconds=inputs * 0.15))
    yield row("`rank`, a chain of 200 inputs of size 4 and width 32", chains[0], "rank", 120)
    yield linear("The same on 2,000 inputs", chains[0], chains[1], 10)
