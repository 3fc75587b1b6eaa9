"""The CP-rank past matricizations, from both sides."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import cacsym
from benchmarks.targets.rows import Row, Setting, prove

_MODELS = Path("tests/data/models")
_CASES = 100


def cp_rank(setting: Setting) -> Iterator[Row]:
    def between(job: str, least: int, most: int, *arguments: object) -> Row:
        proof = prove(setting, "certify", *arguments, seconds=10)
        return proof.row(job, 10, width_at_least=str(least), width_at_most=str(most))

    def array(name: str) -> tuple[object, ...]:
        return "abc->abc", "--weights", _MODELS / f"{name}.npz"

    random, path = np.random.default_rng(0), setting.scratch / "matrix.npz"
    np.savez(path, random.integers(-9, 10, (200, 50)) @ random.integers(-9, 10, (50, 200)))
    yield between("A 200×200 matrix of rank 50", 50, 50, "ab->ab", "--weights", path)
    yield between("`rank-2.npz`", 2, 2, *array("rank-2"))
    yield between("The GHZ state on 20 sites", 2, 2, _MODELS / "ghz.json")
    yield between("The W state", 2, 3, *array("w-state"))
    product, strassen = array("matrix-product-2x2"), _MODELS / "strassen.npz"
    job = "The product of 2×2 matrices"
    yield between(f"{job}, with Strassen's factors", 6, 7, *product, "--decomposition", strassen)
    yield between(f"{job}, unaided", 6, 7, *product)
    for size, goal in (3, "5"), (4, "7"):
        proof = prove(setting, "certify", "abc->abc", "--input-size", size, seconds=10)
        yield proof.at_least(f"Generic {size}×{size}×{size}", 10, width_at_least=goal)
    for rs, goal in ("1,16,16,4,2", "29"), ("1,16,16,4", "20"):
        proof = prove(setting, "certify", rs, seconds=10)
        yield proof.at_least(f"`{rs}`, where the AFP's bound is 16", 10, width_at_least=goal)
    exact = sum(map(_is_exact, range(_CASES)))
    job = "Sums of r products of integers from -3 to 3, with r at most every size"
    yield Row(job, f"exact on 99 of {_CASES} seeded cases", f"exact on {exact}", exact >= 99)


def _is_exact(seed: int) -> bool:
    """A few of these sums need fewer terms than they were made of."""
    random = np.random.default_rng(seed)
    terms, letters = int(random.integers(2, 6)), "abcd"[: random.integers(3, 5)]
    factors = [random.integers(-3, 4, (terms + random.integers(3), terms)) for _ in letters]
    array = np.einsum(",".join(f"{letter}z" for letter in letters) + f"->{letters}", *factors)
    claim = cacsym.certify(cacsym.load_network(f"{letters}->{letters}", weights=[array])).claim
    return bool(claim.exact and claim.width_at_most <= terms)
