"""One file for each command. Heavy imports stay inside functions, to keep start-up short."""
