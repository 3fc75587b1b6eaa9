"""The rule `koszul`: a width above any matricization's rank, from a Koszul flattening."""
