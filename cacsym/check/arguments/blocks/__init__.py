"""The rule `blocks`: a rank from below, as a product of factors that small parts prove."""
