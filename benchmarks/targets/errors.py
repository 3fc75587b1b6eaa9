"""Claims within an error: of circuits, and of networks with activations."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure
from benchmarks.targets.rows import (
    Headline,
    Row,
    Setting,
    linear,
    prove,
    timed,
    workload,
)


def within_an_error(setting: Setting) -> Iterator[Row]:
    """CACSYM_ZOO names a copy of UCLA-StarAI/Circuit-Model-Zoo's folder of PSDDs."""
    from benchmarks.spectrum import CASES, EPSILON, HEADLINE, MOST_ENTRIES

    data, zoo = measure.ROOT / "tests" / "data", os.environ.get("CACSYM_ZOO")
    pixels, nltcs = data / "models/trained-4x4.json", Path(zoo or "", "nltcs.psdd")
    for path, epsilon, rank in (pixels, "1/100", 5), (pixels, "1/1000", 12), (nltcs, "1/100", 17):
        job = f"The rank within {epsilon} of {path.name}, even rows"
        if path.exists():
            proof = prove(setting, "rank", path, "--rows", "even", "--epsilon", epsilon, seconds=30)
            yield proof.row(job, 30, rank_at_least=str(rank), rank_at_most=str(rank))
        else:
            yield Row(job, f"each under 30 s, giving {rank}", "needs CACSYM_ZOO", None)
    digits = data / "models/cirkit-digits-8x8.network.safetensors", "--rows", "checkerboard:8"
    proof = prove(setting, "rank", *digits, "--epsilon", "1/100", seconds=30)
    yield proof.at_least("The rank within 1/100 of cirkit-digits-8x8", 30, rank_at_least="100")

    path = setting.scratch / "spectrum.json"
    for number, case in enumerate(CASES):
        measure.python("benchmarks.spectrum", number, path, timeout=3600)
        proof = prove(setting, "rank", path, "--rows", "even", "--epsilon", EPSILON, seconds=60)
        least, most = (proof.claim.get(f"rank_at_{end}", "0") for end in ("least", "most"))
        numpy, agrees, headline = "the tensor does not fit in memory", True, None
        if case.input_size**case.inputs <= MOST_ENTRIES:
            dense = measure.python("benchmarks.spectrum", number, timeout=60)
            numpy = dense.failure or f"{dense}; {dense.output.strip()}"
            agrees = bool(dense.failure) or least == most == dense.output.strip()
            if case == HEADLINE:
                side = case.input_size ** (case.inputs // 2)
                job = f"The least rank within {EPSILON:.0%} of a circuit's {side:,}×{side:,} matrix"
                peer = f"NumPy's SVD, which proves nothing: {dense.time}"
                headline = Headline(job, proof.times, peer)
        row = proof.row(f"The rank within {EPSILON}, beside NumPy's SVD: {case}", 60)
        measured = f"{row.measured}; from {least} to {most}. NumPy: {numpy}"
        target = f"{row.target}, agreeing with NumPy"
        yield Row(row.job, target, measured, row.met and agrees, headline)
    proof = prove(setting, "certify", path, "--epsilon", "1/2", seconds=60)
    yield proof.at_least(f"The width within 1/2: {CASES[-1]}", 60, width_at_least="2^600")


def distances(setting: Setting) -> Iterator[Row]:
    trained = Path("tests/data/weights/trained-quad-tree-2x4.json")
    for epsilon, least, most in ("1/10", 16, 18), ("1/100", 27, 48):
        proof = prove(setting, "certify", trained, "--epsilon", epsilon, seconds=30)
        row = proof.row(f"`certify --epsilon {epsilon}`, `{trained.name}`", 30)
        low, high = (int(proof.claim.get(f"width_at_{end}", 0)) for end in ("least", "most"))
        target, measured = f"from {least} to at most {most}", f"{row.measured}; {low} to {high}"
        yield Row(row.job, target, measured, row.met and least <= low <= high <= most)
    deep, shallow = setting.scratch / "deep.json", setting.scratch / "shallow.json"
    proofs = []
    for inputs in 196, 784:
        measure.python("benchmarks.distances", inputs, deep, timeout=600)
        job = f"`flatten --epsilon 1/200`, {inputs} inputs of width 8"
        yield timed(job, 60, "flatten", deep, "--epsilon", "1/200", "-o", shallow)
        proofs.append(prove(setting, "distance", deep, shallow, seconds=60))
    yield linear("`distance` between those, at 784 inputs against 196", proofs[0], proofs[1], 4)


def feed_forward(setting: Setting) -> Iterator[Row]:
    functions = ["sin(2*pi*x)", "abs(x - 1/2)", "sqrt(x)", "x*y", "exp(-x^2 - y^2)"]
    for function, epsilon in zip(functions, ["1e-4", *4 * ["1e-2"]], strict=True):
        proof = prove(setting, "approximate", function, "--epsilon", epsilon, seconds=30)
        row = proof.row(f"`approximate`, `{function}` to {epsilon}", 30)
        units = int(proof.claim.get("units", 0))
        if function == functions[0]:
            row = row._replace(
                target=f"{row.target}, at most 64 units", met=row.met and units <= 64
            )
        yield row._replace(measured=f"{row.measured}; {units} units")
    path = setting.scratch / "sawtooth.json"
    workload("sawtooth", path, 16)
    proof = prove(setting, "pieces", path, seconds=30)
    yield proof.row("`pieces`, the sawtooth of 16 layers", 30, pieces="65536")
    for function, norm in ("step(x - 1/3)", "L2"), ("sin(2*pi*x)", "C1"):
        proof = prove(
            setting, "approximate", function, "--norm", norm, "--epsilon=1e-2", seconds=30
        )
        yield proof.row(f"`approximate`, `{function}` to 1e-2 in {norm}", 30)
    for model in sorted(Path("tests/data/models").glob("*.onnx")):
        target = json.loads(model.with_suffix(".answers.json").read_text())["target"]
        proof = prove(setting, "approximate", target, "--network", model, seconds=30)
        yield proof.row(f"`approximate --network`, the error of `{model.name}` to 1%", 30)
    job = "`pieces`, a diagonal of the input box of ACAS Xu"
    if not (network := os.environ.get("CACSYM_ACAS")):
        yield Row(job, "each under 10 s", "CACSYM_ACAS is not set", None)
        return
    diagonal = "--from=-0.328422877,-0.5,-0.5,-0.5,-0.5", "--to=0.679857769,0.5,0.5,0.5,0.5"
    proof = prove(setting, "pieces", Path(network), *diagonal, seconds=10)
    row = proof.row(job, 10)
    yield row._replace(measured=f"{row.measured}; {proof.claim.get('pieces')} pieces")
