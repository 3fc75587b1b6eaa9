"""The purity bound on a tree: rank M >= 1 / P. docs/rules.md has the terms."""
