"""Bounds on any tensor network, one file for each argument."""
