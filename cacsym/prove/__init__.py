"""One file for each argument. Whatever is found here, the checker confirms before it is told."""
