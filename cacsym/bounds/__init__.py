"""Bounds on the rank of a matricization: one file for each argument."""
