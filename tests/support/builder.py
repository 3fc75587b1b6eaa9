"""Certificates about circuits, written from docs/rules.md without the prover.

A tree is made of `row`, `column`, `conv` and `pool`, whose keywords are the notes of the steps.
"""

import hashlib
from fractions import Fraction
from typing import NamedTuple

from tests.support.forgery import envelope


class Tree(NamedTuple):
    width: int
    children: tuple
    notes: dict
    matrix: object = None  # a list of rows, or a witness's matrix as the file has it
    cut: str = "row"  # a convolution's side in the cut


def row(width, /, **notes):
    return Tree(width, (), {"side": "row", **notes})


def column(width, /, **notes):
    return Tree(width, (), {"side": "column", **notes})


def pool(left, right, **notes):
    return Tree(left.width, (left, right), notes)


def conv(matrix, child, cut="row", **notes):
    width = matrix["shape"][0] if isinstance(matrix, dict) else len(matrix)
    return Tree(width, (child,), notes, matrix, cut)


def named(name, rows, columns):
    return {"shape": [rows, columns], "name": f"{name}_matrix"}


def seeded(seed, rows, columns):
    return {"shape": [rows, columns], "seed": seed}


def pair(weights, **notes):
    """Channel c is the diagonal matrix of row c of the weights."""
    return conv(weights, pool(row(len(weights[0])), column(len(weights[0]))), **notes)


def _sparse(matrix):
    if isinstance(matrix, dict):
        return matrix
    distinct = [*dict.fromkeys(map(tuple, matrix))]
    return {
        "shape": [len(matrix), len(matrix[0])],
        "distinct": [[[j, x] for j, x in enumerate(entries) if x] for entries in distinct],
        "pick": [distinct.index(tuple(entries)) for entries in matrix],
    }


def _index(table, entry):
    if entry not in table:
        table.append(entry)
    return table.index(entry)


class Tables:
    """The tables that spell a tree. Equal rows are written once."""

    def __init__(self, tree, given, shared):
        self.given, self.shared = given, shared
        self.network, self.steps, self.cut, self.matrices, self.seen = [], [], [], [], {}
        self.inputs, self.convolutions = self._add(tree)[3:]

    def _add(self, tree):
        if id(tree) in self.seen and (self.shared or not self.given):
            return self.seen[id(tree)]
        notes, sides = dict(tree.notes), {"side": tree.notes.get("side", tree.cut)}
        if tree.matrix is not None and self.given and not self.shared:
            notes["matrix"] = len(self.matrices)
            self.matrices.append(tree.matrix)
        elif tree.matrix is not None:
            notes["matrix"] = _index(self.matrices, tree.matrix)
        below = [self._add(child) for child in tree.children]
        nodes, steps, cuts, inputs, convolutions = ([b[i] for b in below] for i in range(5))
        if len(below) == 2:
            node, sides = {"pool": nodes}, {}
        elif below:
            node = {"conv": [tree.width, tree.children[0].width], "of": nodes[0]}
        else:
            node = {"input": tree.width}
        node = _index(self.network, node)
        self.seen[id(tree)] = (
            node,
            _index(self.steps, {"node": node, **({"of": steps} if below else {}), **notes}),
            _index(self.cut, {"node": node, **({"of": cuts} if below else {}), **sides}),
            sum(inputs) or 1,
            sum(convolutions) + (len(below) == 1),
        )
        return self.seen[id(tree)]


def sides(tree):
    return [side for child in tree.children for side in sides(child)] or [tree.notes["side"]]


def digest(weights):
    lines = []
    for matrix in weights:
        forms = [f"{form} {matrix[form]}" for form in matrix.keys() - {"denominator", "rows"}]
        lines += [f"/{matrix['denominator']}", *(matrix.get("rows") or forms)]
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


class Draft:
    """What the three kinds have in common. Other keywords are fields of `evidence.lower`."""

    def __init__(self, tree, *, given=False, shared=False, y=0, partition=None, rs=None, **lower):
        self.tables = tables = Tables(tree, given, shared)
        self.rows = partition or ",".join(str(i) for i, s in enumerate(sides(tree)) if s == "row")
        shape = {"rs": rs, "inputs": str(tables.inputs)} if rs else {"network": tables.network}
        self.parameters = {**shape, "shared_weights": shared, "y": y}
        if "variables" in lower:
            self.parameters["variables"] = lower.pop("variables")
        self.claim = {"for": "given-weights" if given else "almost-all-weights"}
        self.evidence = {"lower": {"rule": "evaluation", **lower, "steps": tables.steps}}
        if given:
            self.evidence["weights"] = [
                {"denominator": "1", "rows": [" ".join(map(str, entries)) for entries in matrix]}
                for matrix in tables.matrices
            ]
            self.parameters["weights_sha256"] = digest(self.evidence["weights"])
        else:
            self.evidence["lower"]["matrices"] = [*map(_sparse, tables.matrices)]

    def against(self, depth):
        self.parameters["against_depth"], self.claim["rows"] = depth, self.rows

    def seal(self, kind):
        return envelope(kind, self.parameters, self.claim, self.evidence)


def rank(*arguments, **options):
    return rank_draft(*arguments, **options).seal("rank")


def rank_draft(tree, low, high=None, **options):
    """Without `high`, the evaluation is said to be lossless. With it, that is the cut's cost."""
    draft = Draft(tree, **options)
    most = low if high is None else high
    draft.parameters["rows"] = draft.rows
    draft.claim |= {"rank_at_least": str(low), "rank_at_most": str(most), "exact": low == most}
    if high is None:
        draft.evidence["upper"] = {"rule": "evaluation"}
    else:
        draft.evidence["upper"] = {"rule": "cut", "steps": draft.tables.cut}
    return draft


def _capacity(tree, low, most=None, upper="terms", depth=1, paper=None, **options):
    draft = Draft(tree, **options)
    draft.against(depth)
    draft.claim["width_at_least"] = str(low)
    if paper is not None:
        draft.claim["paper_width_at_least"] = str(paper)
    if most is not None:
        draft.claim |= {"width_at_most": str(most), "exact": low == most}
        draft.evidence["upper"] = {"rule": upper}
    return draft


def capacity(*arguments, **options):
    return _capacity(*arguments, **options).seal("capacity")


def precision(tree, low, bits, loss="1/2", depth=1, **options):
    draft = Draft(tree, **options)
    convolutions, delta = draft.tables.convolutions, Fraction(loss)
    width, ratio = str((1 - delta) * low), convolutions / delta
    fraction = f"{ratio.numerator}*{ratio.denominator}^-1*2^{-bits}" if ratio else "0"
    draft.against(depth)
    draft.parameters |= {"bits": bits, "loss": loss}
    draft.claim |= {"for": "grid", "width_at_least": width, "except_fraction": fraction}
    draft.claim["vacuous"] = ratio >= 2**bits
    return draft.seal("precision")


def model(rs, inputs=None, depth=1, matrices=None, notes=None):
    """The paper's model at the witness of its Theorem 4, which for depth 1 is the AFP's.

    `matrices` and `notes` replace those of some layers.
    """
    widths, top = rs[::-1], len(rs) - 2

    def layer(l, child):
        name = "id" if l < depth else "all1" if l == depth else "copy_first"
        matrix = (matrices or {}).get(l, named(name, widths[l + 1], widths[l]))
        return conv(matrix, child, **(notes or {}).get(l, {"close": [1, 1]} if l == depth else {}))

    left, right = layer(0, row(rs[-1])), layer(0, column(rs[-1]))
    for l in range(1, depth):
        left, right = layer(l, pool(left, left)), layer(l, pool(right, right))
    tree = pool(left, right)
    for l in range(depth, top):
        tree = layer(l, tree)
        tree = pool(tree, tree)
    for _ in range(top, (inputs or 1).bit_length() - 1):
        tree = pool(tree, tree)
    return layer(top, tree)


def fundamental(rs, tree=None, bound=None, **options):
    """The AFP's case."""
    M, r_0, N = rs[-1], rs[-2], 2 ** (len(rs) - 2)
    r = min(M, r_0)
    size, most = f"{r}^{N // 2}", f"{r_0}^{N // 2}"
    options = {"partition": "even", "rs": rs, **options}
    draft = _capacity(tree or model(rs), bound or size, most, **options)
    layers = [(rs[-2 - l], rs[-1 - l], N >> l) for l in range(len(rs) - 1)]
    shared = draft.parameters["shared_weights"]
    weights = sum(k * m * (1 if shared else n) for k, m, n in layers)
    draft.evidence["polynomial"] = {
        "form": "product" if r_0 <= M else "determinant",
        "size": size,
        "degree": f"{2 * N - 1}*{size}",
        "variables": str(weights),
        "value_at_witness": "1",
        **({"determinant_power": f"{r}^{N // 2 - 1}"} if r_0 <= M else {}),
        "layers": [{"shape": [k, m], "positions": str(n)} for k, m, n in layers],
    }
    return draft.seal("capacity")
