"""Total variation and KL divergence between two distributions, from both sides."""
