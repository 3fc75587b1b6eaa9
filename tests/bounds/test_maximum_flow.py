"""Maximum flows, against NetworkX alone."""

from itertools import product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacsym import boltzmann_machine, certify
from cacsym.bounds.tensors import maximum_flow
from cacsym.bounds.tensors.maximum_flow import SINK, SOURCE, MaximumFlow

PAIRS = [(a, b) for a, b in product([SOURCE, *range(7)], [*range(7), SINK]) if a != b]


@given(st.dictionaries(st.sampled_from(PAIRS), st.integers(1, 4), min_size=8), st.booleans())
def test_the_routes_and_the_cut_have_the_largest_value(capacities, greedy):
    edges = [(a, b, c) for (a, b), c in capacities.items() if a < b or (b, a) not in capacities]
    graph = nx.DiGraph([(a, b, {"capacity": c}) for a, b, c in edges])
    graph.add_nodes_from([SOURCE, SINK])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(maximum_flow, "_SEARCHES", (16,) * greedy)
        flow = MaximumFlow(edges)
    cut = sum(c for a, b, c in edges if a in flow.reached and b not in flow.reached)
    value = nx.maximum_flow_value(graph, SOURCE, SINK)
    assert sum(amount for amount, _ in flow.routes()) == cut == value


def test_a_wide_machine_needs_no_search_for_each_path(monkeypatch):
    monkeypatch.delattr(MaximumFlow, "_graph")
    monkeypatch.setattr(maximum_flow, "_SEARCHES", (16,))
    assert certify(boltzmann_machine([60, 20])).claim.width_at_least == 2**20
