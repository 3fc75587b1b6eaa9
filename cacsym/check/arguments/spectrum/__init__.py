"""The rule `spectrum`: the least rank within an error, from enclosures of the singular values."""
