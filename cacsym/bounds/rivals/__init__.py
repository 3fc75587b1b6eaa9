"""The width of another tree: which of its edges to try, and the bounds at them."""
