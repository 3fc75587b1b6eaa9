"""Bounds on the rank within an error, from singular values. Floats find the evidence."""
