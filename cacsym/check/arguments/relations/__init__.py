"""The rule `relations`: a rank from above, by lines that are combinations of others."""
