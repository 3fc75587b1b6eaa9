"""The rule `dimension`: a width that almost all weights need, by counting parameters."""
