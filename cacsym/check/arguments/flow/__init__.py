"""The rule `flow`: the generic rank of a tensor network, from paths through it."""
