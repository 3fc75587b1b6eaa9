"""Every field of a certificate, and other values to try in it."""

import re

from tests.support.forgery import paths
from tests.support.samples import SAMPLES


def fields(certificate):
    return [(path, value) for path, value in paths(certificate) if not path.startswith("lemmas.")]


def role(path):
    """What objects in like places have in common."""
    return re.sub(r"\.\d+", "", path)


def vocabulary():
    """Every field that some sample has, with one value, by the role of its object."""
    known = {}
    for sample in SAMPLES.values():
        for path, value in fields(sample):
            if isinstance(value, dict):
                known.setdefault(role(path), {}).update(value)
    return known


VOCABULARY = vocabulary()
WORDS = {}


def neighbours(path, value):
    """Other values that the field might well have had."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    if isinstance(value, list):
        return [other for other in ([], value[::-1], value + value[-1:]) if other != value]
    if isinstance(value, dict):
        return [{}] if value else []
    others = {re.sub(r"\d+", lambda n, d=d: str(int(n[0]) + d), value, count=1) for d in (-1, 1)}
    return sorted((others | WORDS.get(path.rpartition(".")[2], set()) | {""}) - {value})
