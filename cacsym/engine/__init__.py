"""Plan, price and run a contraction; sweep up and down a tree."""
