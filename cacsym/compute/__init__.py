"""Results that are no certificates."""
