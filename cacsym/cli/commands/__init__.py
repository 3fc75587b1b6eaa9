"""One file for each command, with a function of its name. Heavy imports stay inside functions."""
