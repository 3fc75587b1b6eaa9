"""The rule `positivity`: a circuit's rank from the signs of its given weights."""
