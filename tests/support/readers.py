"""Single parts of a certificate, as the checker's readers make them."""

import base64
import json
from contextlib import contextmanager

import ml_dtypes
import numpy as np

from cacsym.certificate.circuits import CircuitParameters
from cacsym.certificate.codec import to_json
from cacsym.certificate.weights import store
from cacsym.check import prices
from cacsym.check.core.documents import parse
from cacsym.check.core.fields import Field
from cacsym.check.core.meter import Budget, metering
from cacsym.check.core.refusals import Place
from cacsym.check.network.tensors import as_tensors, read_subject
from cacsym.check.network.weights import read_weights
from cacsym.check.precision import working_precision


def dense(matrix):
    height, width = matrix.shape
    distinct = [dict(row) for row in matrix.make_rows()]
    assert all(0 <= j < width for row in distinct for j in row)
    rows = [distinct[i] for i in matrix.pick] + [{}] * (height - len(matrix.pick))
    return [[row.get(j, 0) for j in range(width)] for row in rows]


def weights(*entries):
    return read_weights(Field({"w": list(entries)})["w"])


TYPES = {"float16": "<f2", "bfloat16": ml_dtypes.bfloat16, "float32": "<f4", "float64": "<f8"}


def binary(rows, kind="float32", denominator=4):
    array = np.array(rows).astype(TYPES[kind])
    data = base64.b64encode(array.tobytes()).decode()
    return {"denominator": str(denominator), "shape": list(array.shape), kind: data}


def subject(network):
    weights = store(network.weights)
    parameters = to_json(CircuitParameters.about(network, weights.digest))
    evidence = {"weights": list(map(to_json, weights.matrices))} if weights.matrices else {}
    certificate = parse(json.dumps({"version": 3, "parameters": parameters, "evidence": evidence}))
    return as_tensors(read_subject(certificate), certificate)


@contextmanager
def checking(bits=128):
    with metering(Budget(Place(), prices.ball_allowance(0))) as meter, working_precision(bits):
        yield meter
