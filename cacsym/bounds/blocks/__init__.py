"""The rule `blocks`: an exact rank as a product of the ranks of small parts, modulo a prime."""
