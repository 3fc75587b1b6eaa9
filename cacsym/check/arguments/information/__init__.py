"""Mutual information from below, and the mixtures that it rules out."""
