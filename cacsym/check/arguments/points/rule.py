"""A rank that is reached at one point is reached at almost all."""

from typing import Any

from cacsym.check.core.facts import AtLeast, Fact
from cacsym.check.core.fields import Field
from cacsym.check.core.products import Product
from cacsym.check.engine.linear import MODULUS_BELOW, is_prime
from cacsym.check.network.matricizations import Matricization
from cacsym.check.network.tensors import Subject

LEBESGUE_MPOLY_ZERO_SET = Fact("lebesgue_mpoly_zero_set")


class AtLeastGenerically(AtLeast):
    """A bound that holds for almost all weights as it stands, and not only at a witness."""


def rank_at_weights(
    about: Matricization[Any], lemma: Fact, rank: Product, modulus: int | None, **more: Any
) -> AtLeast:
    """A rank that was computed by this lemma, at the given weights or else at a witness."""
    premises = [about.valid, lemma]
    if about.network.weights and about.network.weights.exponentials:
        premises.append(Fact("minor_at_a_residue", modulus=modulus))
    elif modulus is not None:
        premises.append(Fact("minor_modulo_prime", modulus=modulus))
    point = "witness's" if about.network.weights is None else "given"
    return AtLeast("rank_at_weights", *premises, bound=rank, point=point, **more)


def rank_in_scope(network: Subject, rank: AtLeast) -> AtLeast:
    """The bound for the weights that a claim is about: the given ones, or else almost all."""
    if network.weights is not None or isinstance(rank, AtLeastGenerically):
        return rank
    premises = rank, LEBESGUE_MPOLY_ZERO_SET
    return AtLeastGenerically("generic_rank", *premises, bound=rank.bound, caveat=rank.caveat)


def scope_in_words(network: Subject) -> str:
    """The weights that a claim is about, for a lemma's blank `scope`."""
    return "almost all weights" if network.weights is None else "the given weights"


def read_modulus(field: Field) -> int:
    modulus = field.integer(2, MODULUS_BELOW - 1)
    if not is_prime(modulus):
        field.expected("a prime")
    return modulus
