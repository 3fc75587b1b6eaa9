"""Network files of any shape, and what they compute, written without cacsym."""

from fractions import Fraction
from math import prod

from hypothesis import strategies as st

from cacsym import load_network

ENTRIES = st.sampled_from([1, -1, 2, 0, 0, 3, "1/2", "-2/3", "0.1", 7])


@st.composite
def documents(draw, most_inputs=5, entries=ENTRIES):
    """Trees with weights: nested pools, convolutions in a row, bare inputs, permuted variables."""
    inputs = draw(st.integers(1, most_inputs))
    unused = list(draw(st.permutations(range(inputs))))

    def node(leaves, size, convs=2):
        if convs and draw(st.integers(0, convs)):
            columns = draw(st.integers(1, 4))
            matrix = [[draw(entries) for _ in range(columns)] for _ in range(size)]
            return {"conv": matrix, "of": node(leaves, columns, convs - 1)}
        if leaves == 1:
            return {"input": size, "variable": unused.pop()}
        cuts = [0, *sorted(draw(st.sets(st.integers(1, leaves - 1), min_size=1))), leaves]
        return {"pool": [node(cuts[i + 1] - cuts[i], size) for i in range(len(cuts) - 1)]}

    return node(inputs, draw(st.integers(1, 3)))


def sizes(document):
    """The size of each variable's input."""
    if "input" in document:
        return {document["variable"]: document["input"]}
    children = document.get("pool") or [document["of"]]
    return dict(sorted(item for child in children for item in sizes(child).items()))


def outputs(document, vectors):
    if "input" in document:
        return [Fraction(x) for x in vectors[document["variable"]]]
    if "pool" in document:
        children = [outputs(child, vectors) for child in document["pool"]]
        return [prod(channel) for channel in zip(*children, strict=True)]
    below = outputs(document["of"], vectors)
    return [
        sum(Fraction(a) * x for a, x in zip(row, below, strict=True)) for row in document["conv"]
    ]


def chain_text(variables, leaf="[2, 2]", inner="[2, 2]", last='{"input": 2}'):
    link = f'{{"conv": {inner}, "of": {{"pool": [{{"conv": {leaf}, "of": {{"input": 2}}}}, '
    return link * (variables - 1) + f'{{"conv": {leaf}, "of": {last}}}' + "]}}" * (variables - 1)


def flat(network):
    return [x for matrix in network.weights for row in matrix for x in row]


def read_weights(weights, rs="1,2,2", **options):
    return flat(load_network(rs, weights=weights, **options))
