"""The step `written_out`: a small network is replaced by its whole tensor."""
