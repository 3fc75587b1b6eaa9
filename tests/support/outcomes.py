"""What the checker makes of a certificate, in a form that a test can compare."""

import json
import re

import pytest

from cacsym.check import Refusal, limits
from cacsym.check.arguments.evaluation.rule import structural_evaluation
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import metering
from cacsym.check.kinds.rank import RANK
from tests.support.builder import rank_draft
from tests.support.forgery import changed, verdict


def verified(certificate):
    return verdict(certificate).startswith("verified: ")


def ends_with(found, reason):
    """Whether a verdict ends so, but for any value that it quotes."""
    return re.search(f"{re.escape(reason)}(, found .*)?$", found)


def edited(certificate, changes):
    """A copy with several fields set."""
    for path, value in changes.items():
        certificate = changed(certificate, path, value)
    return certificate


def refusal(function, *arguments):
    with pytest.raises(Refusal) as caught:
        function(*arguments)
    return f"{caught.value.verdict}: {caught.value}"


def read(tree, **options):
    """The values of a certificate about this tree's rank, and its budget."""
    draft = rank_draft(tree, 1, **options)
    parts = {"version": 3, "parameters": draft.parameters, "evidence": draft.evidence}
    return RANK.read(Field(json.loads(json.dumps(parts))))


def evaluated(tree, **options):
    values, budget = read(tree, **options)
    with metering(budget):
        return structural_evaluation(values.lower.evidence, values.about.network.y)


def bound(tree, **options):
    """The lower bound that a tree's notes prove, or the reason why they prove none."""
    try:
        (about, lower, *_), budget = read(tree, **options)
        with metering(budget):
            text = str(lower.derive(about).bound)
    except Refusal as refused:
        return f"{refused.verdict}: {refused}"
    return int(text) if text.isdigit() else text


def assert_limit(monkeypatch, name, needed, certificate, place, what):
    """The certificate is verified if the limit is `needed`, and not if it is one less."""
    monkeypatch.setattr(limits, name, needed)
    assert verified(certificate), verdict(certificate)
    monkeypatch.setattr(limits, name, needed - 1)
    assert verdict(certificate) == past(place, needed - 1, what)


def past(place, most, what):
    return f"over-limit: {place}: past the checker's limit of {most:,} {what}"
