"""The rule `net-inputs`: ranks and widths from above, for exponential weights."""
