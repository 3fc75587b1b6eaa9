"""One certificate of each kind and size that a report treats differently, made on first use."""

import json
import re
from functools import cache
from html import unescape
from pathlib import Path

from cacsym import (
    Certificate,
    approximate,
    boltzmann_machine,
    certify,
    distance,
    explain,
    load_network,
    pieces,
    precision,
    rank,
)
from cacsym.check import Lemma
from cacsym.feedforward import sawtooth
from cacsym.network import Conv, Input, Network, Pool
from cacsym.report import document
from tests.support.given import GIVEN_SAMPLES
from tests.support.strategies import tensor_train, with_random_arrays

DATA = Path(__file__).parents[1] / "data"
TRAINED = DATA / "weights/trained-quad-tree-2x4.json"
ROUNDED = DATA.parents[1] / "examples/trained-quad-tree-2x4-bfloat16.json"

#: Text that means something to HTML, to Markdown and to TeX.
HOSTILE = r"<b>&amp; _b_ [c](d) | $e$ \input{f} 5% #g ~h"


def report_of(text):
    """A report with this text in every place that takes prose."""
    blocks = [
        text,
        document.Illustration(text),
        document.Bullets([text]),
        document.Table(["head"], [[text], [f"`{text.replace('|', '')}`"]]),
        document.Verbatim([text]),
        document.Lemmas([Lemma("a_name", "checked", (), (text,))]),
    ]
    claim = document.WordedClaim("width", text, [text], least=1)
    section, empty = document.Section("Part", blocks), document.Section("End", [])
    return document.Report(text, "width >= 1", text, claim, [], section, empty)


def chain(inputs):
    net = leaf = Conv((2, 2), Input(2))
    for _ in range(inputs - 1):
        net = Conv((2, 2), Pool(net, leaf))
    return Network(net)


SAMPLES = {
    "figure-2": lambda: certify([2, 3, 2, 2]),
    "determinant": lambda: certify([1, 2, 3, 2]),
    "realistic": lambda: certify(load_network(inputs=65536, width=100)),
    "astronomical": lambda: certify(load_network(inputs=2**64, width=3)),
    "against-depth": lambda: certify(load_network("1,2,4,4,2", shared=True), against_depth=2),
    "region-graph": lambda: certify(load_network(DATA / "region-graphs/linear-8.json", width=3)),
    "trained": lambda: certify(load_network(TRAINED)),
    "bridge": lambda: rank(load_network(DATA / "bridge.json"), "0,2"),
    "chain": lambda: rank(chain(1500), range(0, 1500, 2)),
    "ring": lambda: rank(load_network("iaj,jbk,kcl,ldi->abcd", width=2, sizes="a=3"), "0,1"),
    "boltzmann": lambda: certify(load_network("boltzmann:4,2")),
    "exponentials": lambda: certify(boltzmann_machine(weights=[[[1, -1], [2, -2]] * 2])),
    "live-cut": lambda: Certificate(json.dumps(GIVEN_SAMPLES["live-cut"]), ""),
    "live-terms": lambda: Certificate(json.dumps(GIVEN_SAMPLES["live-terms"]), ""),
    "written-out": lambda: Certificate(json.dumps(GIVEN_SAMPLES["written-out-circuit"]), ""),
    "edges": lambda: certify([1, 3, 2, 3], against="self"),
    "edges-within": lambda: certify(
        with_random_arrays(tensor_train(15, 3), 0), against="self", epsilon="1/5"
    ),
    "dimension": lambda: certify([1, 16, 16, 4]),
    "strassen": lambda: certify(
        load_network("abc->abc", weights=DATA / "models/matrix-product-2x2.npz"),
        decomposition=DATA / "models/strassen.npz",
    ),
    "matrix": lambda: certify(load_network("ab->ab", weights=[[[1, 2], [2, 4]]])),
    "within-width": lambda: certify(load_network(TRAINED), epsilon="1/10"),
    "within-rank": lambda: rank(with_random_arrays(tensor_train(6, 3), 0), "even", epsilon="1/10"),
    "within-purity": lambda: rank(
        with_random_arrays(tensor_train(40, 2), 0), "even", epsilon="1/2", budget=1
    ),
    "against-chain": lambda: certify([1, 4, 4, 4, 4, 4], against="chain"),
    "against-tree": lambda: certify(load_network(TRAINED), against=[1, 2, 2, 2, 2], epsilon="1/10"),
    "distance": lambda: distance(load_network(TRAINED), load_network(ROUNDED)),
    "nats-width": lambda: certify(load_network(TRAINED), nats="0.01"),
    "nats-rank": lambda: rank(load_network(TRAINED), "even", nats=9),
    "total-variation": lambda: distance(*[load_network(TRAINED)] * 2, norm="tv"),
    "infinite": lambda: distance(
        *(load_network("a->a", weights=[[1, last]]) for last in (1, 0)), norm="kl"
    ),
    "precision": lambda: precision(load_network(inputs=65536, width=100), 53),
    "vacuous": lambda: precision([1, 2, 2], 1),
    "curve": lambda: approximate("sin(2*pi*x)*2^-1", "1e-2"),
    "square": lambda: approximate("x*y", "1e-1", activation="tanh"),
    "cube": lambda: approximate("x*y*z", "1/3"),
    "sawtooth": lambda: pieces(sawtooth(9)),
}


def words(html):
    """What a reader sees, but for the pictures."""
    visible = re.sub("<(style|svg).*?</\\1>", "", html, flags=re.DOTALL)
    return " ".join(unescape(re.sub("<[^>]*>", "", visible)).split())


@cache
def sample(name):
    return SAMPLES[name]()


@cache
def report(name, format):
    return explain(sample(name), format)
