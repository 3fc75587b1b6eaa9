"""All edges of a tree at once, and distances between large networks."""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure
from benchmarks.targets.rows import Row, Setting, prove, timed, workload

_ALL_BONDS = "--against", "self", "--epsilon", "1/100"


def edges(setting: Setting) -> Iterator[Row]:
    """CACSYM_INTEROP names a Python that has quimb, if that of `make interop` is not there."""
    state = measure.ROOT / "tests/data/models/heisenberg-50.safetensors"
    proof = prove(setting, "certify", state, *_ALL_BONDS, seconds=3)
    row, ratio = (
        proof.row("All bonds of `heisenberg-50` within 1/100", 3),
        proof.size / state.stat().st_size,
    )
    target = f"{row.target}, in at most 4 times the model's file"
    yield Row(row.job, target, f"{row.measured}; {ratio:.1f} times", row.met and ratio <= 4)
    small = setting.scratch / "small.safetensors"
    yield timed(
        "`compress` of it within 1/100", 10, "compress", state, *_ALL_BONDS[2:], "-o", small
    )

    job = "All bonds of a random train within 1/100: 100 sites, bonds of 128"
    target = "each under 1,000 MB, and within 30 times quimb's `compress`"
    workload("train", train := setting.scratch / "train.safetensors", module="edges")
    proof = prove(setting, "certify", train, *_ALL_BONDS, seconds=60)
    row = proof.row(job, 60, 1000)
    python = Path(os.environ.get("CACSYM_INTEROP", measure.ROOT / ".venv-interop/bin/python"))
    if not python.exists():
        yield Row(job, target, f"{row.measured}; needs CACSYM_INTEROP", None)
        return
    peer = measure.run(python, "benchmarks/edges.py", "quimb", timeout=600, capped=False)
    ratio = proof.seconds / (seconds := float(peer.output or "nan"))
    measured = f"{row.measured}; quimb {measure.duration(seconds)}: {ratio:.0f} times"
    yield Row(job, target, measured, row.met and ratio <= 30)


def large_distance(setting: Setting) -> Iterator[Row]:
    model, rounded = (setting.scratch / f"{name}.safetensors" for name in ("mnist", "rounded"))
    workload("mnist_quad_tree", model)
    workload("rounded", model, rounded, module="edges")
    proof = prove(setting, "distance", model, rounded, seconds=30)
    yield proof.row(
        "`distance`, the MNIST quad tree of 19 million weights against its bfloat16", 30
    )
