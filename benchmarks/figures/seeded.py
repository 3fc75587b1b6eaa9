"""Large architectures, and seeded random weights."""

from collections.abc import Iterator

from benchmarks import measure
from benchmarks.figures.bench import MODELS, TIMEOUT, Bench, Row, cli

_REALISTIC = "--inputs", 65536, "--width", 100


def _width(bench: Bench, job: str, *arguments: object) -> Row:
    proof = bench.prove("certify", *arguments)
    return proof.row(job, proof.bounds("width"))


def _rank(bench: Bench, job: str, *arguments: object) -> Row:
    proof = bench.prove("rank", *arguments, "--rows", "even")
    return proof.row(job, proof.bounds("rank"))


def architectures(bench: Bench) -> Iterator[Row]:
    yield _width(bench, "2^64 inputs, width 100", "--inputs", "2^64", "--width", 100)
    job = "65,536 inputs, width 100, against depth 9"
    yield _width(bench, job, *_REALISTIC, "--against-depth", 9)
    yield _width(bench, "The same against a chain", *_REALISTIC, "--against", "chain")
    yield _width(bench, "`1,16,16,4,2`, where the AFP has 16", "1,16,16,4,2")
    tree = bench.write("tree.json", "quad_tree", 64)
    yield _rank(bench, "`rank` of a 64×64 quad tree, width 64", tree, "--width", 64)
    chain = bench.write("chain.json", "chain", 65536, 2, 2)
    yield _width(bench, "A chain of 65,536 inputs, width 2", chain)
    yield _width(bench, "`boltzmann:784,500`", "boltzmann:784,500")


def given_weights(bench: Bench) -> Iterator[Row]:
    model = bench.write("mnist.safetensors", "mnist_quad_tree", 64)
    yield _width(bench, "cirkit's MNIST quad tree, 19 million weights", model)
    proof = bench.prove("distance", model, bench.write("cut.safetensors", "rounded", model))
    yield proof.row("Its `distance` from its bfloat16 twin", proof.bounds("distance"))
    for inputs, width, signed in (2, 1600, False), (8192, 16, False), (1024, 16, True):
        model = bench.write(
            f"{inputs}x{width}.safetensors", "weighted", inputs, width, width, signed
        )
        job = f"{'Signed' if signed else 'Positive'}, {inputs:,} inputs, width {width:,}"
        yield _width(bench, job, model)
    model = bench.write("model.safetensors", "weighted", 1024, 8, 8, True)
    yield _width(bench, "Signed, 1,024 inputs, width 8, within 50%", model, "--epsilon", "1/2")
    for inputs, width, size, signed in (
        (200, 32, 4, False),
        (2000, 32, 4, False),
        (65536, 2, 2, True),
    ):
        chain = bench.write("chain.safetensors", "chain", inputs, width, size, signed)
        job = f"`rank` of a {'signed' if signed else 'positive'} chain of {inputs:,}, width {width}"
        yield _rank(bench, job, chain)
    deep, shallow = bench.write("deep.json", "nearly_flat", 784, 8, 4), bench.scratch / "flat.json"
    made = cli("flatten", deep, "--epsilon", "1/200", "-o", shallow)
    proof = bench.prove("distance", deep, shallow)._replace(made=made)
    yield proof.row("`flatten` within 0.5%, 784 inputs, width 8", proof.bounds("distance"))
    product = "abc->abc", "--weights", MODELS / "matrix-product-2x2.npz"
    yield _width(bench, "The product of 2×2 matrices, unaided", *product)
    proof = bench.prove("pieces", bench.write("sawtooth.json", "sawtooth", 16))
    yield proof.row("`pieces` of a sawtooth of 16 layers", str(proof.claim.get("pieces")))
    proof = bench.prove("approximate", "sin(2*pi*x)", "--epsilon", "1e-4")
    yield proof.row("`approximate` of `sin(2*pi*x)` to 1e-4", f"{proof.claim.get('units')} units")


def surveys(bench: Bench) -> Iterator[Row]:
    for job, survey, count in (
        ("Partitions of the eight-input models", "partitions", 5000),
        ("Random binary trees of up to 12 inputs", "random_trees", 2000),
        ("Random networks of up to 8 tensors, against brute force", "tensor_networks", 1000),
        (
            "The CP rank of a sum of r integer products, with r at most every size",
            "planted_sums",
            100,
        ),
    ):
        run = measure.call(f"surveys.{survey}", count, timeout=TIMEOUT)
        yield job, run.failure or "{:,} of {:,}".format(*map(int, run.output.split()))
