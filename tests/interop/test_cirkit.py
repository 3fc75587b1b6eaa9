"""Compiled cirkit circuits, against their own outputs."""

import math
from dataclasses import replace
from fractions import Fraction
from statistics import NormalDist

import pytest
import torch
from cirkit.pipeline import PipelineContext
from cirkit.symbolic.circuit import Circuit
from cirkit.symbolic.functional import multiply
from cirkit.symbolic.layers import (
    CategoricalLayer,
    HadamardLayer,
    KroneckerLayer,
    PolynomialLayer,
    SumLayer,
)
from cirkit.templates.data_modalities import image_data, tabular_data
from cirkit.templates.region_graph import QuadGraph, QuadTree, RandomBinaryTree
from cirkit.templates.utils import Parameterization, parameterization_to_factory
from cirkit.utils.scope import Scope

from cacsym import InputError, LimitError, evaluate, load_network, rank, save_network
from cacsym.files.cirkit import layers, networks
from cacsym.network import Network, TensorNetwork, circuit

LAYERS = ["cp", "cp-t", "tucker"]
SOFTMAX = Parameterization(activation="softmax", initialization="normal")


def compiled(symbolic, fold=True, optimize=True, semiring="lse-sum"):
    torch.manual_seed(0)
    context = PipelineContext(backend="torch", semiring=semiring, fold=fold, optimize=optimize)
    return context.compile(symbolic)


def image(shape=(1, 2, 3), graph="quad-tree-2", layer="cp", inputs="categorical", **more):
    units = {"num_input_units": 2, "num_sum_units": 2}
    return image_data(shape, graph, input_layer=inputs, sum_product_layer=layer, **units | more)


def binary(graph, layer="cp", units=2):
    return graph.build_circuit(
        input_factory=lambda scope, units: CategoricalLayer(scope, units, num_categories=2),
        sum_product=layer,
        sum_weight_factory=parameterization_to_factory(SOFTMAX),
        num_input_units=units,
        num_sum_units=units,
    )


def exact_output(network, state, sizes):
    vectors = [[int(x == i) for i in range(size)] for x, size in zip(state, sizes, strict=True)]
    return Fraction(evaluate(network, vectors)[getattr(network, "y", 0)])


def assert_equal_outputs(network, model, y=0, states=(110, 146), size=256):
    """cacsym's exact evaluation of the network, on an input that the reader did not see."""
    state = torch.randint(*states, (1, network.inputs), generator=torch.Generator().manual_seed(7))
    value = exact_output(network, state[0].tolist(), [size] * network.inputs)
    logarithm = math.log(value.numerator) - math.log(value.denominator)
    assert logarithm == pytest.approx(model(state)[0, 0, y].item(), rel=1e-5)


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("fold", [False, True])
@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize(
    "graph", ["quad-tree-2", "quad-tree-4", "quad-graph", "random-binary-tree"]
)
def test_every_graph_layer_and_compilation(graph, layer, fold, optimize):
    model = compiled(image((1, 3, 5), graph, layer), fold, optimize)
    network = load_network(model)
    is_convnet = layer != "tucker" and graph != "quad-graph"
    assert type(network) is (Network if is_convnet else TensorNetwork)
    assert_equal_outputs(network, model)


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("graph", ["quad-tree-2", "quad-graph", "chow-liu-tree"])
@pytest.mark.parametrize("inputs", ["categorical", "binomial"])
def test_colours_and_classes(inputs, graph, layer):
    data = torch.randint(256, (30, 18), generator=torch.Generator().manual_seed(0))
    more = {"data": data, "num_bins": 4} if graph == "chow-liu-tree" else {}
    model = compiled(image((3, 2, 3), graph, layer, inputs, num_classes=3, **more))
    assert_equal_outputs(load_network(model, y=2), model, y=2)
    with pytest.raises(InputError, match="y must be from 0 to 2"):
        load_network(model, y=3)


@pytest.mark.parametrize("fold", [False, True])
@pytest.mark.parametrize("layer", LAYERS)
def test_a_square_is_read_optimized_as_it_is_without(layer, fold):
    symbolic = binary(QuadTree((1, 2, 3), num_patch_splits=2), layer, units=3)
    values = []
    for optimize in False, True:
        torch.manual_seed(0)
        context = PipelineContext(backend="torch", semiring="lse-sum", fold=fold, optimize=optimize)
        base, square = context.compile(symbolic), context.compile(multiply(symbolic, symbolic))
        assert_equal_outputs(network := load_network(square), square, states=(0, 2), size=2)
        once, twice = (exact_output(n, [1, 0] * 3, [2] * 6) for n in (load_network(base), network))
        values.append(float(twice / once**2))
    assert values == pytest.approx([1, 1], rel=1e-5)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_colour_region_graph_has_its_circuits_shape(layer, tmp_path):
    graph = QuadTree((3, 2, 2), num_patch_splits=2)
    graph.dump(tmp_path / "graph.json")
    networks = [
        load_network(tmp_path / "graph.json", width=2, layer=layer),
        load_network(compiled(binary(graph, layer))),
    ]
    for rows in "even", "first-half", [0, 4, 8, 3]:
        generic, given = (rank(network, rows).claim["rank_at_least"] for network in networks)
        assert generic == given


def test_mnist_size():
    """Binary pixels keep the logarithms above -708, where cirkit's own stop."""
    model = compiled(binary(QuadTree((1, 28, 28))))
    network = load_network(model)
    assert_equal_outputs(network, model, states=(0, 2), size=2)
    assert rank(network, "checkerboard:28").claim["rank_at_least"] == "2^392"


def test_outputs_below_the_floor_of_cirkits_logarithms():
    model = compiled(image((1, 12, 12)))
    assert load_network(model).inputs == 144
    assert model(torch.zeros(1, 144, dtype=torch.long)).item() == pytest.approx(-708.396)


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("graph", ["quad-tree-2", "quad-graph"])
def test_gaussian_inputs(graph, layer, tmp_path):
    model = compiled(image((1, 2, 2), graph, layer, "gaussian"))
    network, point = load_network(model), [0.5, -1, 0.25, 2]
    tables = zip(point, network.features.means, network.features.deviations, strict=True)
    densities = [
        [NormalDist(*unit).pdf(x) for unit in zip(*units, strict=True)] for x, *units in tables
    ]
    [value] = evaluate(replace(network, features=None), densities)
    assert math.log(value) == pytest.approx(model(torch.tensor([point])).item(), rel=1e-4)
    save_network(model, path := tmp_path / "network.safetensors")
    assert load_network(path) == network
    assert "Gaussian" in rank(network, [0, 3]).statement


def test_gaussian_inputs_beside_discrete_ones():
    inputs = [
        {"name": "categorical", "args": {"num_categories": 5}},
        {"name": "gaussian", "args": {}},
    ]
    options = {"num_input_units": 3, "num_sum_units": 2, "sum_product_layer": "cp"}
    network = load_network(compiled(tabular_data(num_features=2, input_layers=inputs, **options)))
    assert network.features is None
    assert float(evaluate(network, [[1] * 5, [1] * 3])[0]) == pytest.approx(1)


def test_variables_of_several_sizes():
    sizes = [2, 5, 3]
    inputs = [{"name": "categorical", "args": {"num_categories": size}} for size in sizes]
    options = {"num_input_units": 3, "num_sum_units": 2, "sum_product_layer": "cp"}
    network = load_network(compiled(tabular_data(num_features=3, input_layers=inputs, **options)))
    assert float(evaluate(network, [[1] * size for size in sizes])[0]) == pytest.approx(1)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_block_too_large_for_a_core_is_the_same_function(layer, monkeypatch):
    model = compiled(image((1, 3, 4), "quad-graph", layer))
    with_cores = load_network(model)
    monkeypatch.setattr(networks, "MAX_CORE_ENTRIES", 0)
    switched = load_network(model)
    assert len(switched.tensors) > len(with_cores.tensors)
    first, second = (exact_output(n, range(12), [256] * 12) for n in (with_cores, switched))
    assert first == second != 0


def test_a_core_is_not_rounded():
    """One unit in each partition makes a sum of two products, though the inputs have room for 4."""
    network = load_network(compiled(image((1, 2, 2), "quad-graph", num_sum_units=1)))
    [core] = (
        m for m, shape in zip(network.weights, network.shapes, strict=True) if len(shape) == 5
    )
    alone = load_network("abcd->abcd", input_size=2, weights=[x for row in core for x in row])
    assert rank(alone, "even").claim["rank_at_most"] == "2"


def test_repetitions_with_inputs_of_their_own():
    model = compiled(binary(RandomBinaryTree(4, num_repetitions=2)), semiring="sum-product")
    value = exact_output(load_network(model), [0, 1, 1, 0], [2] * 4)
    assert float(value) == pytest.approx(model(torch.tensor([[0, 1, 1, 0]])).item(), rel=1e-4)


def test_plain_probabilities_that_underflow():
    model = compiled(image((1, 8, 8)), semiring="sum-product")
    assert load_network(model) == load_network(compiled(image((1, 8, 8))))
    assert model(torch.zeros(1, 64, dtype=torch.long)).item() == 0  # its semiring is back


def test_signed_weights_and_embeddings():
    signed = Parameterization(activation="none", initialization="normal")
    symbolic = image(
        graph="quad-graph",
        inputs="embedding",
        sum_weight_param=signed,
        input_params={"weight": signed},
    )
    model = compiled(symbolic, semiring="sum-product")
    value = exact_output(load_network(model), range(6), [256] * 6)
    assert float(value) == pytest.approx(model(torch.arange(6)[None]).item(), rel=1e-3)


@pytest.mark.parametrize("imaginary", [0, 1])
def test_complex_weights_are_read_only_if_they_are_real(imaginary):
    free = Parameterization(activation="none", initialization="normal", dtype="complex")
    symbolic = image(inputs="embedding", sum_weight_param=free, input_params={"weight": free})
    model = compiled(symbolic, semiring="complex-lse-sum")
    for parameter in model.parameters():
        parameter.data.imag.mul_(imaginary)
    if imaginary:
        with pytest.raises(InputError, match="has complex weights"):
            load_network(model)
    else:
        value = exact_output(load_network(model), range(6), [256] * 6)
        assert float(value) == pytest.approx(model(torch.arange(6)[None]).exp().item(), rel=1e-3)


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_other_float_types(dtype):
    network = load_network(compiled(image()).to(dtype))
    assert float(evaluate(network, [[1] * 256] * 6)[0]) == pytest.approx(1, rel=0.05)


def test_a_circuit_whose_outputs_differ_is_refused():
    model = compiled(image((1, 8, 8)))
    model.layers[2].register_forward_hook(lambda layer, inputs, output: output.flip(2))
    with pytest.raises(InputError, match="computes something other than its layers say"):
        load_network(model)


def test_a_misreading_is_caught(monkeypatch):
    unfold = layers.unfold

    def with_two_pixels_swapped(model):
        root, variables = unfold(model)
        variables[0].column, variables[1].column = 1, 0
        return root, variables

    monkeypatch.setattr(layers, "unfold", with_two_pixels_swapped)
    with pytest.raises(InputError, match="computes something other"):
        load_network(compiled(image((1, 12, 12))))


def by_hand(top, *inputs):
    return compiled(Circuit([*inputs, top], {top: list(inputs)}, [top]), semiring="sum-product")


def test_other_layers_are_refused_by_name():
    first, second = (CategoricalLayer(Scope([v]), 2, num_categories=2) for v in (0, 1))
    with pytest.raises(InputError, match=r"layer \d \(TorchPolynomialLayer\) is not read"):
        load_network(by_hand(HadamardLayer(2), first, PolynomialLayer(Scope([1]), 2, degree=1)))
    with pytest.raises(InputError, match=r"\(TorchKroneckerLayer\) is read only where a sum"):
        load_network(by_hand(KroneckerLayer(2), first, second))
    with pytest.raises(InputError, match=r"\(TorchCategoricalLayer\) is read in several places"):
        load_network(
            by_hand(HadamardLayer(2), first, CategoricalLayer(Scope([0]), 2, num_categories=2))
        )
    with pytest.raises(InputError, match=r"\(TorchSumLayer\) mixes partitions"):
        load_network(by_hand(SumLayer(2, 1, arity=2), first, second))
    with pytest.raises(InputError, match=r"\(TorchSumLayer\) mixes partitions"):
        load_network(compiled(image((1, 3, 3), "poon-domingos")))
    with pytest.raises(InputError, match="expected a compiled circuit, found cirkit's Circuit"):
        load_network(image())


def test_bad_weights_are_refused_by_layer(monkeypatch):
    model = compiled(image())
    monkeypatch.setattr(circuit, "MAX_WEIGHTS", 6 * 2 * 256)
    with pytest.raises(LimitError, match=r"with cirkit's layer 1 \(TorchSumLayer\)"):
        load_network(model)
    next(model.parameters()).data[0, 0, 0] = math.nan
    with pytest.raises(
        InputError, match=r"layer 0 \(TorchCategoricalLayer\) has a weight that is NaN"
    ):
        load_network(model)


@pytest.mark.parametrize("suffix", ["pt", "safetensors"])
def test_the_three_lines_for_a_checkpoint_work(suffix, tmp_path, monkeypatch, cli):
    import cirkit.pipeline
    import safetensors.torch

    import cacsym

    monkeypatch.chdir(tmp_path)
    model = cirkit.pipeline.compile(image())
    save = torch.save if suffix == "pt" else safetensors.torch.save_file
    save({key: value.contiguous() for key, value in model.state_dict().items()}, f"state.{suffix}")
    code, _, message = cli("rank", f"state.{suffix}", "--rows", "even")
    assert code == 2
    modules = {"cirkit": cirkit, "safetensors": safetensors, "torch": torch, "cacsym": cacsym}
    exec(
        "\n".join(map(str.strip, message.splitlines()[-3:])),
        modules | {"symbolic_circuit": image()},
    )
    assert load_network("network.safetensors") == load_network(model)
    with pytest.raises(InputError, match="this is a cirkit checkpoint"):
        load_network(model.state_dict())


@pytest.mark.parametrize("name", ["network.json", "network.safetensors"])
def test_a_quad_graph_is_saved_exactly(name, tmp_path):
    model = compiled(binary(QuadGraph((1, 2, 3))), semiring="sum-product")
    save_network(model, tmp_path / name)
    assert load_network(tmp_path / name) == load_network(model)
