"""The rule `contraction`: a tensor network's rank at known weights, by writing it out."""
