"""Claims about distributions: mixtures within a loss in nats, and total variation."""

import os
from collections.abc import Iterator
from fractions import Fraction
from math import log
from pathlib import Path

from benchmarks import measure
from benchmarks.targets.rows import Proof, Row, Setting, linear, prove, workload
from cacsym.powers import Powers

_MODELS = measure.ROOT / "tests" / "data" / "models"
_SECONDS = 30


def _bits(proof: Proof) -> float:
    return float(Fraction(proof.claim.get("information_at_least", 0))) / log(2)


def _information(proof: Proof, job: str, least: float, most: float | None = None) -> Row:
    row, bits = proof.row(job, _SECONDS), _bits(proof)
    goal = f"at least {least:.4g} bits" if most is None else f"{most:.4g} bits to 1%"
    met = row.met and least <= bits <= (most or bits)
    return Row(job, f"{row.target}, giving {goal}", f"{row.measured}; {bits:.4g} bits", met)


def mixtures(setting: Setting) -> Iterator[Row]:
    """CACSYM_ZOO names a copy of UCLA-StarAI/Circuit-Model-Zoo's folder of PSDDs."""
    mnist, digits = (_MODELS / f"{name}-tree-16.safetensors" for name in ("mnist", "digits"))
    zoo = Path(os.environ.get("CACSYM_ZOO", ""))
    for job, path, rows, least in (
        ("`rank --nats 1`, `mnist-tree-16`, checkerboard", mnist, "checkerboard:28", 45),
        ("`rank --nats 1`, `digits-tree-16`, checkerboard", digits, "checkerboard:8", 5.3),
        ("`certify --nats 1`, `mnist-tree-16`", mnist, None, 45),
        ("`certify --nats 1`, `chow-liu-16`", _MODELS / "chow-liu-16.safetensors", None, 2),
        ("`certify --nats 1`, `nltcs.psdd`", zoo / "nltcs.psdd", None, 1),
        ("`certify --nats 1`, `msweb.psdd`", zoo / "msweb.psdd", None, 0.1),
    ):
        if not path.exists():
            yield Row(job, f"each under {_SECONDS} s", "needs CACSYM_ZOO", None)
            continue
        command = ("rank", path, "--rows", rows) if rows else ("certify", path)
        yield _information(prove(setting, *command, "--nats", 1, seconds=_SECONDS), job, least)

    path, proofs = setting.scratch / "chain.json", []
    for inputs in 20, 100, 400:
        run = workload(inputs, path, module="hidden_chain")
        proofs.append(prove(setting, "rank", path, "--rows", "even", "--nats", 1, seconds=_SECONDS))
        if run.output.strip():
            job, truth = "`rank --nats 1`, a hidden Markov chain of 2^20 states", float(run.output)
            yield _information(proofs[-1], job, 0.99 * truth, truth)
    yield linear("The same at 400 inputs, against 100", proofs[1], proofs[2], 4)


def total_variation(setting: Setting) -> Iterator[Row]:
    for twin, low, high in ("masked", 0.65, 0.67), ("bfloat16", 0.0, 0.018):
        files = (_MODELS / f"chow-liu-16{suffix}.safetensors" for suffix in ("", f"-{twin}"))
        proof = prove(setting, "distance", *files, "--norm", "tv", seconds=_SECONDS)
        row = proof.row(f"`distance --norm tv`, `chow-liu-16` and its {twin} twin", _SECONDS)
        least, most = (
            float(Powers.parse(proof.claim.get(f"distance_at_{end}", "1")))
            for end in ("least", "most")
        )
        target = f"{row.target}, within {low:g} to {high:g}"
        met = row.met and low <= least <= most <= high
        yield Row(row.job, target, f"{row.measured}; {least:.4g} to {most:.4g}", met)
