"""The objects of the paper, under the AFP's names, and tensor networks."""

from cacsym.network.circuit import Network
from cacsym.network.convnet import (
    Conv,
    Convnet,
    Input,
    Pool,
    input_sizes,
    output_size,
    pool,
    remove_weights,
)
from cacsym.network.matrices import (
    all1_matrix,
    copy_first_matrix,
    extract_matrix,
    flatten_matrix,
    id_matrix,
)
from cacsym.network.matricization import digit_encode, matricize, reduce_order, submatrix, weave
from cacsym.network.models import N_half, deep_model, r, rows_with_1, shallow_model, witness
from cacsym.network.tensor_network import TensorNetwork, as_tensor_network, dense_tensor
from cacsym.network.tensors import Tensor, evaluate_net, tensors_from_net
from cacsym.network.weights import count_weights, extract_weights, insert_weights

__all__ = [
    "Conv",
    "Convnet",
    "Input",
    "N_half",
    "Network",
    "Pool",
    "Tensor",
    "TensorNetwork",
    "all1_matrix",
    "as_tensor_network",
    "copy_first_matrix",
    "count_weights",
    "deep_model",
    "dense_tensor",
    "digit_encode",
    "evaluate_net",
    "extract_matrix",
    "extract_weights",
    "flatten_matrix",
    "id_matrix",
    "input_sizes",
    "insert_weights",
    "matricize",
    "output_size",
    "pool",
    "r",
    "reduce_order",
    "remove_weights",
    "rows_with_1",
    "shallow_model",
    "submatrix",
    "tensors_from_net",
    "weave",
    "witness",
]
