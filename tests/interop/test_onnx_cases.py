"""onnx's own test cases for its operators. Each is refused, or gives the expected output.

cacsym reads models with one input. So each input of a case is the model's in turn, with the others
as weights, and each output likewise. A case also runs as the constant part of a model.
"""

import warnings
from itertools import product

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper
from onnx.backend.test.case.node import collect_testcases

from cacsym import InputError, LimitError
from cacsym.feedforward import evaluate
from cacsym.feedforward.from_onnx import read_onnx
from cacsym.feedforward.from_onnx.operators import CONSTANT_OPERATORS, OPERATORS


def array(value):
    return numpy_helper.to_array(value) if isinstance(value, TensorProto) else np.asarray(value)


def variants(case):
    """Models, each with its input, its expected output, and whether the case is constant in it."""
    graph, (inputs, outputs) = case.model.graph, case.data_sets[0]
    if not all(end.type.HasField("tensor_type") for end in (*graph.input, *graph.output)):
        return
    for i, k in product([*range(len(inputs)), None], range(len(outputs))):
        model = ModelProto.FromString(case.model.SerializeToString())
        fixed = (j for j in range(len(inputs)) if j != i)
        model.graph.initializer.extend(
            numpy_helper.from_array(array(inputs[j]), graph.input[j].name) for j in fixed
        )
        del model.graph.output[:]
        model.graph.output.append(graph.output[k])
        if i is None:
            result, model.graph.output[0].name = graph.output[k].name, "(sum)"
            model.graph.input.append(helper.make_tensor_value_info("(0)", TensorProto.DOUBLE, [1]))
            model.graph.node.append(
                helper.make_node("Cast", [result], ["(c)"], to=TensorProto.DOUBLE)
            )
            model.graph.node.append(helper.make_node("Add", ["(0)", "(c)"], ["(sum)"]))
        yield model, np.zeros(1) if i is None else array(inputs[i]), array(outputs[k]), i is None


def outputs(network, x):
    """For each input of the batch, if there is one."""
    rows = (evaluate(network, row) for row in x.astype(float).reshape(-1, network.inputs))
    return np.array([[float(np.mean(value)) for value in row] for row in rows])


def agrees(found, expected, case):
    """The batch may be any axis of the output."""
    batch, expected = len(found), np.atleast_1d(expected).astype(float)
    axes = (axis for axis, side in enumerate(expected.shape) if side % batch == 0)
    if not found.size or expected.size != found.size:
        return expected.size == found.size
    return any(
        np.allclose(found.ravel(), np.ravel(np.split(expected, batch, axis)), case.rtol, 1e-6)
        for axis in axes
    )


def test_no_case_differs():
    with warnings.catch_warnings(action="ignore"):
        cases = collect_testcases()
    read, different, caught = {False: set(), True: set()}, [], []
    for case in cases:
        for model, x, expected, is_constant in variants(case):
            try:
                network = read_onnx(model.SerializeToString())
            except (InputError, LimitError) as error:
                if "reference evaluator" in str(error):
                    caught.append(f"{case.name}: {error}")
                continue
            read[is_constant].update(node.op_type for node in case.model.graph.node)
            if np.isfinite(x.astype(float)).all() and not agrees(
                outputs(network, x), expected, case
            ):
                different.append(case.name)
    assert different == []
    assert caught == []  # the last guard is not what keeps them right
    assert read[False] >= OPERATORS.keys() - {"Scaler"}  # which has no case
    assert read[True] >= CONSTANT_OPERATORS.keys()
