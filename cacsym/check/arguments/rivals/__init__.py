"""The width of another tree, from the ranks at its edges."""
