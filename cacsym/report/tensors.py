"""The sections of a report on a tensor network."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cacsym.certificate import CircuitDocument, ExactDocument
from cacsym.certificate.evidence import (
    Blocks,
    Contraction,
    Flow,
    Lower,
    NetInputs,
    NoEvidence,
    PathRow,
    Purity,
)
from cacsym.network.tensor_network import TensorNetwork, weight_count
from cacsym.powers import Powers
from cacsym.report import given, purity
from cacsym.report.blocks import explanation
from cacsym.report.document import Block, Drawn, Figure, Section, Table
from cacsym.report.kinds import WITNESS
from cacsym.report.layer_names import has_tucker_layers
from cacsym.words import count, counted

_LISTED = 12
_RESIDUE = (
    "With q for the parameters' common denominator, every entry is a rational function of "
    "t = exp(1/q), which is transcendental. So a minor that is not 0 when t is replaced by a "
    "residue is not 0 at the true weights."
)


def network_section(document: CircuitDocument, rows_in_words: str) -> Section:
    network, marks = document.tensor_network, document.marks
    sharing = f", which share {counted(len(network.shapes), 'array')}" if network.shared else ""
    blocks: list[Block] = [
        f"It has {counted(len(network.tensors), 'tensor')}{sharing}, with "
        f"{counted(weight_count(network), 'weight')} in all, and "
        f"{counted(len(network.sizes), 'index', 'indices')}. Its "
        f"{counted(network.inputs, 'variable')} read one index each, and the product of the "
        "tensors is summed over all the other indices. Tensors, indices and variables are numbered "
        f"from 0. The rows of the matricization are indexed by {rows_in_words}, and its columns by "
        "the others.",
        Drawn(lambda: [_picture(document)], _shape_table(network)),
    ]
    if has_tucker_layers(network):
        blocks.insert(1, "It has what cirkit calls `tucker` layers.")
    if marks.row_tensors is not None:
        blocks.append(
            f"The certificate's cut puts {counted(len(marks.row_tensors), 'tensor')} on the row "
            "side, and the others on the column side. An index that touches both sides is cut, "
            "and a variable's index touches the variable's own side. The product of the sizes of "
            "the cut indices bounds the rank from above at all weights."
        )
    elif marks.indices is not None:
        terms = Powers((network.sizes[index], 1) for index in marks.indices)
        blocks.append(
            f"Once the certificate's {counted(len(marks.indices), 'index', 'indices')} are fixed, "
            "nothing joins any two variables, and the tensor is a product of vectors. So it is a "
            f"sum of {terms} such products, which is a shallow network of that width."
        )
    elif isinstance(upper := document.upper_rule, NetInputs):
        blocks.append(
            f"The {upper.side or 'visible'} variables depend on the other units only through their "
            "net inputs: the sums of the couplings to the units that are on. States with equal net "
            "inputs add up to one term, so the number of different ones is the upper bound."
        )
    return Section("The network", blocks)


def weights_section(document: ExactDocument) -> Section:
    lower, weights = document.evidence.lower, document.evidence.weights
    if isinstance(lower, Flow):
        return Section("The paths", list(_paths(lower.paths)))
    if weights is None:
        return Section("The witness", [WITNESS, *_method(lower)])
    residue = [_RESIDUE] * (weights[0].is_exponential and not isinstance(lower, NoEvidence))
    method: Iterable[Block] = _method(lower)
    if isinstance(lower, Blocks) and not document.is_written_out:
        method = explanation(document, lower)
    return given.section(document, *residue, *method)


def _method(lower: Lower) -> Iterator[str]:
    if isinstance(lower, NoEvidence):
        yield "The certificate has no evidence for a lower bound above 0."
    if isinstance(lower, Purity):
        yield purity.method(lower)
    if not isinstance(lower, Contraction):
        return
    ring = f"modulo the prime {lower.modulus}" if lower.modulus else "over the integers"
    reductions = {
        "kept only the first values of some indices": lower.sizes,
        f"fixed {counted(len(lower.fixed or ()), 'variable')}": lower.fixed,
        f"mapped {counted(len(lower.probes or ()), 'variable')} to fewer values": lower.probes,
    }
    steps = " and ".join(words for words, done in reductions.items() if done)
    yield (
        f"The checker contracted the network, computing exactly {ring}, and found the rank of the "
        "result." + (f" It first {steps}, which cannot raise the rank." if steps else "")
    )


def _paths(paths: Sequence[PathRow]) -> Iterator[Block]:
    yield (
        f"The certificate has {counted(len(paths), 'path')} from row variables to column "
        "variables. At each index, the dimensions of the paths through it multiply to at most its "
        "size, so the index can carry a component for each of them. Tensors that only pass those "
        "components on give a matricization whose rank is the product of all the dimensions, "
        f"{Powers((path.dimension, 1) for path in paths)}. Almost all weights do at least as well."
    )
    if paths:
        rows = [
            [str(p.first), str(p.last), count(p.dimension), _through(p)] for p in paths[:_LISTED]
        ]
        yield Table(["From variable", "To variable", "Dimension", "Through the tensors"], rows)
    if len(paths) > _LISTED:
        yield f"The certificate lists {count(len(paths) - _LISTED)} more."


def _through(path: PathRow) -> str:
    tensors = [str(tensor) for tensor, _ in path.steps]
    if len(tensors) > 7:
        tensors[3:-3] = ["..."]
    return ", ".join(tensors) or "none"


def _shape_table(network: TensorNetwork) -> Iterator[Block]:
    shapes = Counter(network.shapes[tensor.array] for tensor in network.tensors).most_common()
    rows = [["x".join(map(str, shape)) or "a number", count(n)] for shape, n in shapes[:_LISTED]]
    if len(shapes) > _LISTED:
        rows.append(["others", count(sum(n for _, n in shapes[_LISTED:]))])
    yield Table(["Shape", "Tensors"], rows)


def _picture(document: CircuitDocument) -> Figure:
    from cacsym.report.pictures.tensors import draw_tensors

    paths, row_tensors, _ = document.marks
    picture, key, cut_cost = draw_tensors(
        document.tensor_network, document.partition, row_tensors, paths
    )
    if cut_cost is None:
        return Figure([picture], key)
    if row_tensors is not None:
        return Figure([picture], f"{key} The cut is the certificate's.")
    caption = (
        f"{key} The cut is not part of the certificate. It shows that this matricization has rank "
        f"at most {cut_cost}."
    )
    return Figure([picture], caption, illustration=True)
