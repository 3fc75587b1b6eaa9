"""A representational layer: each input vector is a list of functions of one real number."""
