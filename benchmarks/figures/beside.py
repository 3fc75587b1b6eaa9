"""Jobs that other software can do too, with or without a proof."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure
from benchmarks.comparison import in_process, require_agreement
from benchmarks.figures.bench import Bench, Row
from benchmarks.figures.trained import bits

_PEER_SECONDS = 30


def peers(bench: Bench) -> Iterator[Row]:
    proof = bench.prove("certify", "--inputs", 65536, "--width", 100)
    dense = in_process("prove", "python-flint", "1,6,6,6,6", bench.timeout)
    peer = f"FLINT's dense determinant: {dense.time} for 8 inputs of width 6"
    yield "The paper's theorem, for 65,536 inputs of width 100", proof.times, peer

    for case in "1,6,6", "1,14,4":  # in the second, both sides expand by minors
        tools = "cacsym --expand", "python-flint"
        ours, theirs = (in_process("derive", tool, case, bench.timeout) for tool in tools)
        require_agreement(case, ours, theirs)
        yield f"Expanding p(w) for `{case}`", ours.time, f"python-flint: {theirs.time}"

    proof = bench.prove("rank", bench.write("peps.json", "peps", 32), "--rows", "even")
    dense = measure.call("peers.dense_peps", 5, timeout=_PEER_SECONDS)
    peer = f"NumPy's contraction and FLINT's rank: {dense.time} for 5×5"
    yield "The rank of a 32×32 PEPS", f"{proof.bounds('rank')}; {proof.times}", peer

    circuit = bench.write("circuit.safetensors", "weighted", 8, 4, 8, True)
    proof = bench.prove("rank", circuit, "--rows", "even", "--epsilon", 0.1)
    dense = measure.call("peers.dense_svd", 8, 4, 8, 0.1, timeout=2 * _PEER_SECONDS)
    job = "The rank within 10% of a circuit's 4,096×4,096 matrix"
    peer = f"NumPy's SVD: {dense.output.strip()}; {dense.time}"
    yield job, f"{proof.bounds('rank')}; {proof.times}", peer

    chain = bench.write("hidden.json", "hidden_chain", 20, 8)
    proof = bench.prove("rank", chain, "--rows", "even", "--nats", 1)
    dense = measure.call("peers.enumerated_information", 20, 8, timeout=_PEER_SECONDS)
    job = "The information in a hidden Markov model of 20 variables"
    peer = f"NumPy's enumeration: {float(dense.output or 'nan'):.4f} bits; {dense.time}"
    yield job, f"{bits(proof)} bits; {proof.times}", peer

    train = bench.write("train.safetensors", "train", 100, 128)
    proof = bench.prove("certify", train, "--against", "self", "--epsilon", 0.01)
    python = Path(os.environ.get("CACSYM_INTEROP", measure.ROOT / ".venv-interop/bin/python"))
    peer = "quimb is not installed"
    if python.exists():
        run = measure.call("peers.quimb_compress", 100, 128, 0.01, timeout=600, python=python)
        peer = f"quimb's `compress`: {run.failure or measure.duration(float(run.output))}"
    job = "Every bond within 1%, for 100 sites with bonds of 128"
    yield job, f"{proof.times}, {proof.made.megabytes:.0f} MB", peer
