"""The distance between two networks at given weights, in the Frobenius norm."""
