"""Networks with activations, as PyTorch and scikit-learn export them, against onnxruntime."""

import numpy as np
import onnxruntime
import pytest
import torch
from skl2onnx import to_onnx
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.nn.utils import parametrizations, prune

from cacsym import InputError, pieces
from cacsym.feedforward import evaluate, load_feedforward

DIGITS = load_digits()
IMAGES = torch.tensor(DIGITS.images / 16, dtype=torch.float32)[:, None]
pytestmark = pytest.mark.filterwarnings("ignore")


def outputs(network, point):
    return [float(sum(v) / 2 if isinstance(v, tuple) else v) for v in evaluate(network, point)]


def run(path, x):
    session = onnxruntime.InferenceSession(path)
    return session.run(None, {session.get_inputs()[0].name: x})


@pytest.fixture(scope="module")
def convolutional():
    torch.manual_seed(0)
    model = nn.Sequential(
        *(nn.Conv2d(1, 3, 3, padding=1), nn.ReLU(), nn.MaxPool2d(3, 2, 1)),
        nn.Sequential(nn.Conv2d(3, 8, 3, stride=2, padding=2), nn.ReLU(), nn.AvgPool2d(2, 1)),
        *(nn.Flatten(), nn.Dropout(0.1), nn.Linear(32, 10)),
    )
    optimiser, labels = torch.optim.Adam(model.parameters(), 0.03), torch.tensor(DIGITS.target)
    for _ in range(80):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(IMAGES), labels).backward()
        optimiser.step()
    assert (model.eval()(IMAGES).argmax(1) == labels).float().mean() > 0.8
    return model


@pytest.mark.parametrize("dynamo", [False, True])
def test_a_convolutional_network_trained_on_digits(convolutional, tmp_path, dynamo):
    path = tmp_path / "digits.onnx"
    torch.onnx.export(convolutional, (IMAGES[:3],), path, dynamo=dynamo, external_data=False)
    network = load_feedforward(path)
    assert network == load_feedforward(convolutional, input_shape=(1, 8, 8))
    for image, expected in zip(IMAGES[:3], run(path, IMAGES[:3].numpy())[0], strict=True):
        assert outputs(network, image) == pytest.approx(expected.tolist(), rel=1e-5, abs=1e-5)


def test_the_pieces_between_two_digits(convolutional):
    network = load_feedforward(convolutional, input_shape=(1, 8, 8))
    assert pieces(network, y=3, start=IMAGES[3], end=IMAGES[8]).claim.pieces > 20


@pytest.mark.parametrize("classes", [2, 10])
def test_a_scaled_classifier(tmp_path, classes):
    x, path = DIGITS.data.astype(np.float32), tmp_path / "classifier.onnx"
    model = make_pipeline(StandardScaler(), MLPClassifier([6], "tanh", max_iter=5, random_state=0))
    path.write_bytes(to_onnx(model.fit(x, DIGITS.target % classes), x[:1]).SerializeToString())
    [expected] = run(path, x[:1])[1]
    assert outputs(load_feedforward(path), x[0]) == pytest.approx([*expected.values()], abs=1e-5)


@pytest.mark.parametrize(
    ("layers", "shape", "given"),
    [
        (
            [nn.Flatten(), nn.Linear(6, 4), nn.Sigmoid(), nn.Linear(4, 3, False), nn.Softmax(1)],
            (2, 3),
            None,
        ),
        ([nn.Unflatten(1, (1, 2, 3)), nn.Conv2d(1, 2, 2, padding="same"), nn.Tanh()], (6,), None),
        ([nn.Conv1d(2, 2, 2, dilation=2, groups=2), nn.Identity()], (2, 5), (2, 5)),
        ([nn.Conv2d(1, 1, 2, stride=(2,))], (1, 4, 4), (1, 4, 4)),
        ([nn.AvgPool2d(2, stride=[])], (1, 4, 4), (1, 4, 4)),
        ([nn.MaxPool2d(np.int64(2)), nn.MaxPool2d((3,), 1, 1)], (1, 4, 4), np.array([1, 4, 4])),
        ([nn.ReLU(inplace=True), nn.Softmax()], (1, 3), (1, 3)),
        ([nn.Softmax()], (1, 1, 3), (1, 1, 3)),
        ([nn.Softmax()], (3, 1, 1), (3, 1, 1)),
        ([nn.AvgPool2d(3, 2, 1, count_include_pad=False), nn.MaxPool2d(2)], (1, 5, 5), (1, 5, 5)),
    ],
)
def test_a_sequential(layers, shape, given):
    model, x = nn.Sequential(*layers), torch.randn(1, *shape, generator=torch.manual_seed(0))
    found = outputs(load_feedforward(model, input_shape=given), x)
    assert found == pytest.approx(model(x).flatten().tolist(), abs=1e-5)


def pruned(layer):
    return prune.l1_unstructured(layer, "weight", 0.5)


def watched(layer):
    layer.register_forward_hook(lambda *arguments: None)
    return layer


@pytest.mark.parametrize(
    "wrap",
    [
        parametrizations.spectral_norm,
        parametrizations.weight_norm,
        nn.utils.spectral_norm,
        nn.utils.weight_norm,
        pruned,
        watched,
    ],
)
def test_a_model_in_training_is_read_as_in_evaluation_and_left_alone(wrap):
    torch.manual_seed(0)
    model, x = nn.Sequential(wrap(nn.Linear(4, 3)), nn.Dropout()), torch.randn(1, 4)
    with torch.no_grad():  # as a step of training does, after the last forward pass
        for parameter in model.parameters():
            parameter += torch.randn_like(parameter)
    state = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    seed = torch.get_rng_state()
    found = outputs(load_feedforward(model), x)
    assert all(module.training for module in model.modules())
    assert torch.equal(seed, torch.get_rng_state())
    torch.testing.assert_close(dict(model.state_dict()), state, rtol=0, atol=0)
    assert found == pytest.approx(model.eval()(x).flatten().tolist(), rel=1e-4, abs=1e-5)


class Standardised(nn.Conv1d):
    def _conv_forward(self, x, weight, bias):
        return super()._conv_forward(x, weight - weight.mean(), bias)


class Residual(nn.Linear):
    def __call__(self, x):
        return x + super().__call__(x)


class Doubled(nn.Linear):
    def forward(self, x):
        return 2 * super().forward(x)


def hooked(change):
    layer = nn.Linear(1, 1)
    layer.register_forward_hook(lambda *arguments: change(arguments[-1]))
    return layer


def patched(forward):
    layer = nn.Linear(1, 1)
    layer.forward = forward
    return layer


OTHER = "the model computes something other than the layers"


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (nn.GELU(), r"model\[0\]: a GELU is not read"),
        (Doubled(1, 1), "a Doubled with its own forward is not read"),
        (patched(torch.sin), "a Linear with its own forward is not read"),
        (patched(nn.Linear(1, 1).forward), "a Linear with its own forward is not read"),
        (Residual(1, 1), OTHER),
        (nn.Sequential(nn.Unflatten(1, (1, 3)), Standardised(1, 1, 2)), OTHER),
        (hooked(lambda y: 2 * y), OTHER),
        (hooked(lambda y: y.clamp(-100, 100)), OTHER),
        (hooked(lambda y: y + 1e-6), OTHER),
        (hooked(lambda y: y.repeat(1, 2)), "gives 2 outputs"),
        (hooked(lambda y: (y, y)), "running the model"),
        (nn.Sequential(nn.Linear(1, 2), nn.Softmax(0)), "dim=0 is the batch"),
        (nn.Linear(1, 1, dtype=torch.complex64), "has the type torch.complex64"),
        (nn.Linear(1, 1, device="meta"), "has no values yet"),
        (nn.Sequential(nn.Linear(1, 2), nn.LazyLinear(1)), "has no values yet"),
        (nn.Sequential(nn.Linear(1, 2), nn.Linear(3, 1)), r"model\[0\]\[1\], a Linear: "),
        (nn.Conv2d(1, 1, 1), "give input_shape"),
    ],
)
def test_refused(layer, message):
    with pytest.raises(InputError, match=message):
        load_feedforward(nn.Sequential(layer))


def test_a_global_hook_is_refused():
    with (
        nn.modules.module.register_module_forward_hook(lambda *arguments: 2 * arguments[-1]),
        pytest.raises(InputError, match=OTHER),
    ):
        load_feedforward(nn.Sequential(nn.Linear(1, 1)))


def test_a_traced_model_is_refused():
    traced = torch.jit.trace(nn.Sequential(nn.Linear(1, 1)), torch.ones(1, 1))
    with pytest.raises(InputError, match="export any other module to ONNX"):
        load_feedforward(traced)


@pytest.mark.parametrize("opset", [7, 9, 11, 13, 17, 20])
@pytest.mark.parametrize("open_batch", [False, True])
def test_every_opset_that_pytorch_writes(tmp_path, opset, open_batch):
    class Viewed(nn.Module):
        def forward(self, x):
            return nn.functional.pad(x, (1, 0)).view(x.size(0), -1)

    torch.manual_seed(0)
    pools = nn.MaxPool2d(3, 1, 1), nn.AvgPool2d(3, 2, 1)
    model = nn.Sequential(nn.Conv2d(1, 2, 2), *pools, Viewed(), nn.Linear(12, 3), nn.Softmax(1))
    x, path = torch.randn(2, 1, 4, 4), tmp_path / "model.onnx"
    axes = {"input_names": ["x"], "dynamic_axes": {"x": [0]} if open_batch else None}
    torch.onnx.export(model, (x,), path, dynamo=False, opset_version=opset, **axes)
    expected = model(x)[1].tolist()
    assert outputs(load_feedforward(path), x[1]) == pytest.approx(expected, abs=1e-6)
