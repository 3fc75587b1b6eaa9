"""The typed certificate holds all that a file does, and gives back the library's objects."""

import copy
import json
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import Certificate, InputError, LimitError, NoProofError, certify, precision, rank
from cacsym.certificate import Document, differences, kind_of, seal
from cacsym.certificate.codec import decode, to_json
from cacsym.engine.steps import postorder
from cacsym.kinds import KINDS
from cacsym.network import Input, witness
from cacsym.network.convnet import Conv, distinct_nodes
from cacsym.network.partition import ROW
from tests.support.strategies import networks, random_weights, row_sets, with_weights

ROOT = Path(__file__).parents[2]
FILES = sorted(ROOT.glob("tests/frozen/v1/certificates/*"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_types_hold_every_field_of_a_file(file):
    """The checker refuses a file that lacks a field. Numbers may come back in another spelling."""
    document = decode(file.read_text())
    assert seal(document).document == document
    assert (
        json.loads(json.dumps(to_json(document.parameters)))
        == json.loads(file.read_text())["parameters"]
    )


def test_sealing_what_was_read_gives_the_same_bytes():
    certificate = certify([2, 3, 2, 2])
    assert seal(certificate.document) == certificate


def test_every_kind_has_its_types_and_its_row():
    assert {kind.__struct_config__.tag for kind in get_args(Document)} == set(KINDS)
    assert kind_of(rank([1, 2, 2], "even").document) == "rank"


@given(networks(), st.booleans(), st.data())
def test_the_network_and_the_partition_come_back(network, weighted, data):
    if weighted:
        network = with_weights(network, random_weights(network, 3))
    rows = sorted(data.draw(row_sets(network)))
    document = rank(network, rows).document
    assert document.network == network
    assert document.partition.variables(network.inputs) == rows
    for step in postorder(document.lower):
        if isinstance(step.node, Conv):
            matrix = document.matrices[step.matrix]
            assert (len(matrix), len(matrix[0])) == step.node.shape


def test_the_witness_and_the_cut_come_back():
    document = certify([2, 3, 2, 2]).document
    convolutions = [n for n in distinct_nodes(witness([2, 3, 2, 2])) if isinstance(n, Conv)]
    assert document.matrices == [node.matrix for node in convolutions]
    assert document.cut is None
    cut = rank([1, 2, 2], [1]).document.cut
    assert [s.side == ROW for s in postorder(cut) if isinstance(s.node, Input)] == [False, True]


def test_a_claim_is_a_dict_of_strings_with_numbers_for_attributes():
    claim = certify([1] + [8] * 7).claim
    assert repr(claim) == repr(json.loads(json.dumps(claim)))
    assert claim["width_at_least"] == "8^32"
    assert int(claim.width_at_least) == 8**32 == claim.width_at_least
    assert 8**32 - 1 < claim.width_at_least < float("inf")
    assert (claim.exact, claim.paper_width_at_least) == (True, None)
    assert precision([2, 3, 2, 2], 8).claim.except_fraction == Fraction(7, 128)
    with pytest.raises(AttributeError, match="it has for, width_at_least"):
        _ = claim.rank_at_least


def test_a_number_too_long_to_write_out_still_compares():
    width = certify([1] + [4] * 65).claim.width_at_least
    assert width > 10**1000
    assert width.log2() == 2.0**64
    with pytest.raises(LimitError, match="log2"):
        int(width)


def test_certificates_and_claims_pickle():
    certificate = certify([2, 3, 2, 2])
    for duplicate in (copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))):
        assert duplicate(certificate) == Certificate(certificate.text, certificate.statement)
        assert duplicate(certificate.claim).width_at_least == 4
        assert duplicate(certificate.document) == certificate.document


def test_a_certificate_made_by_hand_is_verified_for_its_proof():
    text = certify([2, 3, 2, 2]).text
    assert "width at least 4" in Certificate(text, "").proof.statement
    with pytest.raises(NoProofError, match="rejected"):
        _ = Certificate(text.replace('"exact": true', '"exact": false'), "").proof
    with pytest.raises(InputError, match="not a cacsym certificate"):
        _ = Certificate("{}", "").document


def test_differences_are_named():
    first, second = (rank(rs, "even").document.parameters for rs in ([1, 2, 2], [1, 2, 2, 2]))
    assert (differences(first, first), differences(first, second)) == ([], ["rs", "inputs"])


def test_a_notebook_needs_no_import_of_the_report():
    code = (
        "from cacsym.network import Network, deep_model; import cacsym, sys\n"
        "network = Network(deep_model([1, 2, 2])); assert 'cacsym.report' not in sys.modules\n"
        "assert '<svg' in network._repr_svg_() and 'width' in cacsym.certify(network)._repr_html_()"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
