"""ONNX graphs, against the onnx package's own evaluator. tests/interop has the real exporters."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from cacsym import InputError, LimitError, pieces
from cacsym.feedforward import evaluate, load_feedforward
from cacsym.feedforward.from_onnx import read_onnx
from cacsym.feedforward.from_onnx.operators import OPERATORS, Operator


def chain(shape, *steps, opset=19, element=TensorProto.DOUBLE):
    """A step is an operator, its operands and its attributes. None is the layer below."""
    nodes, constants, below = [], [], "x"
    for i, (operator, operands, attributes) in enumerate(steps):
        operands = operands if any(c is None for c in operands) else [None, *operands]
        names = [below if c is None else f"c{i}-{k}" for k, c in enumerate(operands)]
        listed = zip(operands, names, strict=True)
        constants += [numpy_helper.from_array(np.array(c), n) for c, n in listed if c is not None]
        nodes.append(helper.make_node(operator, names, [below := f"v{i}"], **attributes))
    ends = (helper.make_tensor_value_info(n, element, shape) for n in ("x", below))
    graph = helper.make_graph(nodes, "g", *([end] for end in ends), constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])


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
    assert found == pytest.approx(expected.ravel().tolist(), abs=1e-9)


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
    x = numbers(1, 2, 4, 3)
    edged = np.pad(x, [(0, 0), (0, 0), *zip(pads[:2], pads[2:], strict=True)], "edge")
    [expected] = ReferenceEvaluator(chain(edged.shape, step("MaxPool", **window))).run(
        None, {"x": edged}
    )
    found = evaluate(read(chain(x.shape, step("MaxPool", pads=pads, **window))), x)
    assert found == expected.ravel().tolist()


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
        [step("MatMul", numbers(4, 2), None), step("Neg"), step("MatMul", numbers(3))],
        [step("MatMul", numbers(2, 3, 4)), step("MatMul", numbers(2), None)],
        [step("Reshape", [12, 1]), step("Gemm", numbers(12, 2), numbers(2), transA=1, beta=0.25)],
        [step("ReduceMean", [1, 3]), step("Pad", [1, 2], 0.5, [-1])],
        *([step("Conv", numbers(1, 2, 2, 2), auto_pad=f"SAME_{w}")] for w in ("UPPER", "LOWER")),
    ],
    ids=lambda steps: steps[0][0],
)
def test_operators(steps):
    assert_agrees([1, 2, 2, 3], *steps)


@pytest.mark.parametrize("first", [3, "n"])
@pytest.mark.parametrize(
    "steps",
    [
        [step("Reshape", [0, 6]), step("MatMul", numbers(6, 3)), step("Softmax")],
        [step("Reshape", [-1, 3]), step("Gemm", numbers(3, 2), numbers(1, 2))],
        [step("Flatten"), step("Transpose"), step("MatMul", numbers(2, 6), None)],
        [step("Add", numbers(4, 1, 1, 3)), step("Relu"), step("ReduceMean", [-1])],
    ],
    ids=lambda steps: steps[1][0],
)
def test_an_axis_that_nothing_mixes_is_a_batch(first, steps):
    x = numbers(1, 2, 3)
    [expected] = ReferenceEvaluator(chain([1, 2, 3], *steps)).run(None, {"x": x})
    found = evaluate(read(chain([first, 2, 3], *steps)), x)
    assert list(map(middle, found)) == pytest.approx(expected.ravel().tolist())


MIXING = [
    [step("ReduceMean", [0])],
    [step("Gather", [1, 0])],
    [step("Concat", None, None, axis=0)],
    [step("Pad", [1, 0, 0, 0])],
    [step("MatMul", numbers(2, 2), None)],
    [step("Add", numbers(2, 1))],
    [step("Gemm", numbers(1, 1), numbers(2, 1))],
    [step("Softmax", axis=0)],
    [step("Reshape", [1, 1, -1]), step("AveragePool", kernel_shape=[2])],
    # No sample shows that these mix, since the unit is off.
    [step("Transpose"), step("Gemm", numbers(2, 1), [-1e30]), step("Relu")],
]


@pytest.mark.parametrize("steps", MIXING, ids=lambda steps: steps[0][0])
def test_a_fixed_axis_that_is_mixed_belongs_to_the_input(steps):
    model, x = chain([2, 1], *steps), numbers(2, 1)
    [expected] = ReferenceEvaluator(model).run(None, {"x": x})
    assert list(map(middle, evaluate(read(model), x))) == pytest.approx(expected.ravel().tolist())


@pytest.mark.parametrize("steps", [[step("ReduceMean", [0])], [step("Softmax", axis=0)]])
def test_an_open_axis_that_is_mixed_is_refused(steps):
    with pytest.raises(InputError, match="it mixes the input's first axis"):
        read(chain(["n", 1], *steps))


def test_an_open_axis_that_only_one_input_fits():
    assert evaluate(read(chain(["n", 1, 2], step("Reshape", [1, 2]))), [3, 4]) == [3, 4]


def test_weights_that_depend_on_the_size_of_the_batch_are_refused():
    size = step("Shape", end=1), step("Cast", to=TensorProto.DOUBLE)
    model = chain(["n", 1], *size, step("Div", None, None))
    model.graph.node[2].input[0] = "x"
    with pytest.raises(InputError, match="computes something other than the layers"):
        read(model)


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("opset6-axis", 2, "its attribute 'axis' is not read"),
        ("first-axis", 0, '["0"]'),
        ("cast-constant", 0, '["1"]'),
        ("integer-input", 2, "the input 'x' has the element type INT64"),
        ("weights-first", 0, '["4", "0", "3"]'),
        ("called-malformed", 0, '["2"]'),
        ("channels-last", 2, "expected an input of shape 2 x 4 x 4, found 4 x 4 x 2"),
        ("long-chain", 3, "passes the limit of 2,147,483,648 bits"),
        ("doubling", 3, "pass the limit of 33,554,432 entries"),
    ],
)
def test_files_that_are_easily_misread(cli, data, name, code, expected):
    model = data / "onnx" / f"{name}.onnx"
    result = cli("evaluate", model, "--on", model.with_suffix(".json"), "--json")
    assert result.code == code
    assert expected in (result.err if code else result.out)


def test_an_image_must_have_the_networks_axes():
    network, image = read(chain([1, 1, 2, 3], step("Neg"))), np.arange(6).reshape(2, 3)
    for point in image, image.ravel(), image[:, :, None], list(image):
        assert evaluate(network, point) == [0, -1, -2, -3, -4, -5]
    with pytest.raises(InputError, match="the point: expected an input of shape 2 x 3, found 3"):
        evaluate(network, image.T)
    with pytest.raises(InputError, match="--to: expected an input of shape 2 x 3"):
        pieces(network, start=image, end=image.T)


def test_old_opsets_keep_their_meaning():
    """Before opset 13, a softmax is over all the axes from its own on."""
    steps = step("Unsqueeze", axes=[1]), step("Pad", pads=[0, 0, 0, 0, 1, 0]), step("Softmax")
    found = evaluate(read(chain(["n", 2], *steps, opset=9)), [0, 0])
    assert list(map(middle, found)) == pytest.approx([1 / 4] * 4)


def test_broadcasting_in_opset_6():
    model = chain(["n", 2], step("Sub", [1.0, 3.0], broadcast=1), opset=6)
    assert evaluate(read(model), [0, 0]) == [-1, -3]


def test_an_unknown_opset_is_refused():
    with pytest.raises(InputError, match="opset 99 is not read"):
        read(chain([1, 2], step("Relu"), opset=99))


def test_a_large_constant_is_refused_before_it_is_built():
    model = chain([1, 1], step("ConstantOfShape"), step("Add", None, None))
    model.graph.initializer.append(numpy_helper.from_array(np.array([2**20] * 2), "sides"))
    model.graph.node[0].input[0], model.graph.node[1].input[0] = "sides", "x"
    with pytest.raises(LimitError, match=r"'ConstantOfShape' .* pass the limit"):
        read(model)


def test_the_windows_of_a_large_batch_are_refused_before_they_are_listed():
    with pytest.raises(LimitError, match="export it for a batch of one"):
        read(chain([10_000, 1, 200], step("Conv", numbers(1, 1, 100))))


def test_a_deep_network_with_cancelling_terms_is_not_refused():
    layer = step("Add", [1e6]), step("MatMul", 3 * numbers(4, 4)), step("Tanh")
    shifted = step("Sub", [1e6]), *layer
    assert len(read(chain([1, 4], *shifted * 40)).layers) == 40


def test_the_indices_of_a_max_pool_are_refused():
    model = chain([1, 1, 2], step("MaxPool", kernel_shape=[2]), step("Cast", to=TensorProto.DOUBLE))
    model.graph.node[0].output.append("indices")
    model.graph.node[1].input[0] = "indices"
    with pytest.raises(InputError, match="second output"):
        read(model)


@pytest.mark.parametrize("wrong", [1, 1 + 1e-6])
def test_a_misreading_is_caught(monkeypatch, wrong):
    subtract = Operator(lambda step, x, c: step.lowering.affine(x, wrong, c if wrong == 1 else -c))
    monkeypatch.setitem(OPERATORS, "Sub", subtract)
    with pytest.raises(InputError, match="reference evaluator computes something other"):
        read(chain([1, 2], step("Sub", numbers(2)), step("Tanh")))


def test_weights_keep_their_exact_values():
    tenth = np.float32([[0.1]])
    steps = step("MatMul", tenth), step("Add", tenth[0])
    [layer] = read(chain(["n", 1], *steps, element=TensorProto.FLOAT)).layers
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
        ([step("Add", [1j])], "element type COMPLEX128, which is not read"),
        ([step("MatMul", numbers(5, 1))], "Incompatible dimensions"),
        ([step("Conv", numbers(1, 3, 1, 1))], "kernels of shape"),
        ([step("Cast", to=TensorProto.INT32)], "element type INT32"),
        ([step("Cast", to=TensorProto.FLOAT16)], "only to float or double"),
        ([step("Relu", slope=2.0)], "its attribute 'slope' is not read"),
        ([step("Relu", domain="mine")], "defines it by itself, in the domain 'mine'"),
        ([step("Add", np.float32([1]))], "inconsistent type"),
        ([step("Sqrt")], "only on constants"),
        ([step("Dropout", 0.5, True)], "random in training mode"),
        ([step("Conv", numbers(2, 2, 1, 1), numbers(1))], "a bias of shape"),
        ([step("Conv", numbers(1, 2, 1, 1), kernel_shape=[2, 2])], "kernel_shape is not"),
        ([step("MaxPool", kernel_shape=[1, 1], auto_pad="SAME")], "its auto_pad must be"),
        ([step("Pad", [0, 0, 0, 1, 0, 0, 0, -1])], "must not be negative"),
        ([step("Softmax")], "over all the outputs"),
        ([step("Flatten"), step("Softmax"), step("Relu")], "only the top layer may be a softmax"),
        ([step("MaxPool", kernel_shape=[2, 2], ceil_mode=1)], "ceil_mode = 0"),
        ([step("Pad", [0] * 8, mode="edge")], "mode = constant"),
        ([step("Reshape", [7])], r"'Reshape' .* cannot have the shape \(7,\)"),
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
