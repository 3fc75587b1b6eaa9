"""The kinds of claim about circuits and tensor networks. Each reads, derives and words."""
