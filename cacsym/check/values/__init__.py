"""Certificates as frozen, typed values. Reading makes them, and they are all that rules see."""
