"""Certificates by live values and by writing out, from docs/rules.md without the prover."""

from tests.support import spectra
from tests.support.builder import column, conv, pool, rank_draft, row
from tests.support.forgery import changed, with_lemmas
from tests.support.tensor_builder import CHAIN, capacity, contraction, rank

#: Three matrices in a row. The second has rank 2, and 1 without the dead value 2 of index 2.
THREE = {"sizes": [3, 3, 3, 3], "variables": [0, 1], "tensors": [[0, 2], [2, 3], [3, 1]]}
THREE_WEIGHTS = [
    [[1, 0, 0], [0, 1, 0], [1, 1, 0]],
    [[1, 2, 3], [2, 4, 6], [1, 0, 1]],
    [[1, 0, 2], [0, 1, 5], [1, 1, 1]],
]
IN_TURN = [[0, 1], [3, 2]]
#: Their product has the rows a, b and a + 2b.
DEPENDENT = [[[1, 0], [0, 1], [1, 2]], [[1, 0, 2], [0, 1, 5]]]


def live_cut(row_tensors, matrices):
    return {"rule": "live-cut", "row_tensors": row_tensors, "matrices": matrices}


def relations(*lines, side="row"):
    return {"rule": "relations", "side": side} | ({"lines": list(lines)} if lines else {})


def written_out(certificate, order):
    return with_lemmas(changed(certificate, "evidence.written_out", {"order": order}))


def _live_terms():
    draft = capacity(THREE, contraction(IN_TURN), [2], 1, 2, THREE_WEIGHTS)
    return with_lemmas(changed(draft, "evidence.upper.rule", "live-terms"))


def _distance():
    draft = written_out(spectra.SPECTRUM_SAMPLES["distance"], [])
    return with_lemmas(changed(draft, "evidence.other.written_out", {"order": []}))


def _of_circuit():
    """Output 1, of rank 1, with the variables exchanged."""
    tree = conv([[1, 1], [3, 0]], pool(conv([[1, 2], [0, 1]], row(2)), column(2)))
    draft = rank_draft(tree, 1, given=True, y=1, variables=[1, 0], partition="1")
    draft.evidence |= {"lower": contraction([]), "upper": relations([1, [0]])}
    return written_out(draft.seal("rank"), [[0, 1]])


GIVEN_SAMPLES = {
    "live-cut": rank(THREE, contraction(IN_TURN), live_cut([0, 1], [1]), 1, 1, THREE_WEIGHTS),
    "live-terms": _live_terms(),
    "written-out": written_out(
        rank(CHAIN, contraction([], modulus=101), relations([2, [0, 1]]), 2, 2, DEPENDENT), [[0, 1]]
    ),
    "written-out-circuit": _of_circuit(),
    "written-out-within": written_out(
        spectra.rank_within("1/3", 2, 2, spectra.BY_PURITY, {"rule": "cut", "row_tensors": []}),
        [[0, 1]],
    ),
    "written-out-distance": _distance(),
    "written-out-width": written_out(spectra.width_within("1/3", 2, spectra.SHALLOW), [[1, 0]]),
}
