"""Bounds about distributions: mutual information, total variation and KL divergence."""
