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
        ([nn.AvgPool2d(3, 2, 1, count_include_pad=False), nn.MaxPool2d(2)], (1, 5, 5), (1, 5, 5)),
    ],
)
def test_a_sequential(layers, shape, given):
    model, x = nn.Sequential(*layers), torch.randn(1, *shape, generator=torch.manual_seed(0))
    found = outputs(load_feedforward(model, input_shape=given), x)
    assert found == pytest.approx(model(x).flatten().tolist(), abs=1e-5)


class Doubled(nn.Linear):
    def forward(self, x):
        return 2 * super().forward(x)


def hooked():
    layer = nn.Linear(1, 1)
    layer.register_forward_hook(lambda *arguments: 2 * arguments[-1])
    return layer


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (nn.GELU(), r"model\[0\]: a GELU is not read"),
        (Doubled(1, 1), "a Doubled is not read"),
        (hooked(), "it has hooks"),
        (nn.Conv2d(1, 1, 1), "give input_shape"),
    ],
)
def test_refused(layer, message):
    with pytest.raises(InputError, match=message):
        load_feedforward(nn.Sequential(layer))
