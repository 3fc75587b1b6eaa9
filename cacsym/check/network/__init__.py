"""What a claim is about: circuits and tensor networks, their weights, and their partitions."""
