"""The sentences about layers, tensor networks, features, errors and distances, in full."""

import pytest

from tests.support.forgery import verdict
from tests.support.samples import SAMPLES

SENTENCES = {
    "capacity-evaluation": """
        For the given weights (SHA-256 ca0545a335eeeaa689d19e59ca95fe35...), a shallow network needs
        width at least 2 to compute output 0 of the network (2 inputs, unshared weights). The
        partition has rows 0. For those weights, an unshared shallow network needs exactly 2.""",
    "capacity-features": """
        For almost all weights, a shallow network needs width at least 2 to compute output 0 of
        the network (2 inputs, unshared weights). The partition has rows 0. For those weights,
        an unshared shallow network needs exactly 2. Let each input hold the features 1, x^2 at
        a real number; they are linearly independent. Then the lower bound holds for computing
        the function of those real inputs wherever it is defined, with the same features or any
        others. The width that suffices uses the same features.""",
    "rank-gaussians": """
        For almost all weights, the matricization with rows 0 of output 0 of the network (2
        inputs, unshared weights) has rank exactly 2. Let each input hold the certificate's
        Gaussian densities at a real number; they are linearly independent. Then that rank is
        the fewest terms in a sum that equals the function of those real inputs wherever it is
        defined, each term a function of the row inputs times one of the column inputs.""",
    "tensors-flow": """
        For almost all weights, the matricization with rows 0 of the tensor network (2 tensors,
        2 variables, unshared weights) has rank exactly 2.""",
    "tensors-shared": """
        For almost all weights, the matricization with rows 0 of the tensor network (2 tensors,
        2 variables, shared weights) has rank from 2 to 3. From this evidence, the lower bound
        is not known to be the best. Only a part of the network was contracted for it.""",
    "tensors-none": """
        For almost all weights, the matricization with rows 0 of the tensor network (2 tensors,
        2 variables, unshared weights) has rank from 0 to 2. From this evidence, the lower bound
        is not known to be the best. Nothing was contracted for it.""",
    "tensors-part": """
        For almost all weights, a shallow network needs width at least 2 to compute the tensor
        network (4 tensors, 3 variables, unshared weights). The partition has rows 0. For those
        weights, an unshared shallow network needs exactly 2.""",
    "tensors-boltzmann": """
        For almost all weights, a shallow network needs width at least 2 to compute the tensor
        network (2 tensors, 2 variables, unshared weights). The partition has rows 0. For those
        weights, an unshared shallow network needs exactly 2. Read as a Boltzmann machine, for
        almost all couplings and biases, the network is a distribution on its variables, and an
        equal mixture needs at least 2 product distributions.""",
    "tensors-mixture": """
        For the given weights (SHA-256 01c0836f3d12d51a60342d9ff64a496e...), a shallow network
        needs width at least 2 to compute the tensor network (2 tensors, 2 variables, unshared
        weights). The partition has rows 0. For those weights, an unshared shallow network needs
        exactly 2. No weight is negative, so up to scale the network is a distribution on its
        variables, and an equal mixture needs at least 2 product distributions.""",
    "approximate-rank": """
        For the given weights (SHA-256 9d5be48754e64cf1ed5f88127d555d0e...), the least rank of a
        matrix within relative error 1/2, in the Frobenius norm, of the matricization with rows
        0 of the tensor network (2 tensors, 3 variables, unshared weights) is exactly 2.""",
    "approximate-capacity": """
        For the given weights (SHA-256 9d5be48754e64cf1ed5f88127d555d0e...), a shallow network
        needs width at least 2 to come within relative error 1/3 of the tensor network (2
        tensors, 3 variables, unshared weights), in the Frobenius norm of its tensor. The
        partition has rows 0. An unshared shallow network of width 3 comes that close.""",
    "distance": """
        For the given weights, the relative error ||A - B|| / ||A|| in the Frobenius norm is
        from 2.5e-1 to 1/3. A is the tensor of the tensor network (1 tensor, 2 variables,
        unshared weights) with SHA-256 d70084899cb34843ce53274c95b03e65..., and B that of the
        tensor network (1 tensor, 2 variables, unshared weights) with SHA-256
        4984cf5729b26314c7401e408b020812...""",
}


@pytest.mark.parametrize("name", SENTENCES)
def test_the_sentence(name):
    assert verdict(SAMPLES[name]) == " ".join(["verified:", *SENTENCES[name].split()])
