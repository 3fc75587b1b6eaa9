"""The ranks and the singular values at all edges of a tree, from one sweep of Gram matrices."""
