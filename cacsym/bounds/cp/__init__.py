"""The CP-rank itself: bounds on the shallow width that no matricization gives."""
