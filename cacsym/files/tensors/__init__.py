"""Tensor networks, from einsum strings, files, graphs and other libraries' objects."""
