"""ONNX graphs, against the onnx package's own evaluator. tests/interop has the real exporters."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from cacsym import InputError, LimitError
from cacsym.feedforward import evaluate, load_feedforward
from cacsym.feedforward.from_onnx import read_onnx


def chain(shape, *steps):
    """A step is an operator, its operands and its attributes. None is the layer below."""
    nodes, constants, below = [], [], "x"
    for i, (operator, operands, attributes) in enumerate(steps):
        operands = operands if any(c is None for c in operands) else [None, *operands]
        names = [below if c is None else f"c{i}-{k}" for k, c in enumerate(operands)]
        listed = zip(operands, names, strict=True)
        constants += [numpy_helper.from_array(np.array(c), n) for c, n in listed if c is not None]
        nodes.append(helper.make_node(operator, names, [below := f"v{i}"], **attributes))
    ends = (helper.make_tensor_value_info(n, TensorProto.DOUBLE, shape) for n in ("x", below))
    graph = helper.make_graph(nodes, "g", *([end] for end in ends), constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)])


def step(operator, *operands, **attributes):
    return operator, operands, attributes


def read(model):
    return read_onnx(model.SerializeToString())


def middle(value):
    return float(sum(value) / 2 if isinstance(value, tuple) else value)


def assert_agrees(shape, *steps):
    model, x = chain(shape, *steps), np.random.default_rng(1).normal(size=shape)
    [expected] = ReferenceEvaluator(model).run(None, {"x": x})
    found = list(map(middle, evaluate(read(model), x[0])))
    assert found == pytest.approx(expected[0].ravel().tolist(), abs=1e-9)


def numbers(*shape):
    return np.random.default_rng(0).normal(size=shape)


pairs = st.lists(st.integers(1, 3), min_size=2, max_size=2)


@settings(max_examples=25)
@given(
    pairs,
    pairs,
    st.lists(st.integers(0, 2), min_size=4, max_size=4),
    st.integers(1, 2),
    st.integers(1, 2),
)
def test_convolutions(kernel, strides, pads, dilation, group):
    window = {"strides": strides, "pads": pads, "dilations": [dilation, 1], "group": group}
    assert_agrees([1, 2, 5, 4], step("Conv", numbers(2, 2 // group, *kernel), numbers(2), **window))


@settings(max_examples=25)
@given(pairs, pairs, st.booleans(), st.booleans(), st.sampled_from(["Identity", "Relu", "Tanh"]))
def test_pools(kernel, strides, padded, count, below):
    window = {"kernel_shape": kernel, "strides": strides}
    pads = [padded * (k // 2) for k in kernel] * 2
    average = step("AveragePool", count_include_pad=int(count), pads=pads, **window)
    assert_agrees([1, 2, 4, 3], step(below), average)
    assert_agrees([1, 2, 4, 3], step(below), step("MaxPool", **window))


def test_a_max_pool_ignores_its_padding():
    pool = step("MaxPool", kernel_shape=[2, 2], strides=[2, 2], pads=[1, 1, 1, 1])
    assert evaluate(read(chain([1, 1, 2, 2], pool)), [-1, -2, -3, -4]) == [-1, -2, -3, -4]


@pytest.mark.parametrize(
    "steps",
    [
        [
            step("Flatten"),
            step("Gemm", numbers(2, 12), numbers(2), transB=1, alpha=0.5),
            step("Softmax"),
        ],
        [step("Sub", numbers(3)), step("Sub", numbers(2, 1), None), step("Div", numbers(1))],
        [step("Mul", numbers(3), None), step("Sigmoid"), step("MatMul", numbers(3, 2))],
        [step("Transpose", perm=[0, 3, 1, 2]), step("Reshape", [0, -1, 2]), step("Relu")],
        [step("Unsqueeze", [1]), step("Squeeze", [1]), step("Gather", [1], axis=2)],
        [step("Pad", [0, 0, 1, 0, 0, 0, 0, 2]), step("GlobalAveragePool")],
        [step("ReduceMean", [-1, -2], keepdims=0), step("Concat", None, None, axis=1)],
        *([step("Conv", numbers(1, 2, 2, 2), auto_pad=f"SAME_{w}")] for w in ("UPPER", "LOWER")),
    ],
    ids=lambda steps: steps[0][0],
)
def test_operators(steps):
    assert_agrees([1, 2, 2, 3], *steps)


def test_a_fixed_batch_is_read_as_one_input():
    assert_agrees([5, 2, 2], step("Reshape", [5, 4]), step("MatMul", numbers(4, 3)))


def test_weights_keep_their_exact_values():
    tenth = np.float32([[0.1]])
    [layer] = read(chain(["n", 1], step("MatMul", tenth), step("Add", tenth[0]))).layers
    assert layer.weights[0][0] == layer.biases[0] == Fraction(13421773, 2**27)


@pytest.mark.parametrize("name", ["torch-mlp-1d", "torch-mlp-2d", "sklearn-mlp-1d"])
def test_the_libraries_outputs(cli, data, tmp_path, name):
    answers = json.loads((data / "models" / f"{name}.answers.json").read_text())
    for point, expected in zip(answers["inputs"], answers["library_outputs"], strict=True):
        (tmp_path / "x.json").write_text(json.dumps(point))
        out = cli(
            "evaluate", data / "models" / f"{name}.onnx", "--on", tmp_path / "x.json", "--json"
        ).out
        assert float(Fraction(*json.loads(out))) == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([step("LeakyRelu")], "the operator 'LeakyRelu' at node 'v0': it is not read. These are"),
        ([step("Mul", None, None)], "'Mul' .* fixed weights"),
        ([step("Div", numbers(1), None)], "'Div' .* fixed weights"),
        ([step("Div", [0.0])], "divides by 0"),
        ([step("Add", [np.nan])], "must be finite"),
        ([step("Add", [1j])], "not real numbers"),
        ([step("MatMul", numbers(5, 1))], r"weights of shape \(5, 1\) do not fit"),
        ([step("Conv", numbers(1, 3, 1, 1))], "kernels of shape"),
        ([step("Cast", to=TensorProto.INT32)], "only where it does not round"),
        ([step("Softmax")], "over all the outputs"),
        ([step("Flatten"), step("Softmax"), step("Relu")], "only the top layer may be a softmax"),
        ([step("MaxPool", kernel_shape=[2, 2], ceil_mode=1)], "ceil_mode = 0"),
        ([step("Pad", [0] * 8, 1.0)], "with zeros"),
        ([step("Reshape", [7])], "'Reshape' .* malformed"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refused(steps, message):
    with pytest.raises(InputError, match=message):
        read(chain([1, 2, 2, 3], *steps))


def test_a_skip_connection_is_refused():
    model = chain([1, 2], step("Relu"), step("Concat", None, None, axis=1))
    model.graph.node[1].input[0] = "x"
    with pytest.raises(InputError, match="reads past an activation"):
        read(model)


def test_external_data_is_not_followed():
    model = chain([1, 2], step("Add", numbers(2)))
    model.graph.initializer[0].data_location = TensorProto.EXTERNAL
    with pytest.raises(InputError, match="external data file, which is not followed"):
        read(model)


def test_too_large_for_dense_layers():
    with pytest.raises(LimitError, match="as dense layers passes the limit"):
        read(chain([1, 1, 64, 64], step("Relu")))


@pytest.mark.parametrize("content", [b"", b'{"layers": []}', b"\x08\x07\x3a\x7f"])
def test_another_file_is_named(tmp_path, content):
    (tmp_path / "a.onnx").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.onnx: expected an ONNX model"):
        load_feedforward(tmp_path / "a.onnx")
