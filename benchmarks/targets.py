"""Each speed, memory and coverage target of the project, measured as a user would meet it."""

import json
import math
import os
import random
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from benchmarks import measure
from benchmarks.comparison import SYMPY, in_process, require_agreement
from benchmarks.measure import Run, duration

_REALISTIC = ("--inputs", 65536, "--width", 100)
_EXPANSIONS = (
    *("1,6,6", "1,8,2,2", "1,2,3,3 shared", "1,2,3,2", "1,3,3,2", "1,8,5"),
    *("1,3,4,2 shared", "1,14,4"),  # in the last, both sides expand by minors
)
_GRACE = 3  #: a command may take this many times its target, so that a miss has a figure
_LINEAR = 1.5  #: how much the cost of one input or weight may grow


class Row(NamedTuple):
    job: str
    target: str
    measured: str
    met: bool | None  #: None if it could not be measured here


@dataclass(frozen=True)
class Setting:
    scratch: Path
    timeout: float
    partitions: str
    trees: int
    #: For each certificate that the formal checker covers: its name, `verify`, `verify --formal`.
    formal: list[tuple[str, Run, Run]] = field(default_factory=list)

    @property
    def certificate(self) -> Path:
        """Where the latest proof lies."""
        return self.scratch / "certificate.json"


class Proof(NamedTuple):
    """A command that wrote a certificate, and `verify` on that file."""

    made: Run
    verified: Run
    claim: dict[str, Any]
    size: int

    @property
    def seconds(self) -> float:
        return max(self.made.seconds, self.verified.seconds)

    def row(self, job: str, seconds: float, megabytes: float = 0, **expected: str) -> Row:
        """Both steps within the target, and the claim as expected."""
        target = f"each under {seconds:g} s" + (f" and {megabytes:,g} MB" if megabytes else "")
        runs = self.made, self.verified
        met = not any(run.failure for run in runs) and self.seconds < seconds
        met &= not megabytes or all(run.megabytes < megabytes for run in runs)
        measured = f"prove {self.made}; verify {self.verified}"
        for key, value in expected.items():
            found = self.claim.get(key)
            target, measured = f"{target}, giving {value}", f"{measured}; {found}"
            met &= found == value
        return Row(job, target, measured, met)


def cli(*arguments: object, seconds: float) -> Run:
    return measure.python("cacsym", *arguments, timeout=max(10, _GRACE * seconds))


def timed(job: str, seconds: float, *arguments: object, repeats: int = 1) -> Row:
    runs = [cli(*arguments, seconds=seconds) for _ in range(repeats)]
    middle = median_low(run.seconds for run in runs)
    run = next(run for run in runs if run.failure or run.seconds == middle)
    return Row(job, f"under {seconds:g} s", str(run), not run.failure and run.seconds < seconds)


def prove(setting: Setting, *arguments: object, seconds: float) -> Proof:
    path = setting.certificate
    path.unlink(missing_ok=True)
    made = cli(*arguments, "-o", path, seconds=seconds)
    if made.failure:
        return Proof(made, Run(0, 0, "", "not run"), {}, 0)
    verified = cli("verify", path, seconds=seconds)
    name = " ".join(Path(word).name if isinstance(word, Path) else str(word) for word in arguments)
    _verify_formally(setting, name[:70], path, verified)
    with path.open() as file:  # given weights come last, and would swell this process
        head = file.read(2**20)
    claim = json.loads(head.partition(',\n  "lemmas"')[0] + "}")["claim"]
    return Proof(made, verified, claim, path.stat().st_size)


@cache
def _has_formal_checker() -> bool:
    """Builds it, so that no measurement includes the build."""
    example = "verify", "--formal", "certificates/two-inputs.json"
    return bool(shutil.which("lake")) and not cli(*example, seconds=600).failure


def _verify_formally(setting: Setting, name: str, path: Path, verified: Run) -> None:
    if _has_formal_checker() and not verified.failure:
        run = cli("verify", "--formal", "--allow-uncovered", path, seconds=10 * verified.seconds)
        if ": formal: not-covered: " not in run.output:
            setting.formal.append((name, verified, run))


def workload(*arguments: object, module: str = "workloads") -> Run:
    run = measure.python(f"benchmarks.{module}", *arguments, timeout=3600)
    if run.failure:
        raise SystemExit(f"the workload {arguments[0]} failed: {run.failure}")
    return run


def start_up(setting: Setting) -> Iterator[Row]:
    yield timed("`cacsym --help`", 0.3, "--help", repeats=5)
    path = setting.scratch / "small.json"
    cli("certify", "2,3,2,2", "-o", path, seconds=1)
    yield timed("`verify`, Figure 2", 0.3, "verify", path, repeats=5)


def capacity(setting: Setting) -> Iterator[Row]:
    proof = prove(setting, "certify", *_REALISTIC, seconds=1)
    yield proof.row("`certify`, 65,536 inputs of width 100", 1, 200, width_at_least="100^32768")
    yield Row("Its file", "under 100 kB", f"{proof.size / 1000:.1f} kB", 0 < proof.size < 100_000)
    proof = prove(setting, "certify", "--inputs", "2^64", "--width", 100, seconds=10)
    row = proof.row("`certify`, 2^64 inputs of width 100", float("inf"))
    yield row._replace(target="works")
    dense, ours = (
        in_process("prove", tool, "1,6,6,6,6", 30) for tool in ("python-flint", "cacsym")
    )
    yield _faster("Proving p nonzero for `1,6,6,6,6`, against the dense determinant", ours, dense)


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
    yield _faster("Expanding Figure 2, against SymPy", ours, min(sympy, key=lambda r: r.seconds))
    for case in _EXPANSIONS:
        ours, theirs = (
            in_process("derive", tool, case, setting.timeout)
            for tool in ("cacsym --expand", "python-flint")
        )
        require_agreement(case, ours, theirs)
        job = f"Expanding `{case}`" + (f", {int(ours.output):,} terms" if not ours.failure else "")
        met = not ours.failure and (ours.seconds <= theirs.seconds or theirs.seconds <= 0.1)
        target = "no slower than python-flint, if that takes over 0.1 s"
        yield Row(job, target, _against(ours, theirs), met)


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
    yield _linear("The same at 64×64", slowest[32], slowest[64], 4)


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
    yield _linear("The same on 8,192 inputs", proof, larger, 8)
    workload("mnist_quad_tree", model := setting.scratch / "mnist.safetensors")
    proof = prove(setting, "certify", model, seconds=20)
    yield proof.row(
        "cirkit's MNIST quad tree, 19 million weights", 20, 1000, width_at_least="64^392"
    )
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
        row = proof.row(f"Signed weights, {name}", 60)
        bound = proof.claim.get("width_at_least", "0")
        met = row.met and (not bound.isdigit() or int(bound) >= 1024)  # powers are above 10^12
        yield Row(row.job, f"{row.target}, giving 1,024 or more", f"{row.measured}; {bound}", met)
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
    yield row._replace(target=f"{row.target}, exact", met=row.met and exact)
    yield _linear("The same at 64×64", slowest[32], slowest[64], 4)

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


def purity(setting: Setting) -> Iterator[Row]:
    from benchmarks.purity import CASES
    from cacsym.powers import Powers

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


def within_an_error(setting: Setting) -> Iterator[Row]:
    """CACSYM_ZOO names a copy of UCLA-StarAI/Circuit-Model-Zoo's folder of PSDDs."""
    from benchmarks.spectrum import CASES, EPSILON, MOST_ENTRIES
    from cacsym.powers import Powers

    def at_least(job: str, proof: Proof, seconds: float, key: str, goal: str) -> Row:
        row, found = proof.row(job, seconds), proof.claim.get(key, "0")
        met = row.met and Powers.parse(found) >= Powers.parse(goal)
        return Row(job, f"{row.target}, giving at least {goal}", f"{row.measured}; {found}", met)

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
    yield at_least("The rank within 1/100 of cirkit-digits-8x8", proof, 30, "rank_at_least", "100")

    path = setting.scratch / "spectrum.json"
    for number, case in enumerate(CASES):
        measure.python("benchmarks.spectrum", number, path, timeout=3600)
        proof = prove(setting, "rank", path, "--rows", "even", "--epsilon", EPSILON, seconds=60)
        least, most = (proof.claim.get(f"rank_at_{end}", "0") for end in ("least", "most"))
        numpy, agrees = "the tensor does not fit in memory", True
        if case.input_size**case.inputs <= MOST_ENTRIES:
            dense = measure.python("benchmarks.spectrum", number, timeout=60)
            numpy = dense.failure or f"{dense}; {dense.output.strip()}"
            agrees = bool(dense.failure) or least == most == dense.output.strip()
        row = proof.row(f"The rank within {EPSILON}, beside NumPy's SVD: {case}", 60)
        measured = f"{row.measured}; from {least} to {most}. NumPy: {numpy}"
        yield Row(row.job, f"{row.target}, agreeing with NumPy", measured, row.met and agrees)
    proof = prove(setting, "certify", path, "--epsilon", "1/2", seconds=60)
    yield at_least(f"The width within 1/2: {CASES[-1]}", proof, 60, "width_at_least", "2^600")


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
    yield _linear("`distance` between those, at 784 inputs against 196", proofs[0], proofs[1], 4)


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


def sweep(setting: Setting) -> Iterator[Row]:
    manifest = setting.scratch / "sweep" / "parameters.toml"
    manifest.parent.mkdir()
    manifest.write_text((Path(__file__).parent / "sweep.toml").read_text())
    built = cli("build", manifest, "--jobs", 2, seconds=30)
    verified = cli("verify", manifest.parent, seconds=30)
    count = len(list(manifest.parent.rglob("*.json")))
    met = not (built.failure or verified.failure) and built.seconds + verified.seconds < 30
    measured = f"build {built}; verify {verified}; {count:,} files"
    target = "together under 30 s"
    yield Row("`build --jobs 2`, 1,000 small sets", target, measured, met and count >= 1000)


def crosscheck(setting: Setting) -> Iterator[Row]:
    folders = [Path(name) for name in os.environ.get("CACSYM_AFP", "").split(os.pathsep) if name]
    if not folders:
        yield Row("`crosscheck --afp`", "under 30 s", "CACSYM_AFP is not set", None)
    for folder in folders:
        command = "crosscheck", "certificates", "--afp", folder.resolve()
        yield timed(f"`crosscheck` of `certificates/` on {folder.name}", 30, *command)


def formal(setting: Setting) -> Iterator[Row]:
    """The stored certificates, and those that the groups before this one have made."""
    for path in sorted((measure.ROOT / "certificates").glob("*.json")):
        _verify_formally(setting, path.name, path, cli("verify", path, seconds=10))
    target = "at most 3 times `verify`, plus 0.2 s"
    if not setting.formal:
        yield Row("`verify --formal`", target, "Lean is not installed", None)
        return
    shares = {
        (name, plain, run): math.inf if run.failure else run.seconds / (3 * plain.seconds + 0.2)
        for name, plain, run in setting.formal
    }
    name, plain, run = max(shares, key=shares.__getitem__)
    within = sum(share <= 1 for share in shares.values())
    job = f"`verify --formal`, on each of {len(shares)} covered certificates"
    measured = f"{within} within it; worst `{name}`: {_against(run, plain)}"
    yield Row(job, target, measured, within == len(shares))


def _against(ours: Run, theirs: Run) -> str:
    return " against ".join(run.failure or duration(run.seconds) for run in (ours, theirs))


def _faster(job: str, ours: Run, theirs: Run) -> Row:
    ratio = theirs.seconds / ours.seconds
    measured = f"{_against(ours, theirs)}: {'over ' * bool(theirs.failure)}{ratio:,.0f} times"
    return Row(job, "1,000 times faster", measured, not ours.failure and ratio >= 1000)


def _linear(job: str, small: Proof, large: Proof, factor: int) -> Row:
    target = f"linear growth: {factor} times the size, at most {_LINEAR * factor:g} times the time"
    measured = f"prove {large.made}; verify {large.verified}"
    if small.verified.failure or large.verified.failure:
        return Row(job, target, measured, False)
    ratio = max(b.seconds / a.seconds for a, b in zip(small[:2], large[:2], strict=True))
    return Row(job, target, f"{measured}; {ratio:.1f} times", ratio <= _LINEAR * factor)


_GROUPS: list[Callable[[Setting], Iterator[Row]]] = [
    *(start_up, capacity, depths, polynomial, ranks, exactness, tensor_ranks),
    *(given_weights, purity, within_an_error, distances, feed_forward, sweep, crosscheck, formal),
]
GROUPS = {group.__name__.replace("_", "-"): group for group in _GROUPS}
