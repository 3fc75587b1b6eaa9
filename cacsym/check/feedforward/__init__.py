"""Networks with activations: the kinds `pieces` and `approximation`, and all that they use."""
