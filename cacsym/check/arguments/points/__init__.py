"""Ranks at one point of the weight space, and what they show about most other points."""
