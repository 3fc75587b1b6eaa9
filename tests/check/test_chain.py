import json

import pytest

from cacsym.check import check_text
from tests.check.builder import CATALOGUE
from tests.check.outcomes import verified
from tests.check.samples import SAMPLES, TINY
from tests.feedforward.forgery import changed, verdict

LEMMAS = TINY["lemmas"]
COST = "The certificate's cut costs {}, so the rank is at most that."


def restated(text):
    return changed(TINY, "lemmas.-1.statement", text)


def test_lemmas_are_counted_by_status():
    assert check_text(json.dumps(TINY))[1:] == (3, 1, 3)


@pytest.mark.parametrize("number", ["2", "2^1", "4/2", "6*3^-1", "1*" * 500 + "2"], ids=len)
def test_a_number_in_a_statement_may_have_any_spelling(number):
    assert verified(restated(COST.format(number)))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (COST.format("20"), 'expected 2, found "20"'),
        (COST.format("2^2"), 'expected 2, found "2^2"'),
        (COST.format("two"), 'expected "2", found "two, so the rank is at most that."'),
        (COST.format("2.5"), 'expected ", so the rank is at most that.", found ".5, so the rank'),
        (COST.format(2) + " P = NP.", 'unexpected text " P = NP."'),
        (COST.format(2)[:-1], 'expected ", so the rank is at most that.", found'),
        ("", 'expected "The certificate\'s cut costs ", found ""'),
    ],
)
def test_a_statement_has_the_catalogues_words(text, reason):
    assert verdict(restated(text)).startswith(f"rejected: lemmas[6].statement: {reason}")


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("lemmas", [], ": the lemma network_is_valid is missing"),
        ("lemmas", LEMMAS[::-1], '[0].name: expected "network_is_valid", found "cut_cost"'),
        ("lemmas.1.status", "afp", '[1].status: expected "argued", found "afp"'),
        ("lemmas.3.status", "checked", '[3].status: expected "afp", found "checked"'),
        ("lemmas.1.theory", "DL_Rank", '[1]: unexpected field "theory"'),
        ("lemmas.3.theory", "DL_Rank", '[3].theory: expected "Lebesgue_Zero_Set", found "DL_Rank"'),
        ("lemmas.6.uses", [], "[6].uses: expected a list of 2, found []"),
        (
            "lemmas.6.uses.1",
            "cut_cost",
            '[6].uses[1]: expected "network_is_valid", found "cut_cost"',
        ),
    ],
)
def test_rejected(path, value, reason):
    assert verdict(changed(TINY, path, value)) == f"rejected: lemmas{reason}"


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_lemma_uses_only_earlier_ones(sample):
    names = [lemma["name"] for lemma in sample["lemmas"]]
    for i, lemma in enumerate(sample["lemmas"]):
        assert set(lemma["uses"]) <= set(names[:i])


def test_the_samples_have_every_lemma():
    used = {lemma["name"] for sample in SAMPLES.values() for lemma in sample["lemmas"]}
    assert used >= set(CATALOGUE)
