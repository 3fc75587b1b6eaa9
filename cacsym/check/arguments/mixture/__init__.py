"""Networks that are distributions, against mixtures of product distributions."""
