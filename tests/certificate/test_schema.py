import json

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from cacsym import certify, load_network
from tools.schema import FILE, schema


def test_the_schema_is_that_of_the_types():
    """`python -m tools.schema` writes it anew."""
    assert json.loads(FILE.read_text()) == schema()


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [("claim", "note", "x"), ("claim", "width_at_most", None), ("parameters", "inputs", 2)],
)
def test_it_takes_binary_weights_and_refuses_what_the_format_lacks(part, field, value):
    weights = np.random.default_rng(0).normal(size=36)
    data = certify(load_network("1,4,4", weights=weights)).data
    assert "float64" in data["evidence"]["weights"][-1]
    validator = Draft202012Validator(schema())
    validator.validate(data)
    data[part][field] = value
    assert not validator.is_valid(data)
