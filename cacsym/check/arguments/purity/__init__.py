"""The rule `purity`: a rank at given weights, exact or within an error, from one pass up a tree."""
