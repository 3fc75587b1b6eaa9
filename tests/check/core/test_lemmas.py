"""A certificate's lemmas are the checker's derivation, in the catalogue's words."""

import json

import pytest

from cacsym.check import Unreadable, check_text, complete
from cacsym.check.core.facts import AtMost, Fact, derivation
from cacsym.check.core.lemmas import catalogue, list_lemmas
from cacsym.check.core.products import Product
from cacsym.check.kinds import rank
from tests.support.builder import fundamental
from tests.support.forgery import changed, verdict, with_lemmas
from tests.support.outcomes import verified
from tests.support.samples import SAMPLES, TINY

LEMMAS = TINY["lemmas"]
COST = "The certificate's cut costs {}, so the rank is at most that, at all weights."


def restated(text):
    return changed(TINY, "lemmas.-1.statement", text)


def uses(certificate):
    return {lemma["name"]: lemma["uses"] for lemma in certificate["lemmas"]}


def statements(certificate):
    return {lemma["name"]: lemma["statement"] for lemma in certificate["lemmas"]}


def resting_on(certificate, name):
    below = uses(certificate)[name]
    return {*below}.union(*(resting_on(certificate, used) for used in below))


def test_the_derivation_of_a_rank():
    assert list(uses(TINY).items()) == [
        ("network_is_valid", []),
        ("structural_evaluation", []),
        ("rank_at_weights", ["network_is_valid", "structural_evaluation"]),
        ("lebesgue_mpoly_zero_set", []),
        ("generic_rank", ["rank_at_weights", "lebesgue_mpoly_zero_set"]),
        ("cut_bound", []),
        ("cut_cost", ["network_is_valid", "cut_bound"]),
    ]


@pytest.mark.parametrize("shared", [False, True])
def test_the_afps_witness_rests_on_the_rule_that_evaluated_it(shared):
    certificate = fundamental([2, 3, 2, 2], shared=shared)
    assert "closing_keeps_entries" in resting_on(certificate, "witness_det")


@pytest.mark.parametrize("sharing", ["shared", "unshared"])
def test_the_afp_excludes_only_shallow_models_that_share_as_the_deep_one_does(sharing):
    certificate = fundamental([2, 3, 2, 2], shared=sharing == "shared")
    theorem = "fundamental_theorem_network_capacity"
    alike = {"if_polynomial_0_evaluate", f"{theorem}_v2", f"{theorem}_v3"}
    for name in alike:
        assert f"shallow model with {sharing} weights" in statements(certificate)[name]
    assert theorem in resting_on(certificate, "width_from_cp_rank")
    assert not alike & resting_on(certificate, "width_from_cp_rank")


def test_only_the_rows_below_dim_row_are_counted():
    assert statements(fundamental([1, 2, 2, 3]))["card_rows_with_1"] == (
        "rows_with_1 is the infinite set of the numbers whose last 2 digits in base 3 are all "
        "below 2. Of these, r^N_half = 4 are below dim_row, and so are rows of A'(w); r is 2."
    )


def test_a_deeper_rival_pools_consecutive_variables():
    found = statements(SAMPLES["capacity-against-depth-2"])
    for name in "rank_le_width", "width_lower_bound", "generalized_theorem_network_capacity":
        assert "depth 2 that pools consecutive variables, in blocks of 2," in found[name]


def test_a_certificate_without_lemmas_is_completed_but_not_verified():
    bare = json.dumps(changed(TINY, "lemmas", ...))
    assert complete(bare) == check_text(json.dumps(TINY))
    assert verdict(json.loads(bare)) == 'rejected: the certificate: the field "lemmas" is missing'
    with pytest.raises(Unreadable, match="version"):
        complete(bare.replace('"version": 3', '"version": 1'))


@pytest.mark.parametrize("number", ["2", "2^1", "4/2", "6*3^-1", "1*" * 500 + "2"], ids=len)
def test_a_number_in_a_statement_may_have_any_spelling(number):
    assert verified(restated(COST.format(number)))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (COST.format("20"), 'expected 2, found "20"'),
        (COST.format("2^2"), 'expected 2, found "2^2"'),
        (COST.format("two"), 'expected "2", found "two, so the rank is at most that,'),
        (
            COST.format("2.5"),
            'expected ", so the rank is at most that, at all weights.", found',
        ),
        (COST.format(2) + " P = NP.", 'unexpected text " P = NP."'),
        (COST.format(2)[:-1], 'expected ", so the rank is at most that, at all weights.", found'),
        ("", 'expected "The certificate\'s cut costs ", found ""'),
    ],
)
def test_a_statement_has_the_catalogues_words(text, reason):
    assert verdict(restated(text)).startswith(f"rejected: lemmas[6].statement: {reason}")


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("lemmas", [], ": the lemma network_is_valid is missing"),
        ("lemmas", [LEMMAS[2], LEMMAS[1], LEMMAS[0], *LEMMAS[3:]], '[0].name: expected "network_'),
        ("lemmas.0.status", "afp", '[0].status: expected "checked", found "afp"'),
        ("lemmas.3.status", "checked", '[3].status: expected "afp", found "checked"'),
        ("lemmas.1.theory", "DL_Rank", '[1]: unexpected field "theory"'),
        ("lemmas.3.theory", "DL_Rank", '[3].theory: expected "Lebesgue_Zero_Set", found "DL_Rank"'),
        ("lemmas.6.uses", [], "[6].uses: expected a list of 2, found []"),
        ("lemmas.6.uses.1", "cut_cost", '[6].uses[1]: expected "cut_bound", found "cut_cost"'),
    ],
)
def test_rejected(path, value, reason):
    assert verdict(changed(TINY, path, value)).startswith(f"rejected: lemmas{reason}")


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_lemma_uses_only_earlier_ones(sample):
    names = list(uses(sample))
    for i, used in enumerate(uses(sample).values()):
        assert set(used) <= set(names[:i])


def test_the_samples_have_every_lemma():
    used = {name for sample in SAMPLES.values() for name in uses(sample)}
    assert used == catalogue().keys()


def cut(cost, *premises):
    return AtMost("cut_cost", *premises, Fact("cut_bound"), bound=Product.of(cost))


def test_each_instance_of_a_lemma_is_listed_once_after_its_premises():
    facts = derivation([cut(2), cut(3), cut(2), cut(2, cut(3))])
    assert [(lemma.label, lemma.statement, lemma.uses) for lemma in list_lemmas(facts)[1:]] == [
        ("cut_cost", COST.format(2), ("cut_bound",)),
        ("cut_cost#2", COST.format(3), ("cut_bound",)),
        ("cut_cost#3", COST.format(2), ("cut_cost#2", "cut_bound")),
    ]


def test_a_derivation_may_be_deeper_than_the_stack():
    fact = cut(1)
    for _ in range(5000):
        fact = cut(1, fact, fact)
    assert list_lemmas(derivation([fact]))[-1].uses[0] == "cut_cost#5000"


def test_version_3_requires_every_instance_and_version_2_has_none(monkeypatch):
    def word(values, bounds):
        wording = once(values, bounds)
        return wording._replace(conclusions=[*bounds, cut(7, cut(5))])

    once = rank.RANK.word
    monkeypatch.setattr(rank, "RANK", rank.RANK._replace(word=word))
    certificate = with_lemmas(TINY)
    assert certificate["lemmas"][-1]["uses"] == ["cut_cost#2", "cut_bound"]
    assert verified(certificate)
    assert verdict(TINY).startswith("rejected: lemmas: expected a list of 9")
    assert verdict(changed(certificate, "lemmas.-1.uses.0", "cut_cost")).startswith("rejected")
    assert verdict(certificate | {"version": 2}) == (
        "rejected: version: version 2 has no lemma cut_cost#2"
    )
