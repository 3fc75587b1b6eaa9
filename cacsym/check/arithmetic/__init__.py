"""Exact arithmetic for the rules. Each primitive pays its own price before it works."""
