"""The paper's theorem and its polynomial, for almost all weights."""

import shutil
from collections.abc import Iterator

from benchmarks.comparison import SYMPY, in_process, require_agreement
from benchmarks.targets.rows import Headline, Row, Setting, against, cli, faster, prove, timed

_REALISTIC = ("--inputs", 65536, "--width", 100)
_EXPANSIONS = (
    *("1,6,6", "1,8,2,2", "1,2,3,3 shared", "1,2,3,2", "1,3,3,2", "1,8,5"),
    *("1,3,4,2 shared", "1,14,4"),  # in the last, both sides expand by minors
)


def start_up(setting: Setting) -> Iterator[Row]:
    yield timed("`cacsym --help`", 0.3, "--help", repeats=5)
    path = setting.scratch / "small.json"
    cli("certify", "2,3,2,2", "-o", path, seconds=1)
    yield timed("`verify`, Figure 2", 0.3, "verify", path, repeats=5)


def capacity(setting: Setting) -> Iterator[Row]:
    dense, ours = (
        in_process("prove", tool, "1,6,6,6,6", 30) for tool in ("python-flint", "cacsym")
    )
    proof = prove(setting, "certify", *_REALISTIC, seconds=1)
    row = proof.row("`certify`, 65,536 inputs of width 100", 1, 200, width_at_least="100^32768")
    job = "The paper's theorem, for 65,536 inputs of width 100"
    peer = f"FLINT's dense determinant: {dense.time} for 8 inputs of width 6"
    yield row._replace(headline=Headline(job, proof.times, peer))
    yield Row("Its file", "under 100 kB", f"{proof.size / 1000:.1f} kB", 0 < proof.size < 100_000)
    proof = prove(setting, "certify", "--inputs", "2^64", "--width", 100, seconds=10)
    row = proof.row("`certify`, 2^64 inputs of width 100", float("inf"))
    yield row._replace(target="works")
    yield faster("Proving p nonzero for `1,6,6,6,6`, against the dense determinant", ours, dense)


def depths(setting: Setting) -> Iterator[Row]:
    for sharing in ((), ("--shared",)):
        command = "certify", *_REALISTIC, *sharing, "--against-depth"
        proofs = {D: prove(setting, *command, D, seconds=2) for D in range(1, 16)}
        D = max(proofs, key=lambda D: (bool(proofs[D].verified.failure), proofs[D].seconds))
        kind = "shared" if sharing else "unshared"
        yield proofs[D].row(
            f"65,536 inputs of width 100, {kind}, against any depth (worst: {D})", 2
        )


def polynomial(setting: Setting) -> Iterator[Row]:
    yield timed("`polynomial 1,2,2,2,2,2`, all 256 upper factors", 2, "polynomial", "1,2,2,2,2,2")
    yield timed("`polynomial`, 65,536 inputs of width 100", 1, "polynomial", *_REALISTIC)
    ours, *sympy = (
        in_process("derive", tool, "2,3,2,2", setting.timeout)
        for tool in ("cacsym --expand", *SYMPY)
    )
    best = min(sympy, key=lambda run: run.seconds)
    peer = f"SymPy: {best.time}"
    if shutil.which("Singular"):
        peer += f". Singular: {in_process('derive', 'Singular', '2,3,2,2', setting.timeout).time}"
    job = "Expanding the determinant p(w) for the paper's Figure 2, in process"
    headline = Headline(job, ours.time, peer)
    yield faster("Expanding Figure 2, against SymPy", ours, best)._replace(headline=headline)
    for case in _EXPANSIONS:
        ours, theirs = (
            in_process("derive", tool, case, setting.timeout)
            for tool in ("cacsym --expand", "python-flint")
        )
        require_agreement(case, ours, theirs)
        job = f"Expanding `{case}`" + (f", {int(ours.output):,} terms" if not ours.failure else "")
        met = not ours.failure and (ours.seconds <= theirs.seconds or theirs.seconds <= 0.1)
        target = "no slower than python-flint, if that takes over 0.1 s"
        yield Row(job, target, against(ours, theirs), met)
