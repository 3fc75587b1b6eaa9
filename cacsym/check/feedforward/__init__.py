"""What only the kinds `approximation` and `pieces` need. Only the former reaches Arb."""
