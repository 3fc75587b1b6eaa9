"""Arithmetic for the rules, exact or in balls. Each primitive pays its price before it works."""
