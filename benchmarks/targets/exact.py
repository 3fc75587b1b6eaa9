"""Exact ranks and widths of other trees, of tensor networks, and at given weights."""

import json
import random
from collections.abc import Iterator

from benchmarks import measure
from benchmarks.measure import duration
from benchmarks.targets.rows import (
    Headline,
    Proof,
    Row,
    Setting,
    cli,
    linear,
    prove,
    workload,
)
from cacsym.powers import Powers


def ranks(setting: Setting) -> Iterator[Row]:
    slowest = {}
    for side in (32, 64):
        path = setting.scratch / f"quad-tree-{side}.json"
        workload("quad_tree", path, side)
        scattered = sorted(random.Random(0).sample(range(side**2), side**2 // 2))
        proofs = [
            prove(
                setting, "rank", path, "--width", 64, "--rows", rows, seconds=10 * (side // 32) ** 2
            )
            for rows in ("even", "first-half", ",".join(map(str, scattered)))
        ]
        slowest[side] = max(proofs, key=lambda proof: (bool(proof.verified.failure), proof.seconds))
    yield slowest[32].row("`rank`, 32×32 quad tree of width 64, worst of three partitions", 10)
    yield linear("The same at 64×64", slowest[32], slowest[64], 4)


def chains(setting: Setting) -> Iterator[Row]:
    path, weights = setting.scratch / "chain.json", setting.scratch / "weights.npy"
    workload("chain", path, 65536)
    proof = prove(setting, "certify", path, seconds=60)
    yield proof.row("`certify`, a chain of 65,536 inputs of width 2", 60)
    workload("weights", weights, "signed", path)
    proof = prove(setting, "rank", path, "--rows", "even", "--weights", weights, seconds=60)
    yield proof.at_least("`rank`, that chain with signed weights", 60, rank_at_least="1024")


def rivals(setting: Setting) -> Iterator[Row]:
    for inputs, width, needed in (64, 4, "64"), (65536, 100, "100^8"):
        options = "--inputs", inputs, "--width", width, "--against", "chain"
        job = f"`certify --against chain`, the paper's model of {inputs:,} inputs and width {width}"
        proof = prove(setting, "certify", *options, seconds=10)
        yield proof.row(job, 10, width_at_least=needed, width_at_most=needed)


def exactness(setting: Setting) -> Iterator[Row]:
    surveys = [
        ("partitions of the eight-input models", 100, "partitions", setting.partitions),
        ("random binary trees", 99, "random_trees", setting.trees),
    ]
    for job, percent, *arguments in surveys:
        run = workload(*arguments)
        exact, tried = map(int, run.output.split())
        if arguments[0] == "partitions" and setting.partitions != "all":
            job += ", a seeded sample of the 158,750"
        measured = f"{exact:,} of {tried:,} ({exact / tried:.2%}), in {duration(run.seconds)}"
        yield Row(f"`rank`, {job}", f"{percent}% exact", measured, 100 * exact >= percent * tried)


def given_weights(setting: Setting) -> Iterator[Row]:
    def certify(signs: str, source: object, *width: int, seconds: float) -> Proof:
        path = setting.scratch / "weights.npy"
        workload("weights", path, signs, source, *width)
        options = ("--width", *width) if width else ()
        return prove(setting, "certify", source, *options, "--weights", path, seconds=seconds)

    proof = certify("positive", "1" + ",16" * 11, seconds=30)
    yield proof.row("Positive weights, 1,024 inputs of width 16", 30, 1000, width_at_least="16^512")
    larger = certify("positive", "1" + ",16" * 14, seconds=240)
    yield linear("The same on 8,192 inputs", proof, larger, 8)
    workload("mnist_quad_tree", model := setting.scratch / "mnist.safetensors")
    proof = prove(setting, "certify", model, seconds=20)
    job, hashing = "cirkit's MNIST quad tree, 19 million weights", workload("digest", model)
    headline = Headline(
        f"The exact shallow width of {job}",
        proof.times,
        f"Only reading and hashing the file: {duration(float(hashing.output))}",
    )
    yield proof.row(job, 20, 1000, width_at_least="64^392")._replace(headline=headline)
    proof = certify("positive", "1,1600,1600", seconds=30)
    yield proof.row("Positive weights, `1,1600,1600`", 30, 1000, width_at_least="1600")
    proof = certify("signed", "1" + ",2" * 6, seconds=10)
    yield proof.row("Signed weights, 32 inputs of width 2", 10, width_at_least="65536")
    tree = setting.scratch / "quad-tree-8.json"
    workload("quad_tree", tree, 8)
    others = {
        "1,024 inputs of width 16": certify("signed", "1" + ",16" * 11, seconds=60),
        "8×8 quad tree of width 8": certify("signed", tree, 8, seconds=60),
        "`1,3,3,3,3,3,2`": certify("signed", "1,3,3,3,3,3,2", seconds=60),
    }
    for name, proof in others.items():
        yield proof.at_least(f"Signed weights, {name}", 60, width_at_least="1024")
    workload("dense_minor", setting.certificate, "1,3,3,3,3,3,2", setting.scratch / "weights.npy")
    minor = json.loads(setting.certificate.read_text())
    dense = "centre" in minor["evidence"]["lower"] and minor["claim"]["width_at_least"] == "1024"
    verified = cli("verify", setting.certificate, seconds=15)
    met = dense and not verified.failure and verified.seconds < 15
    measured = str(verified) if dense else "the proof has no such minor"
    yield Row("`verify`, a dense minor of that network", "size 1,024 under 15 s", measured, met)


def tensor_ranks(setting: Setting) -> Iterator[Row]:
    path, slowest = setting.scratch / "tensors.json", {}
    for side in (32, 64):
        workload("peps", path, side, module="tensor_networks")
        scattered = ",".join(map(str, random.Random(0).sample(range(side**2), side**2 // 2)))
        proofs = [
            prove(setting, "rank", path, "--rows", rows, seconds=10 * (side // 32) ** 2)
            for rows in ("even", "first-half", f"checkerboard:{side}", scattered)
        ]
        slowest[side] = max(proofs, key=lambda proof: (not proof.claim.get("exact"), proof.seconds))
    row = slowest[32].row("`rank`, 32×32 PEPS, worst of four partitions", 10)
    exact = all(proof.claim.get("exact") for proof in slowest.values())
    dense = measure.python("benchmarks.tensor_networks", "dense_peps", 5, timeout=60)
    peer = f"NumPy's contraction and FLINT's rank: {dense.time} for 5×5"
    headline = Headline("The exact rank of a 32×32 grid of tensors (PEPS)", slowest[32].times, peer)
    yield row._replace(target=f"{row.target}, exact", met=row.met and exact, headline=headline)
    yield linear("The same at 64×64", slowest[32], slowest[64], 4)

    words = workload("survey", 1000, module="tensor_networks").output.split()
    (equal, met, minors), (proving, verifying) = map(int, words[:3]), map(float, words[3:])
    measured = (
        f"{equal:,} do; {met:,} meet the cut, and {minors:,} need a minor; "
        f"in all, prove {duration(proving)}, verify {duration(verifying)}"
    )
    job = "`rank`, 1,000 seeded networks of up to 8 tensors"
    yield Row(job, "all reach the brute-force rank", measured, equal == 1000)
    for count, least in ((6, 6), (8, 12), (10, 24)):
        workload("ring", path, count, module="tensor_networks")
        proof = prove(setting, "rank", path, "--rows", "even", seconds=10)
        bounds = {"rank_at_least": str(least), "rank_at_most": str(2 ** (count // 2))}
        yield proof.row(f"`rank`, a shared ring of {count}", 10, 0, **bounds)

    train = "iaj,jbk,kcl,ldm,men,nfo,ogp,phq->abcdefgh"
    weights = measure.ROOT / "tests" / "data" / "models" / "tensorly-tt.npz"
    proof = prove(setting, "rank", train, "--weights", weights, "--rows", "even", seconds=10)
    yield proof.row("`rank`, a fitted train", 10, rank_at_least="36", rank_at_most="36")
    proof = prove(setting, "certify", "boltzmann:256,100", seconds=30)
    job = "`certify`, a restricted Boltzmann machine with 256 and 100 units"
    yield proof.row(job, 30, width_at_least="2^100", width_at_most="2^100")
    small, large = (prove(setting, "certify", f"boltzmann:784,{n}", seconds=60) for n in (50, 500))
    yield linear("The same with 784 and 500 units, against 784 and 50", small, large, 10)


def purity(setting: Setting) -> Iterator[Row]:
    from benchmarks.purity import CASES

    path = setting.scratch / "purity.json"
    for number, case in enumerate(CASES):
        measure.python("benchmarks.purity", number, path, timeout=3600)
        proof = prove(setting, "rank", path, "--rows", case.rows, seconds=60)
        row = proof.row(f"The purity bound: {case}", 60, 2000)
        bounds = (proof.claim.get(key, "1") for key in ("rank_at_least", "rank_at_most"))
        least, cut = (Powers.parse(bound).log2() for bound in bounds)
        target = f"{row.target}, reaching 70% of the cut's logarithm"
        measured = f"{row.measured}; 2^{least:.1f} of 2^{cut:.1f}"
        yield Row(row.job, target, measured, row.met and least >= 0.7 * cut)
