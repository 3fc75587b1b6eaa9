"""Fuzzing of the checker and every parser: `python -m tools.fuzz`. docs/testing.md describes it."""
