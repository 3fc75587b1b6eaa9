"""What the checker makes of a certificate, in a form that a test can compare."""

import pytest

from cacsym.check import Refusal
from cacsym.check.lower import lower_bound
from cacsym.check.problem import read_problem
from cacsym.check.reading import Field
from tests.check.builder import rank
from tests.feedforward.forgery import changed, verdict


def verified(certificate):
    return verdict(certificate).startswith("verified: ")


def edited(certificate, changes):
    """A copy with several fields set."""
    for path, value in changes.items():
        certificate = changed(certificate, path, value)
    return certificate


def refusal(function, *arguments):
    with pytest.raises(Refusal) as caught:
        function(*arguments)
    return f"{caught.value.verdict}: {caught.value}"


def lower(tree, **options):
    certificate = Field(rank(tree, 1, 1, **options))
    problem = read_problem(certificate, "rows")
    return lower_bound(certificate["evidence"], problem, certificate["parameters"]["rows"])


def bound(tree, **options):
    """The lower bound that a tree's notes prove, or the reason why they prove none."""
    try:
        text = str(lower(tree, **options).rank)
    except Refusal as refused:
        return f"{refused.verdict}: {refused}"
    return int(text) if text.isdigit() else text


def assert_limit(monkeypatch, module, name, needed, certificate, place, what):
    """The certificate is verified if the limit is `needed`, and not if it is one less."""
    monkeypatch.setattr(module, name, needed)
    assert verified(certificate), verdict(certificate)
    monkeypatch.setattr(module, name, needed - 1)
    assert verdict(certificate) == past(place, needed - 1, what)


def past(place, most, what):
    return f"over-limit: {place}: past the checker's limit of {most:,} {what}"
