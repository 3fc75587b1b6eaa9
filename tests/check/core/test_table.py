"""The table of rules, and the lemmas that the folders word."""

import inspect
import tomllib
from pathlib import Path

import pytest

from cacsym import check
from cacsym.check.core.fields import Field
from cacsym.check.core.lemmas import catalogue
from cacsym.check.core.table import RULES, Role, load_rule
from tests.support.forgery import changed, verdict
from tests.support.samples import SAMPLES, TINY

RESULTS = {"AT_LEAST": "AtLeast", "AT_MOST": "AtMost", "FROM_RANK": "Widths"}


@pytest.mark.parametrize(("role", "name", "form", "path"), RULES)
def test_a_rule_bounds_from_the_side_that_its_role_says(role, name, form, path):
    rule = load_rule(role, form, Field(name))
    result = inspect.signature(rule.derive).return_annotation
    assert getattr(result, "__name__", result) == RESULTS[role.name.partition("_")[2]]


def test_no_row_hides_another_and_every_role_has_one():
    assert len({row[:3] for row in RULES}) == len(RULES)
    assert {row[0] for row in RULES} == set(Role)


@pytest.mark.parametrize(
    ("sample", "path", "name", "reason"),
    [
        (TINY, "lower", "flow", 'expected "evaluation" or "positivity" or "purity"'),
        (TINY, "upper", "contraction", 'expected "cut" or "evaluation" or "live-cut", found'),
        (TINY, "upper", "terms", 'expected "cut" or "evaluation" or "live-cut", found'),
        (TINY, "lower", "positivity", "positivity needs given weights"),
        (TINY, "lower", "purity", "the purity bound needs given weights"),
        (SAMPLES["tensors-shared"], "lower", "evaluation", 'expected "flow" or "contraction"'),
        (SAMPLES["capacity-afp-product"], "lower", "positivity", 'expected "evaluation", found'),
    ],
)
def test_a_rule_is_refused_where_it_does_not_apply(sample, path, name, reason):
    found = verdict(changed(sample, f"evidence.{path}.rule", name))
    assert found.startswith(f"rejected: evidence.{path}.rule: {reason}")


def test_no_lemma_is_worded_in_two_folders():
    files = Path(check.__file__).parent.rglob("lemmas.toml")
    assert sum(len(tomllib.loads(file.read_text())) for file in files) == len(catalogue())
