"""PyTorch's tensors as weights."""

import pytest
import torch

from cacsym import load_network


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32, torch.float64])
@pytest.mark.parametrize("training", [False, True])
def test_a_tensor_is_read_exactly_and_not_shared(dtype, training):
    weights = torch.randn(136, generator=torch.Generator().manual_seed(0)).to(dtype)
    expected = load_network("1,8,8", weights=weights.tolist())
    network = load_network("1,8,8", weights=weights.requires_grad_(training))
    weights.detach().zero_()
    assert network == expected
