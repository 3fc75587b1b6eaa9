"""The rules `live-cut` and `live-terms`: upper bounds that count only what the weights use."""
